//! Adds streams, footbridges, hedges and field walls to a finished island, whose roads they leave as they are.

use glam::Vec2;
use rand_chacha::ChaCha8Rng;

use super::{hedgerows, streams};
use crate::build::fit_on_foot;
use crate::map::MapData;
use crate::{BuildReport, Building, Footway, FootwayKind, Line, Map, Openings};

const FOOTBRIDGE_WIDTH_M: f32 = 2.0;
/// The path that leads to each end of a footbridge.
const APPROACH_M: f32 = 20.0;
/// The river's footbridge is this far from any road, where it saves a long walk.
const REMOTE_M: f32 = 250.0;
const LONGEST_HALF_SPAN_M: u8 = 60;

pub(super) fn add(mut map: Map, river: &Line, fields: &[Building], rng: &mut ChaCha8Rng) -> Map {
    let courses = streams::choose(&map, rng);
    for course in &courses {
        streams::dig(&mut map.data.terrain, course);
    }
    let mut scenery = map.scenery().clone();
    let over_river = river.steps(40.0).skip(10).find_map(|along| {
        let is_remote = map.network().links_near(river.point_at(along), REMOTE_M).is_empty();
        is_remote.then(|| footbridge(&map, river, along))?
    });
    let over_streams = courses.iter().filter_map(|it| footbridge(&map, it, it.length() / 2.0));
    scenery.footways.extend(over_river.into_iter().chain(over_streams).flatten());
    hedgerows::enclose(&mut scenery, &map, fields, rng);
    fit_on_foot(&mut scenery, (&map, false), &Openings::default(), &mut BuildReport::default());
    Map::new(MapData { scenery, ..map.data })
}

/// A bridge square across some water, and a path to each end.
fn footbridge(map: &Map, water: &Line, along: f32) -> Option<[Footway; 3]> {
    let (middle, heading) = water.point_and_heading_at(along);
    let is_dry = |at: Vec2| map.terrain().water_level(at).is_none();
    let bank = |out: Vec2| {
        let mut spots = (6..=LONGEST_HALF_SPAN_M).map(|far| middle + out * f32::from(far));
        let end = spots.find(|&at| is_dry(at) && is_dry(at - out * 2.0))?;
        Some([end, end + out * APPROACH_M]).filter(|path| is_dry(path[1]))
    };
    let (left, right) = (bank(-heading.perp())?, bank(heading.perp())?);
    let parts = [
        (FootwayKind::Bridge, [left[0], right[0]]),
        (FootwayKind::Path, left),
        (FootwayKind::Path, right),
    ];
    (!is_dry(middle))
        .then(|| parts.map(|(kind, ends)| Footway::new(kind, &ends, FOOTBRIDGE_WIDTH_M)))
}
