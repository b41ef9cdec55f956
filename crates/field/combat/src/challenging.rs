//! Soldiers want prisoners. A group calls on a man to halt before it fires, unless he has fired.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Log, RegisterState, Seconds, StableId, Ticks};
use dragnet_forces::{Forces, Group, Roster, is_serving, locate, members_of};
use dragnet_perception::{Glancing, Lookout};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::fighters::{Challenged, Fighters};
use crate::rules::ContactRules;

/// A shot is held against a man for this long, and a challenge stands for that long after he was last seen.
const HOSTILE: Seconds = Seconds(120.0);
const REMEMBERED: Seconds = Seconds(60.0);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Challenges>("challenges").register_state::<Challenged>("challenged");
}

/// On a group that has had an escapee in sight.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Challenges(BTreeMap<StableId, Challenge>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Challenge {
    fire_from: Ticks,
    last_seen: Ticks,
}

impl Challenges {
    pub fn holds_fire_on(&self, target: StableId, now: Ticks) -> bool {
        self.0.get(&target).is_some_and(|it| now < it.fire_from)
    }
}

pub(crate) fn challenge(
    groups: Query<(&Group, &Lookout, Option<&Challenges>)>,
    (roster, fighters): (Roster, Fighters),
    (glancing, rules): (Res<Glancing>, Res<ContactRules>),
    (mut log, mut commands): (Log, Commands),
) {
    let now = log.now();
    for &group in glancing.0.iter().filter(|_| rules.challenge_time.0 > 0.0) {
        let Ok((Group { name, .. }, lookout, known)) = groups.get(group) else { continue };
        let targets = lookout.in_sight(now);
        if targets.is_empty() {
            continue;
        }
        let mut known = known.cloned().unwrap_or_default();
        known.0.retain(|_, it| now - it.last_seen <= REMEMBERED.ticks());
        let men: Vec<_> =
            members_of(&roster, group).filter(|&it| is_serving(&roster, it)).collect();
        let is_under_fire = men.iter().any(|&it| fighters.shot_at_within(it, REMEMBERED).is_some());
        for (id, man) in targets.into_iter().filter_map(|id| Some((id, roster.find(id)?))) {
            let is_hostile = is_under_fire || fighters.has_fired_within(man, HOSTILE);
            let before = known.0.get(&id).map(|it| it.fire_from);
            let fire_from =
                if is_hostile { now } else { before.unwrap_or(now + rules.challenge_time.ticks()) };
            known.0.insert(id, Challenge { fire_from, last_seen: now });
            if before.is_none() && !is_hostile {
                let (who, by) = (roster.name(man).to_owned(), name.clone());
                log.record(GameEvent::PersonChallenged { who, by });
                let from = nearest(&roster, &men, man).unwrap_or_default();
                commands.entity(man).insert(Challenged { from, time: now });
            }
        }
        commands.entity(group).insert(known);
    }
}

fn nearest(roster: &Roster, men: &[Entity], to: Entity) -> Option<Vec2> {
    let place = |it| Some(locate(roster, it)?.0.xz());
    let there = place(to)?;
    men.iter()
        .filter_map(|&it| place(it))
        .min_by(|a, b| a.distance(there).total_cmp(&b.distance(there)))
}
