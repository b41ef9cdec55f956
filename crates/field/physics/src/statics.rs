//! Colliders for a map's ground and scenery.

use dragnet_map::{CELL_M, Map, PowerLine, Ribbon, Station, Tree};
use glam::{IVec2, Vec2, Vec3};
use rapier3d::parry::shape::{HeightField, HeightFieldCellStatus, HeightFieldFlags, TriMeshFlags};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;
use rayon::prelude::*;

use crate::{Obstacle, heading_rotation};

const TILE_CELLS: i32 = 256;
const SEGMENTS_PER_MESH: usize = 32;
const MAST_RADIUS_M: f32 = 0.6;
/// The ground that can only be under a vehicle, unlike a bridge.
pub(crate) const UNDERFOOT: Group = Group::GROUP_2;
const AS_UNDERFOOT: InteractionGroups = InteractionGroups::all().with_memberships(UNDERFOOT);

pub(crate) fn world_of(
    colliders: impl IntoIterator<Item = (Obstacle, ColliderBuilder)>,
) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    for (obstacle, collider) in colliders {
        world.insert_collider(collider.user_data(obstacle.to_tag()), None);
    }
    // Colliders are invisible to queries until a step has run.
    world.step();
    world
}

pub(crate) fn ground(map: &Map) -> impl Iterator<Item = (Obstacle, ColliderBuilder)> {
    let (tiles, pavement) = rayon::join(|| tiles(map), || pavement(map));
    (tiles.into_iter().chain(pavement))
        .chain(tunnel_linings(map))
        .map(|collider| (Obstacle::Ground, collider))
}

pub(crate) fn scenery(map: &Map) -> Vec<(Obstacle, ColliderBuilder)> {
    let (terrain, scenery, mut all) = (map.terrain(), map.scenery(), Vec::new());
    let post = |at: Vec2, height: f32, radius: f32| {
        let middle = Vec3::new(at.x, terrain.height(at) + height / 2.0, at.y);
        ColliderBuilder::capsule_y(height / 2.0, radius).translation(middle)
    };
    for building in &scenery.buildings {
        let (floor, roof) = building.floor_and_roof(terrain);
        let centre = Vec3::new(building.centre.x, floor.midpoint(roof), building.centre.y);
        let half = building.half_size;
        let pose = Pose::from_parts(centre, heading_rotation(building.axis));
        all.push((
            Obstacle::Building,
            ColliderBuilder::cuboid(half.y, (roof - floor) / 2.0, half.x).position(pose),
        ));
    }
    for tree in &scenery.trees {
        let trunk = (tree.height - tree.crown_radius).max(0.1);
        let crown = Vec3::new(tree.at.x, terrain.height(tree.at) + trunk, tree.at.y);
        all.push((Obstacle::Tree, post(tree.at, trunk, Tree::TRUNK_RADIUS_M)));
        all.push((Obstacle::Tree, ColliderBuilder::ball(tree.crown_radius).translation(crown)));
    }
    for line in &scenery.power_lines {
        for &pole in &line.poles {
            all.push((Obstacle::PowerLine, post(pole, line.height, PowerLine::POLE_RADIUS_M)));
        }
        for span in line.tops(terrain).windows(2) {
            let wire =
                ColliderBuilder::capsule_from_endpoints(span[0], span[1], PowerLine::WIRE_RADIUS_M);
            all.push((Obstacle::PowerLine, wire));
        }
    }
    all.extend(
        scenery
            .masts
            .iter()
            .map(|mast| (Obstacle::Mast, post(mast.at, mast.height, MAST_RADIUS_M))),
    );
    all
}

fn tiles(map: &Map) -> Vec<ColliderBuilder> {
    let terrain = map.terrain();
    let cells = terrain.vertices() - 1;
    let starts = |count: i32| (0..count).step_by(TILE_CELLS as usize);
    let corners = starts(cells.y).flat_map(move |z| starts(cells.x).map(move |x| IVec2::new(x, z)));
    let tile = |corner: IVec2| {
        let span = (cells - corner).min(IVec2::splat(TILE_CELLS));
        let heights = Array2::from_fn(span.y as usize + 1, span.x as usize + 1, |row, column| {
            terrain.vertex_height(corner + IVec2::new(column as i32, row as i32))
        });
        let size = span.as_vec2() * CELL_M;
        let centre = terrain.vertex_position(corner) + size / 2.0;
        let scale = Vec3::new(size.x, 1.0, size.y);
        let mut field =
            HeightField::with_flags(heights, scale, HeightFieldFlags::FIX_INTERNAL_EDGES);
        for cell in map.tunnels().mouths().map(|cell| cell - corner) {
            if cell.min_element() >= 0 && cell.cmplt(span).all() {
                let (row, column) = (cell.y as usize, cell.x as usize);
                field.set_cell_status(row, column, HeightFieldCellStatus::CELL_REMOVED);
            }
        }
        ColliderBuilder::new(SharedShape::new(field))
            .translation(Vec3::new(centre.x, 0.0, centre.y))
            .collision_groups(AS_UNDERFOOT)
    };
    Vec::from_iter(corners).into_par_iter().map(tile).collect()
}

fn tunnel_linings(map: &Map) -> impl Iterator<Item = ColliderBuilder> {
    map.tunnels().panels().chunks(SEGMENTS_PER_MESH).filter_map(|panels| {
        let origin = panels[0][0];
        let vertices = panels.iter().flatten().map(|&corner| corner - origin).collect();
        let triangles = (0..panels.len() as u32)
            .flat_map(|panel| [[0, 1, 2], [0, 2, 3]].map(|it| it.map(|corner| panel * 4 + corner)));
        Some(ColliderBuilder::trimesh(vertices, triangles.collect()).ok()?.translation(origin))
    })
}

/// Short meshes, each about its own origin, so that their boxes are tight and their figures small.
fn pavement(map: &Map) -> Vec<ColliderBuilder> {
    let mut rest = map.pavement();
    let pieces = map.ribbons().iter().flat_map(|ribbon| {
        let ends = 1..ribbon.stations.len();
        ends.step_by(SEGMENTS_PER_MESH).map(|end| {
            &ribbon.stations[end - 1..ribbon.stations.len().min(end + SEGMENTS_PER_MESH)]
        })
    });
    let pieces = pieces.filter_map(|it| Some((it, rest.split_off(..it.len() - 1)?)));
    let mesh = |(stations, segments): (&[Station], &[[Vec3; 8]])| {
        let origin = segments[0][0];
        let corners =
            segments[0][..4].iter().chain(segments.iter().flat_map(|segment| &segment[4..]));
        let triangles = (0..segments.len()).flat_map(|segment| {
            Ribbon::TRIANGLES.map(|t| t.map(|corner| (segment * 4 + corner) as u32))
        });
        let vertices = corners.map(|&corner| corner - origin).collect();
        let mesh = ColliderBuilder::trimesh_with_flags(
            vertices,
            triangles.collect(),
            TriMeshFlags::FIX_INTERNAL_EDGES,
        );
        let spans = stations.iter().any(|station| station.bridge);
        let groups = if spans { InteractionGroups::all() } else { AS_UNDERFOOT };
        Some(mesh.ok()?.translation(origin).collision_groups(groups))
    };
    Vec::from_iter(pieces).into_par_iter().filter_map(mesh).collect()
}
