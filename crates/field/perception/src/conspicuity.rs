//! Works out how much each person and vehicle stands out, once for each glance.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, Sense, StableId};
use dragnet_forces::{Conspicuity, Forces, OnFoot, Roster, Vehicle, stance_of};
use dragnet_map::{Appearance, Cover};
use dragnet_movement::{Steering, Walking};
use dragnet_view::{Life, Stance};
use glam::{Vec3, Vec3Swizzles};

use crate::lights::Beams;
use crate::lookout::look_around;
use crate::{Sight, Sounds, Vision, is_glance_tick};

pub(super) fn plugin(app: &mut App) {
    let system = note_conspicuity.run_if(is_glance_tick).before(look_around);
    app.add_systems(Sense, system.in_set(FieldSystems::Look));
}

type Figure<'a> = (&'a StableId, Entity, Option<&'a Walking>, Option<&'a Steering>);
type Visible = Or<(With<OnFoot>, With<Vehicle>)>;

pub(crate) fn note_conspicuity(
    figures: Query<Figure, Visible>,
    (roster, vision): (Roster, Vision),
    (sounds, clock): (Res<Sounds>, Res<Clock>),
    mut commands: Commands,
) {
    let (sight, seconds) = (vision.sight(), clock.now().seconds());
    let (daylight, is_dark) =
        (sight.eyesight.weather.daylight(seconds), sight.eyesight.weather.is_dark(seconds));
    let beams = Beams::of(&roster, sight, figures.iter().map(|it| it.1).filter(|_| is_dark));
    for (&id, entity, walking, steering) in &figures {
        let light = beams.light_on(&roster, sight, entity).max(daylight);
        let speed = walking.map(|it| it.speed).or(steering.map(|it| it.speed)).unwrap_or(0.0);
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
    let is_in_wood = sight.map.terrain().cover(at.xz()) == Cover::Wood
        && !sight.map.surface_below(at + Vec3::Y).paved;
    Some(Appearance { posture, speed, is_in_wood, ..Appearance::PLAIN })
}
