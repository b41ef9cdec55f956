//! People, and what can happen to them. Nobody is ever despawned.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, Label, RegisterState, SimWorld, StableId};
use dragnet_physics::{Motion, Odometer};
use dragnet_view::Life;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Boarding, Character, Forces, Inventory, Kinds, SeatedIn, arm, seats};

/// The kilograms that a person can carry.
const CARRYING_KG: f32 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Person>("person")
        .register_state::<Life>("life")
        .register_state::<OnFoot>("on_foot");
    app.register_state::<Protected>("protected")
        .register_state::<PlayerControlled>("player_controlled")
        .register_state::<Fetching>("fetching")
        .register_state::<Removed>("removed");
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Person {
    /// The catalog's name for one of HQ's people; `None` for an escapee.
    pub character: Option<String>,
}

/// Where a person who is in no vehicle stands or lies.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OnFoot {
    pub at: Vec3,
    pub heading: Vec2,
}

/// On a person or a vehicle that an action has taken out of the world. It has no place, and the
/// books count it as lost.
#[derive(Component, Serialize, Deserialize)]
pub struct Removed;

/// Safe from harm and capture.
#[derive(Component, Serialize, Deserialize)]
pub struct Protected;

/// A player, or a script in a player's place, decides what this person does.
#[derive(Component, Serialize, Deserialize)]
pub struct PlayerControlled;

/// On a soldier who is going over to an escapee whom he saw lying.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Fetching {
    pub whom: StableId,
    /// Where he saw him. A save of an older version may not say.
    pub at: Option<Vec3>,
    /// Where he stood, or was going.
    pub back_to: Vec2,
}

pub fn spawn_person(
    world: &mut World,
    name: String,
    character: Option<String>,
    stance: OnFoot,
) -> Entity {
    let kit = (Inventory::new(CARRYING_KG), Odometer::default());
    let Kinds(catalog) = world.resource::<Kinds>().clone();
    let kind = character.as_ref().map(|name| &catalog.characters[name]);
    let person =
        world.spawn_with_id((Label(name), Person { character }, Life::Active, stance, kit));
    if let Some(Character { weapon: Some(weapon), magazines, .. }) = kind {
        arm(world, person, weapon, *magazines);
    }
    person
}

pub fn is_escapee(forces: &impl Forces, person: Entity) -> bool {
    forces.read::<Person>(person).is_some_and(|person| person.character.is_none())
}

/// Whether a person is neither dead nor a prisoner.
pub fn is_at_large(forces: &impl Forces, person: Entity) -> bool {
    matches!(forces.read(person), Some(Life::Active | Life::Unconscious))
}

pub fn is_active(forces: &impl Forces, person: Entity) -> bool {
    forces.read(person) == Some(&Life::Active)
}

/// Whether one of HQ's people is alive, free and not in a player's hands.
pub fn is_serving(forces: &impl Forces, person: Entity) -> bool {
    is_active(forces, person) && forces.read::<PlayerControlled>(person).is_none()
}

/// Whether a person is alive, free and trained to drive.
pub fn can_drive(forces: &impl Forces, person: Entity) -> bool {
    let character = forces.read::<Person>(person).and_then(|person| person.character.as_ref());
    is_active(forces, person)
        && character.is_none_or(|name| forces.catalog().characters[name].can_drive)
}

/// The position and heading of a vehicle or a person.
pub fn locate(forces: &impl Forces, entity: Entity) -> Option<(Vec3, Vec2)> {
    if let Some(stance) = forces.read::<OnFoot>(entity) {
        return Some((stance.at, stance.heading));
    }
    let vehicle = forces.read::<SeatedIn>(entity).map_or(entity, |seated| seated.0);
    let motion = forces.read::<Motion>(vehicle)?;
    let offset = seats::seat_offset(forces, entity).unwrap_or_default();
    Some((motion.position + motion.rotation * offset, motion.heading()))
}

/// Says whether the person died of it.
pub fn kill(world: &mut World, person: Entity) -> bool {
    let dies =
        world.get::<Life>(person).is_some_and(|life| !matches!(life, Life::Dead | Life::Escaped));
    dies && change_life(world, person, Life::Dead, |who| Event::PersonKilled { who })
}

/// Says whether the person was taken.
pub fn capture(world: &mut World, person: Entity) -> bool {
    is_at_large(world, person)
        && change_life(world, person, Life::Captured, |who| Event::PersonCaptured { who })
}

pub(crate) fn change_life(
    world: &mut World,
    person: Entity,
    fate: Life,
    event: fn(String) -> Event,
) -> bool {
    if world.get::<Protected>(person).is_some() {
        return false;
    }
    world.entity_mut(person).insert(fate).remove::<Boarding>();
    world.record(event(world.label_of(person).to_owned()));
    true
}
