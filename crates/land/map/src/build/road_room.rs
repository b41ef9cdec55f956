//! The room that roads need, which barriers keep out of and footways pass over or under.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::ribbon::Segment;
use crate::{Buckets, Map, Station, TUNNEL_HEIGHT_M, nearest_on_segment};

/// The gap between a shoulder and anything solid.
const MARGIN_M: f32 = 0.5;
/// The same in a bend tighter than that, where a truck's nose swings over the shoulder.
const BEND_MARGIN_M: f32 = 1.0;
const BEND_RADIUS_M: f32 = 40.0;
/// What stands under a bridge ends this far below its pavement.
const UNDER_DECK_M: f32 = 1.0;
const BUCKET_M: f32 = 16.0;

/// How far from the middle of a piece of road anything solid must be.
pub(super) fn radius([from, to]: [Station; 2], widens_bends: bool) -> f32 {
    let is_bend = from.right.distance(to.right) * BEND_RADIUS_M > from.at.distance(to.at);
    let margin = if is_bend && widens_bends { BEND_MARGIN_M } else { MARGIN_M };
    from.half_span().max(to.half_span()) + margin
}

/// The room of the piece of road between two stations.
pub(crate) struct Room {
    pub ends: [Vec3; 2],
    pub radius: f32,
    pub is_bridge: bool,
    pub is_tunnel: bool,
    /// Whether routes take it.
    pub is_open: bool,
}

impl Room {
    pub fn line(&self) -> [Vec2; 2] {
        self.ends.map(|end| end.xz())
    }

    /// The spot of its centre line that is nearest a point.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        let [from, to] = self.ends;
        from.lerp(to, nearest_on_segment(point, from.xz(), to.xz()).1)
    }

    /// Whether something on the ground is neither under a bridge nor over a tunnel, where the road is at `road`.
    pub fn is_level_with(&self, road: f32, ground: f32, height: f32) -> bool {
        match self.is_tunnel {
            true => ground < road + TUNNEL_HEIGHT_M,
            false => !self.is_bridge || ground + height > road - UNDER_DECK_M,
        }
    }
}

pub(crate) struct Rooms {
    rooms: Vec<Room>,
    buckets: Buckets,
}

impl Rooms {
    pub fn new(map: &Map, widens_bends: bool) -> Self {
        let closed = map.network().links().iter().filter(|link| !link.is_open());
        let closed: BTreeSet<_> = closed
            .flat_map(|it| (it.points[0]..it.points[it.points.len() - 1]).map(|at| (it.ribbon, at)))
            .collect();
        let room = |segment: Segment| {
            let ends = segment.ends(map.ribbons());
            Room {
                ends: ends.map(|end| end.at),
                radius: radius(ends, widens_bends),
                is_bridge: ends.iter().any(|end| end.bridge),
                is_tunnel: segment.is_tunnel(map.ribbons()),
                is_open: !closed.contains(&(segment.ribbon, segment.station)),
            }
        };
        let rooms: Vec<_> = Segment::all(map.ribbons()).into_iter().map(room).collect();
        let bounds = |room: &Room| {
            let [from, to] = room.line();
            (from.min(to) - room.radius, from.max(to) + room.radius)
        };
        let buckets = Buckets::new(BUCKET_M, &rooms.iter().map(bounds).collect::<Vec<_>>());
        Self { rooms, buckets }
    }

    /// Those that may come within `reach` of a segment.
    pub fn near(&self, [from, to]: [Vec2; 2], reach: f32) -> impl Iterator<Item = &Room> {
        let near = self.buckets.within(from.min(to) - reach, from.max(to) + reach);
        near.into_iter().map(|index| &self.rooms[index as usize])
    }
}
