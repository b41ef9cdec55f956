//! A group that sees a new gap in a fence or a hedge reports it, once.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, GameEvent, Log, RegisterState, Sense};
use dragnet_forces::{Group, Roster, is_serving, members_of};
use dragnet_movement::{Gap, Openings};
use dragnet_perception::{Eyes, Glancing, Lookout, Vision};
use dragnet_radio::{SendReport, Station, Topic};
use dragnet_signals::{News, Observation};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// How far off a gap is noticed: at night, and by day.
const NOTICED_M: (f32, f32) = (15.0, 80.0);
/// Gaps this near one another are found as one.
const ONE_FIND_M: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    let has_gaps = |openings: Res<Openings>| !openings.gaps().is_empty();
    app.register_state::<GapsFound>("gaps_found");
    app.add_systems(Sense, find_gaps.run_if(has_gaps).in_set(FieldSystems::Inspect));
}

/// On a group. Each goes by its place in the list of gaps.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct GapsFound(BTreeSet<usize>);

type Watching = (With<Lookout>, With<Station>);

fn find_gaps(
    groups: Query<(&Group, Option<&GapsFound>), Watching>,
    (roster, vision): (Roster, Vision),
    (glancing, openings): (Res<Glancing>, Res<Openings>),
    (mut log, mut commands): (Log, Commands),
) {
    let (sight, gaps) = (vision.sight(), openings.gaps());
    let daylight = sight.eyesight.weather.daylight(log.now().seconds());
    let range = (NOTICED_M.0 + (NOTICED_M.1 - NOTICED_M.0) * daylight).min(sight.eyesight.range);
    for &group in &glancing.0 {
        let Ok((Group { name, .. }, found)) = groups.get(group) else { continue };
        let watchers = members_of(&roster, group).filter(|&it| is_serving(&roster, it));
        let eyes: Vec<Eyes> = watchers.filter_map(|it| Eyes::of(&roster, it)).collect();
        let is_seen = |&(index, gap): &(usize, &Gap)| {
            let middle = Vec3::new(gap.at.x, sight.map.terrain().height(gap.at) + 1.0, gap.at.y);
            !gap.is_soldiers
                && found.is_none_or(|it| !it.0.contains(&index))
                && eyes.iter().any(|it| it.see(sight, middle, range))
        };
        let Some((_, &Gap { at, .. })) = gaps.iter().enumerate().find(is_seen) else { continue };
        let mut found = found.cloned().unwrap_or_default();
        found.0.extend((0..gaps.len()).filter(|&it| gaps[it].at.distance(at) <= ONE_FIND_M));
        commands.entity(group).insert(found);
        log.record(GameEvent::GapFound { by: name.clone(), x: at.x, z: at.y });
        commands.trigger(SendReport::of(
            group,
            Topic::OtherNews,
            News::Gap(Observation { at, time: log.now() }),
        ));
    }
}
