//! Notes where each group has looked and seen nobody, for its next status.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, RegisterState, Seconds, Sense, Ticks};
use dragnet_forces::{FieldRules, Forces, OnFoot, Roster, is_serving, members_of};
use dragnet_perception::{Eyes, GLANCE, Glancing, Lookout, SightRules};
use dragnet_signals::{Arcs, Look};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

/// The time between two notes, unless statuses are so rare that there would be more than `MOST_NOTES`.
const NOTE_EVERY: Seconds = Seconds(5.0);
const MOST_NOTES: u64 = 12;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Looks>("looks");
    app.add_systems(Sense, note_looks.run_if(is_time_to_note).in_set(FieldSystems::Note));
}

/// On a group: its looks since a status ago, oldest first.
#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Looks(pub Vec<Look>);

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
            let parts = [true, false].map(|is_afoot| look(&roster, (group, is_afoot), &sight, now));
            looks.0.extend(parts.into_iter().flatten());
        }
    }
}

/// That of a group's people on foot, or of those in its vehicle.
fn look(
    roster: &Roster,
    (group, is_afoot): (Entity, bool),
    sight: &SightRules,
    time: Ticks,
) -> Option<Look> {
    let counts =
        |&it: &Entity| is_serving(roster, it) && roster.read::<OnFoot>(it).is_some() == is_afoot;
    let eyes: Vec<Eyes> =
        members_of(roster, group).filter(counts).filter_map(|it| Eyes::of(roster, it)).collect();
    let arcs = Arcs::of(|direction| eyes.iter().any(|eyes| eyes.face(sight, direction)));
    Some(Look { time, at: eyes.first()?.at.xz(), arcs })
}
