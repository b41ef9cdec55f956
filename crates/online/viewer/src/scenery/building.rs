//! Lays the tiles, and meshes them again as the camera moves.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use dragnet::view::Landscape;

use super::clearing::{self, Scenery};
use super::tiles::{DETAIL, FORESHORTENING, JUMP_M, TILE_M, Tile, Tiled};
use super::{compounds, daylight, patches, props, roads, terrain};
use crate::ViewerSystems;
use crate::sculpt::{Paints, Sculpt};

const SEA_M: f32 = 100_000.0;
/// Tiles that are all right are not looked at again until the camera has moved this far.
const SETTLED_M: f32 = 20.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((clearing::plugin, daylight::plugin, patches::plugin, compounds::plugin));
    let build = (fill_sea, lay_tiles).run_if(resource_added::<Landscape>);
    app.add_systems(Update, (build, refine_tiles).chain().in_set(ViewerSystems::Draw));
}

fn fill_sea(
    landscape: Res<Landscape>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    // A map that reaches no shore has no sea round it either.
    let corners = [-0.5, 0.5]
        .into_iter()
        .flat_map(|x| [-0.5, 0.0, 0.5].map(|z| landscape.size() * Vec2::new(x, z)));
    if corners.into_iter().any(|at| landscape.water_level(at) == Some(0.0)) {
        let water = StandardMaterial {
            base_color: terrain::DEEP_WATER,
            perceptual_roughness: 0.5,
            reflectance: 0.2,
            ..default()
        };
        let water = materials.add(water);
        let sea = meshes.add(Plane3d::default().mesh().size(SEA_M, SEA_M).subdivisions(20));
        // Four squares wheel round the map, so that none lies over land that is below the sea.
        let half = landscape.size() / 2.0 - DETAIL[2].1;
        for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let at = side * (half + SEA_M / 2.0) + side.perp() * (SEA_M / 2.0 - half);
            commands.spawn((
                Mesh3d(sea.clone()),
                MeshMaterial3d(water.clone()),
                Transform::from_xyz(at.x, -0.6, at.y),
                NotShadowCaster,
                Scenery,
            ));
        }
    }
}

fn lay_tiles(
    landscape: Res<Landscape>,
    paints: Res<Paints>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let (mut fixtures, mut pavement) =
        (Tiled::<Sculpt>::new(&landscape), Tiled::<Vec<Vec3>>::new(&landscape));
    for road in landscape.roads() {
        roads::lay(&road, &landscape, &mut fixtures);
        let edges = road.iter().flat_map(|section| [section[1], section[2]]);
        for edge in edges.filter(|&edge| !landscape.is_in_tunnel(edge)) {
            // Each goes to its neighbours too, so that tiles agree along their borders.
            for reach in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(Vec2::from) {
                let near = pavement.at(edge.xz() + reach * DETAIL[2].1);
                near.extend((near.last() != Some(&edge)).then_some(edge));
            }
        }
    }
    roads::line_tunnels(&landscape, &mut fixtures);
    props::place(&landscape, &mut fixtures);
    for sculpt in fixtures.tiles.into_values().filter(|sculpt| !sculpt.is_empty()) {
        let mesh = Mesh3d(meshes.add(sculpt.finish()));
        commands.spawn((Scenery, mesh, MeshMaterial3d(paints.plain.clone())));
    }
    let count = (landscape.size() / TILE_M).ceil().as_ivec2();
    for index in (0..count.x).flat_map(|x| (0..count.y).map(move |z| IVec2::new(x, z))) {
        let corner = pavement.origin + index.as_vec2() * TILE_M;
        let (middle, pavement) = (
            landscape.surface(corner + TILE_M / 2.0),
            pavement.tiles.remove(&index.to_array()).unwrap_or_default(),
        );
        commands.spawn((
            Scenery,
            Tile { corner, middle, spacing: 0.0, pavement },
            MeshMaterial3d(paints.plain.clone()),
        ));
    }
}

/// One tile a frame, the nearest first, so that a moving camera never stutters.
fn refine_tiles(
    mut tiles: Query<(Entity, &mut Tile)>,
    camera: Single<&Transform, With<Camera3d>>,
    (landscape, mut meshes): (Res<Landscape>, ResMut<Assets<Mesh>>),
    (mut last_eye, mut settled_at): (Local<Option<Vec3>>, Local<Option<Vec3>>),
    mut commands: Commands,
) {
    let eye = camera.translation;
    let has_jumped = last_eye.replace(eye).is_none_or(|last| last.distance(eye) > JUMP_M)
        || landscape.is_added();
    if !has_jumped && settled_at.is_some_and(|settled| settled.distance(eye) < SETTLED_M) {
        return;
    }
    let wanted = |tile: &Tile| {
        DETAIL
            .iter()
            .find(|detail| ((tile.middle - eye) * FORESHORTENING).length() <= detail.0)
            .map_or(0.0, |detail| detail.1)
    };
    let mut stale: Vec<_> =
        tiles.iter_mut().filter(|(_, tile)| tile.spacing != wanted(tile)).collect();
    *settled_at = stale.is_empty().then_some(eye);
    stale.sort_by(|a, b| a.1.middle.distance(eye).total_cmp(&b.1.middle.distance(eye)));
    for (entity, mut tile) in stale.into_iter().take(if has_jumped { usize::MAX } else { 1 }) {
        tile.spacing = wanted(&tile);
        let mut sculpt = Sculpt::default();
        terrain::shape(&mut sculpt, &tile, &landscape);
        props::plant_wood(&mut sculpt, &tile, &landscape);
        commands.entity(entity).insert(Mesh3d(meshes.add(sculpt.finish())));
    }
}
