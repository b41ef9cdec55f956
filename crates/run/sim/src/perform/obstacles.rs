//! Puts doors, gates and other obstacles up, and takes them away.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Label, Reason, Refusal, SimWorld};
use dragnet_map::compass_heading;
use dragnet_movement::{Footpaths, ReplanWalksNear};
use dragnet_physics::{Placed, Space, set_obstacle};
use glam::{Vec3, Vec3Swizzles};

use crate::lookup;
use crate::position::Position;

/// The most names that a round's obstacles may have between them.
const MAX_OBSTACLES: usize = 16_384;

pub(super) fn place(
    world: &mut World,
    name: &str,
    (at, facing): (&Position, f32),
    size: Vec3,
) -> Result<(), Refusal> {
    let known = world.labelled(name).filter(|&it| world.get::<Placed>(it).is_some());
    if known.is_none() {
        lookup::claim(world, name)?;
        if count(world) >= MAX_OBSTACLES {
            let limit =
                format!("a round's obstacles have at most {MAX_OBSTACLES} names; use one again");
            return Err(Reason::Budget.because(limit));
        }
    }
    let at = at.resolve(world)?;
    let placed = Placed { at, heading: compass_heading(facing), size, is_standing: true };
    if world.resource::<Space>().hull_in(&placed.solid()).is_some() {
        let fault = format!("a vehicle stands at ({:.0}, {:.0})", at.x, at.z);
        return Err(Reason::Obstructed.because(fault));
    }
    let entity = known.unwrap_or_else(|| world.spawn_with_id(Label(name.to_owned())));
    change(world, entity, placed);
    let (obstacle, x, z) = (name.to_owned(), at.x, at.z);
    world.record(GameEvent::ObstaclePlaced { obstacle, x, z });
    Ok(())
}

pub(super) fn take_away(world: &mut World, entity: Entity) -> Result<(), Refusal> {
    let obstacle = world.label_of(entity).to_owned();
    let standing = world.get::<Placed>(entity).copied().filter(|it| it.is_standing);
    let placed =
        standing.ok_or_else(|| Reason::Unable.because(format!("{obstacle} is gone already")))?;
    change(world, entity, Placed { is_standing: false, ..placed });
    world.record(GameEvent::ObstacleRemoved { obstacle });
    Ok(())
}

/// It takes no longer for many than for few.
fn count(world: &World) -> usize {
    let placed = world.component_id::<Placed>();
    let holding = world.archetypes().iter().filter(|it| placed.is_some_and(|id| it.contains(id)));
    holding.map(|it| it.len() as usize).sum()
}

fn change(world: &mut World, entity: Entity, placed: Placed) {
    set_obstacle(world, entity, placed);
    if let Some(id) = world.id_of(entity) {
        world.resource_mut::<Footpaths>().set_placed(id, &placed);
    }
    world.act(ReplanWalksNear(placed.at.xz()));
}
