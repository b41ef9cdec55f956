//! View entities for doors, gates and other obstacles.

use bevy::prelude::*;
use dragnet_sim::PlacedObstacle;

/// Makes the obstacles' entities those of a run or a recording. One that has moved is a new one.
pub(crate) fn show_obstacles(world: &mut World, standing: &[PlacedObstacle]) {
    let mut new: Vec<&PlacedObstacle> = standing.iter().collect();
    let mut gone = Vec::new();
    for (entity, shown) in world.query::<(Entity, &PlacedObstacle)>().iter(world) {
        match new.iter().position(|&it| it == shown) {
            Some(index) => _ = new.remove(index),
            None => gone.push(entity),
        }
    }
    gone.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    new.into_iter().for_each(|obstacle| _ = world.spawn(obstacle.clone()));
}

pub(crate) fn place_obstacles(
    obstacles: Query<(Entity, &PlacedObstacle), Added<PlacedObstacle>>,
    mut commands: Commands,
) {
    for (entity, PlacedObstacle { name, position, heading: [x, z], .. }) in &obstacles {
        let transform = Transform::from_translation((*position).into())
            .looking_to(Vec3::new(*x, 0.0, *z), Vec3::Y);
        commands.entity(entity).insert((transform, Name::new(name.clone())));
    }
}
