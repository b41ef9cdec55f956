//! View entities for doors, gates and other obstacles.

use bevy::prelude::*;
use dragnet_sim::PlacedObstacle;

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
