//! Where streams and barriers may be added.

use glam::Vec2;

use crate::Map;

/// Nothing is added this near a named place or a village's middle.
const PLACE_ROOM_M: f32 = 110.0;
/// Vehicles leave a road to turn and to pass a wreck, so nothing is added this near its centre line.
const ROAD_ROOM_M: f32 = 25.0;
const BUILDING_ROOM_M: f32 = 6.0;

/// Whether a point is well away from roads, named places and buildings.
pub(super) fn is_out_of_the_way(map: &Map, at: Vec2) -> bool {
    let mut named = map.places().values().chain(map.labels().iter().map(|label| &label.at));
    named.all(|place| place.distance(at) > PLACE_ROOM_M)
        && map.network().links_near(at, ROAD_ROOM_M).is_empty()
        && map.scenery().masts.iter().all(|mast| mast.at.distance(at) > BUILDING_ROOM_M)
        && map.scenery().buildings.iter().all(|it| it.distance(at) > BUILDING_ROOM_M)
}
