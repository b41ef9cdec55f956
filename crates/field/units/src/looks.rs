//! Notes where each group has looked and seen nobody, for its next status.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, RegisterState, Seconds, Sense, Ticks};
use dragnet_forces::{FieldRules, Roster, aircraft_of, is_serving, members_of};
use dragnet_perception::{Eyes, GLANCE, Glancing, Lookout, SightRules};
use dragnet_signals::{Aid, Arcs, Look};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

/// The time between two notes, unless statuses are so rare that there would be more than `MOST_NOTES`.
const NOTE_EVERY: Seconds = Seconds(5.0);
const MOST_NOTES: u64 = 12;
const BUNCH_M: f32 = 25.0;
const MOST_BUNCHES: usize = 12;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Looks>("looks").add_observer(note_look);
    app.add_systems(Sense, note_looks.run_if(is_time_to_note).in_set(FieldSystems::Note));
}

/// On a group: its looks since a status ago, oldest first.
#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Looks(pub Vec<Look>);

/// Adds a look that a group has made with some aid. It is dropped if the group has someone in sight.
#[derive(Event)]
pub struct NoteLook(pub Entity, pub Look);

fn is_time_to_note(clock: Res<Clock>, field: Res<FieldRules>) -> bool {
    clock.now().0 % NOTE_EVERY.ticks().0.max(field.status_interval.ticks().0 / MOST_NOTES)
        < GLANCE.0
}

pub(crate) fn note_looks(
    mut groups: Query<(&Lookout, &mut Looks)>,
    roster: Roster,
    (glancing, clock): (Res<Glancing>, Res<Clock>),
    (field, sight): (Res<FieldRules>, Res<SightRules>),
) {
    let (now, kept) = (clock.now(), field.status_interval.ticks());

    for &group in &glancing.0 {
        let Ok((lookout, mut looks)) = groups.get_mut(group) else { continue };
        looks.0.retain(|look| now - look.time <= kept);
        if lookout.watched().is_none() {
            looks.0.extend(spread_out(&roster, group).iter().map(|eyes| look(eyes, &sight, now)));
        }
    }
}

fn note_look(intent: On<NoteLook>, mut groups: Query<(&Lookout, &mut Looks)>) {
    let NoteLook(group, look) = *intent;
    if let Some((_, mut looks)) = groups.get_mut(group).ok().filter(|it| it.0.watched().is_none()) {
        looks.0.push(look);
    }
}

/// A group's eyes on the ground, in bunches that are near enough to count as one.
fn spread_out(roster: &Roster, group: Entity) -> Vec<Vec<Eyes>> {
    let counts = |&it: &Entity| is_serving(roster, it) && aircraft_of(roster, it).is_none();
    let mut bunches = Vec::<Vec<Eyes>>::new();
    for eyes in members_of(roster, group).filter(counts).filter_map(|it| Eyes::of(roster, it)) {
        match bunches.iter().position(|it| it[0].at.distance(eyes.at) <= BUNCH_M) {
            Some(bunch) => bunches[bunch].push(eyes),
            None if bunches.len() < MOST_BUNCHES => bunches.push(vec![eyes]),
            None => {}
        }
    }
    bunches
}

fn look(eyes: &[Eyes], sight: &SightRules, time: Ticks) -> Look {
    let arcs = Arcs::of(|direction| eyes.iter().any(|eyes| eyes.face(sight, direction)));
    Look { time, at: eyes[0].at.xz(), arcs, aid: Aid::None }
}
