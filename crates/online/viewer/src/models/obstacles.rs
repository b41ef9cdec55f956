//! Draws doors, gates and other obstacles as plain boxes.

use bevy::prelude::*;
use dragnet::PlacedObstacle;

const RUST_RED: Color = Color::srgb(0.5, 0.22, 0.14);

pub(super) fn dress(
    obstacles: Query<(Entity, &PlacedObstacle), Added<PlacedObstacle>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    for (entity, obstacle) in &obstacles {
        let size = Vec3::from(obstacle.size);
        let mesh = Mesh::from(Cuboid::from_size(size)).translated_by(Vec3::Y * size.y / 2.0);
        commands
            .entity(entity)
            .insert((Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(RUST_RED))));
    }
}
