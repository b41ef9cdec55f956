//! A group that sees a new gap in a fence or a hedge, or a gate that has been forced, reports it, once.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, GameEvent, Log, RegisterState, Sense};
use dragnet_forces::{Group, Roster, is_serving, members_of};
use dragnet_movement::{GateForced, Openings};
use dragnet_perception::{Eyes, Glancing, Lookout, Vision, is_anyones_turn};
use dragnet_radio::{SendReport, Station, Topic};
use dragnet_signals::{News, Observation};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// How far off a gap is noticed: at night, and by day.
const NOTICED_M: (f32, f32) = (15.0, 80.0);
/// Gaps this near one another are found as one.
const ONE_FIND_M: f32 = 10.0;

/// Forced gates are numbered from here, among the gaps.
const FIRST_GATE: usize = 1 << 30;

pub(super) fn plugin(app: &mut App) {
    let has_gaps = |openings: Res<Openings>, gates: Res<ForcedGates>| {
        !openings.gaps().is_empty() || !gates.0.is_empty()
    };
    app.insert_state_resource("forced_gates", ForcedGates::default())
        .add_observer(note_forced_gate);
    app.register_state::<GapsFound>("gaps_found");
    app.add_systems(
        Sense,
        find_gaps.run_if(has_gaps.and_then(is_anyones_turn)).in_set(FieldSystems::Inspect),
    );
}

/// On a group. Each goes by its place in the list of gaps.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct GapsFound(BTreeSet<usize>);

/// Where locks have been broken, in order.
#[derive(Resource, Default, Serialize, Deserialize)]
struct ForcedGates(Vec<Vec2>);

fn note_forced_gate(forced: On<GateForced>, mut gates: ResMut<ForcedGates>) {
    if !gates.0.contains(&forced.0) {
        gates.0.push(forced.0);
    }
}

type Watching = (With<Lookout>, With<Station>);

fn find_gaps(
    groups: Query<(&Group, Option<&GapsFound>), Watching>,
    (roster, vision): (Roster, Vision),
    (glancing, openings, gates): (Res<Glancing>, Res<Openings>, Res<ForcedGates>),
    (mut log, mut commands): (Log, Commands),
) {
    let cut = openings.gaps().iter().enumerate().filter(|it| !it.1.is_soldiers);
    let gaps =
        cut.map(|(index, gap)| (index, gap.at)).chain((FIRST_GATE..).zip(gates.0.iter().copied()));
    let sight = vision.sight();
    let daylight = sight.eyesight.weather.daylight(log.now().seconds());
    let range = (NOTICED_M.0 + (NOTICED_M.1 - NOTICED_M.0) * daylight).min(sight.eyesight.range);
    for &group in &glancing.0 {
        let Ok((Group { name, .. }, found)) = groups.get(group) else { continue };
        let watchers = members_of(&roster, group).filter(|&it| is_serving(&roster, it));
        let eyes: Vec<Eyes> = watchers.filter_map(|it| Eyes::of(&roster, it)).collect();
        let is_seen = |&(index, at): &(usize, Vec2)| {
            let middle = Vec3::new(at.x, sight.map.terrain().height(at) + 1.0, at.y);
            found.is_none_or(|it| !it.0.contains(&index))
                && eyes.iter().any(|it| it.see(sight, middle, range))
        };
        let Some((_, at)) = gaps.clone().find(is_seen) else { continue };
        let mut found = found.cloned().unwrap_or_default();
        found.0.extend(gaps.clone().filter(|it| it.1.distance(at) <= ONE_FIND_M).map(|it| it.0));
        commands.entity(group).insert(found);
        log.record(GameEvent::GapFound { by: name.clone(), x: at.x, z: at.y });
        commands.trigger(SendReport::of(
            group,
            Topic::OtherNews,
            News::Gap(Observation { at, time: log.now() }),
        ));
    }
}
