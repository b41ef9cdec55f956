//! Keeps a dog with its handler, on foot and in a vehicle.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Directory, Label, RegisterState, Sense, SimWorld, StableId, TICK_S};
use dragnet_forces::{Inventory, OnFoot, SeatedIn, locate};
use dragnet_movement::Footpaths;
use dragnet_physics::Odometer;
use dragnet_view::Life;
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use super::nose::Nose;
use crate::schedule::HuntSystems;

/// Its model, and the last part of its name.
pub const DOG: &str = "dog";
const LEASH_M: f32 = 1.8;
const TOP_SPEED: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Dog>("dog").register_state::<Nose>("nose");
    app.add_systems(Sense, keep_to_heel.in_set(HuntSystems::Leash));
}

/// With its handler.
#[derive(Component, Serialize, Deserialize)]
pub struct Dog(pub(super) StableId);

pub fn dog_name(owner: &str) -> String {
    format!("{owner}/{DOG}")
}

/// Those that any of some people handle, in order of ID.
pub fn dogs_of(world: &World, people: &[Entity]) -> Vec<Entity> {
    let dogs =
        world.each_that::<Dog>(|dog| world.entity_of(dog.0).is_some_and(|it| people.contains(&it)));
    dogs.map(|it| it.0).collect()
}

pub fn give_dog(world: &mut World, name: String, handler: Entity) {
    if let Some((id, (at, heading))) = world.id_of(handler).zip(locate(world, handler)) {
        let body = (Life::Active, OnFoot { at, heading }, Inventory::new(0.0), Odometer::default());
        let dog = world.spawn_with_id((Label(name), Dog(id), Nose::default(), body));
        if let Some(&SeatedIn(vehicle)) = world.get(handler) {
            world.entity_mut(dog).remove::<OnFoot>().insert(SeatedIn(vehicle));
        }
    }
}

type Handler<'a> = (Option<&'a OnFoot>, Option<&'a SeatedIn>);

/// It goes only where there is a straight walk from him, so never through a wall.
fn keep_to_heel(
    mut dogs: Populated<(Entity, &Dog, &Life, Option<&mut OnFoot>, &mut Odometer)>,
    handlers: Query<Handler, Without<Dog>>,
    (directory, footpaths): (Res<Directory>, Res<Footpaths>),
    mut commands: Commands,
) {
    for (dog, Dog(handler), _, body, mut odometer) in
        dogs.iter_mut().filter(|it| *it.2 == Life::Active)
    {
        let Some(Ok(handler)) = directory.entity(*handler).map(|it| handlers.get(it)) else {
            continue;
        };
        match (handler, body) {
            ((Some(man), _), Some(mut body)) => {
                let ahead = man.at.xz() + (man.heading + 0.3 * man.heading.perp()) * LEASH_M;
                if body.at.xz().distance(ahead) > 0.01 {
                    let at = footpaths
                        .towards(man.at, body.at.xz().move_towards(ahead, TOP_SPEED * TICK_S));
                    odometer.0 += f64::from(at.distance(body.at));
                    *body = OnFoot { at, heading: man.heading };
                }
            }
            ((Some(&man), _), None) => _ = commands.entity(dog).remove::<SeatedIn>().insert(man),
            ((_, Some(&SeatedIn(vehicle))), Some(_)) => {
                commands.entity(dog).remove::<OnFoot>().insert(SeatedIn(vehicle));
            }
            _ => {}
        }
    }
}
