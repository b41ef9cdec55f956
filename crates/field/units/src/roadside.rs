//! Gets those on foot off the road.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_forces::OnFoot;
use dragnet_map::Map;
use dragnet_movement::{Walk, cheapest, rings};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::turn::Terrain;

const ROADSIDE_RINGS_M: [f32; 7] = [7.0, 10.0, 14.0, 19.0, 26.0, 35.0, 48.0];
/// The room that someone at the roadside leaves to the pavement, and to the next man.
const VERGE_M: f32 = 3.0;
const ELBOW_ROOM_M: f32 = 1.5;
/// In choosing a spot at the roadside, a metre up or down counts as this many along.
const CLIMB_COST: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(clear_the_road);
}

/// Sends those who are on a road or at its edge to the roadside near a point.
#[derive(Event)]
pub(crate) struct ClearTheRoad {
    pub men: Vec<Entity>,
    pub near: Vec2,
}

fn clear_the_road(
    intent: On<ClearTheRoad>,
    bodies: Query<(Entity, &OnFoot)>,
    terrain: Terrain,
    mut commands: Commands,
) {
    let map = terrain.atlas.land().map;
    let men: Vec<_> =
        bodies.iter_many(&intent.men).filter(|it| !is_clear_of_roads(map, it.1.at.xz())).collect();
    for (&(man, _), at) in men.iter().zip(roadside(&terrain, intent.near, men.len())) {
        commands.trigger(Walk::to(man, at, terrain.infantry.speed));
    }
}

fn is_clear_of_roads(map: &Map, at: Vec2) -> bool {
    let is_paved = |at: Vec2| map.surface_below(map.on_top(at) + Vec3::Y).paved;
    !rings(at, &[VERGE_M]).chain([at]).any(is_paved)
}

/// The nearest spots off the road, nearest first.
pub(crate) fn roadside(terrain: &Terrain, near: Vec2, count: usize) -> Vec<Vec2> {
    let map = terrain.atlas.land().map;
    let cost =
        |at: Vec2| at.distance(near) + CLIMB_COST * (map.on_top(at).y - map.on_top(near).y).abs();
    let clear: Vec<_> =
        rings(near, &ROADSIDE_RINGS_M).filter(|&at| is_clear_of_roads(map, at)).collect();
    let mut chosen: Vec<Vec2> = Vec::new();
    for _ in 0..count {
        let is_free = |at: &Vec2| chosen.iter().all(|taken| taken.distance(*at) >= ELBOW_ROOM_M);
        let best = cheapest(&terrain.footpaths, clear.iter().copied().filter(is_free), cost);
        chosen.extend(best);
    }
    chosen
}
