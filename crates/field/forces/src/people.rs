//! Questions about a person. Nobody is ever despawned.

use bevy_ecs::prelude::*;
use dragnet_physics::Motion;
use dragnet_view::{Life, Stance};
use glam::{Vec2, Vec3};

use crate::aircraft::Aircraft;
use crate::components::{
    Abilities, Gaze, Health, Held, Members, OnFoot, Person, PlayerControlled, Posture, SeatedIn,
    Side,
};
use crate::roster::Forces;
use crate::vehicles::seat_offset;

pub fn is_escapee(forces: &impl Forces, person: Entity) -> bool {
    forces.read(person) == Some(&Side::Escapees)
}

/// Whether a person is neither dead nor a prisoner.
pub fn is_at_large(forces: &impl Forces, person: Entity) -> bool {
    matches!(forces.read(person), Some(Life::Active | Life::Unconscious))
}

pub fn is_active(forces: &impl Forces, person: Entity) -> bool {
    forces.read(person) == Some(&Life::Active)
}

/// Whether someone is one of HQ's people, alive, free and in no player's hands or grip.
pub fn is_serving(forces: &impl Forces, person: Entity) -> bool {
    is_active(forces, person)
        && forces.read(person) == Some(&Side::Hq)
        && !forces.has::<PlayerControlled>(person)
        && !forces.has::<Held>(person)
}

/// Whether a person is alive, free and trained to drive.
pub fn can_drive(forces: &impl Forces, person: Entity) -> bool {
    let character = forces.read::<Person>(person).and_then(|person| person.character.as_ref());
    is_active(forces, person)
        && character.is_none_or(|name| forces.catalog().characters[name].can_drive)
}

/// The position and heading of a vehicle, an aircraft or a person.
pub fn locate(forces: &impl Forces, entity: Entity) -> Option<(Vec3, Vec2)> {
    if let Some(stance) = forces.read::<OnFoot>(entity) {
        return Some((stance.at, stance.heading));
    }
    let vehicle = forces.read::<SeatedIn>(entity).map_or(entity, |seated| seated.0);
    let Some(motion) = forces.read::<Motion>(vehicle) else {
        return forces.read::<Aircraft>(vehicle).map(|it| (it.at, it.heading));
    };
    let offset = seat_offset(forces, entity).unwrap_or_default();
    Some((motion.position + motion.rotation * offset, motion.heading()))
}

pub fn health_of(forces: &impl Forces, entity: Entity) -> f32 {
    forces.read::<Health>(entity).map_or(1.0, |health| health.0)
}

pub fn abilities_of(forces: &impl Forces, person: Entity) -> Abilities {
    forces.read(person).copied().unwrap_or_default()
}

/// `None` for anyone who is not on foot.
pub fn stance_of(forces: &impl Forces, person: Entity) -> Option<Stance> {
    forces.read::<OnFoot>(person)?;
    Some(forces.read::<Posture>(person).map_or(Stance::Standing, |it| it.shown))
}

/// The way that someone on foot looks.
pub fn gaze_of(forces: &impl Forces, person: Entity) -> Option<Vec2> {
    let heading = forces.read::<OnFoot>(person)?.heading;
    Some(forces.read::<Gaze>(person).map_or(heading, |gaze| gaze.0))
}

/// In the order in which they joined.
pub fn members_of(forces: &impl Forces, group: Entity) -> impl Iterator<Item = Entity> {
    forces.read::<Members>(group).into_iter().flat_map(Members::iter)
}
