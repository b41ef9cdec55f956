//! Works out how much each person and vehicle stands out, once for each glance.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, Sense, StableId};
use dragnet_forces::{Conspicuity, Forces, OnFoot, Roster, stance_of};
use dragnet_map::Appearance;
use dragnet_movement::Gaits;
use dragnet_view::{Life, Stance};

use crate::cadence::is_glance_tick;
use crate::lights::{Beams, Light, Visible, carry_lamps};
use crate::lookout::look_around;
use crate::sight::{Sight, Vision};
use crate::sounds::{Sounds, make_moving_sounds, make_rotor_sounds};

pub(super) fn plugin(app: &mut App) {
    let systems = (make_moving_sounds, make_rotor_sounds, carry_lamps, note_conspicuity).chain();
    app.add_systems(
        Sense,
        systems.run_if(is_glance_tick).before(look_around).in_set(FieldSystems::Look),
    );
}

fn note_conspicuity(
    (figures, lights): (Query<(&StableId, Entity), Visible>, Query<&Light>),
    (roster, vision, gaits): (Roster, Vision, Gaits),
    (sounds, clock): (Res<Sounds>, Res<Clock>),
    mut commands: Commands,
) {
    let sight = vision.sight();
    let daylight = sight.eyesight.weather.daylight(clock.now().seconds());
    let beams = Beams::of(lights.iter().copied().collect());
    for (&id, entity) in &figures {
        let (light, speed) =
            (beams.light_on(&roster, sight, entity).max(daylight), gaits.speed_of(entity));
        let shape = on_foot(&roster, sight, entity, speed).unwrap_or(Appearance::PLAIN);
        let own = sight.eyesight.conspicuity(Appearance { light, ..shape });
        // The flash of his shots gives him away, however he lies.
        let conspicuity = if own < 1.0 && sounds.has_just_fired(id) { 1.0 } else { own };
        match (roster.read::<Conspicuity>(entity), conspicuity) {
            (None, 1.0) => {}
            (Some(_), 1.0) => _ = commands.entity(entity).remove::<Conspicuity>(),
            (Some(&Conspicuity(known)), _) if known == conspicuity => {}
            _ => _ = commands.entity(entity).insert(Conspicuity(conspicuity)),
        }
    }
}

fn on_foot(roster: &Roster, sight: Sight, person: Entity, speed: f32) -> Option<Appearance> {
    let at = roster.read::<OnFoot>(person)?.at;
    let posture = match stance_of(roster, person)? {
        _ if roster.read::<Life>(person) != Some(&Life::Active) => sight.rules.fallen_share,
        Stance::Crouched => sight.rules.crouched_share,
        Stance::Prone => sight.rules.prone_share,
        _ => 1.0,
    };
    let is_in_wood = sight.is_in_wood(at);
    Some(Appearance { posture, speed, is_in_wood, ..Appearance::PLAIN })
}
