//! Finds spots on the road network, and follows its centre lines from them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Direction, Map, RoadSpot, Travel};

/// What is this much above or below a road is on another.
pub const OTHER_LEVEL_M: f32 = 3.0;

/// A point on a road's centre line, with what a driver needs to know of the road there.
#[derive(Clone, Copy, Debug)]
pub struct RoadPoint {
    pub at: Vec3,
    pub width: f32,
    pub speed_limit: f32,
}

impl Map {
    /// The spot nearest a point on each link within `reach`, facing each way, with its distance.
    pub fn spots_near(&self, point: Vec2, reach: f32) -> impl Iterator<Item = (RoadSpot, f32)> {
        self.network().links_near(point, reach).into_iter().flat_map(|(link, nearest)| {
            Direction::BOTH.map(|direction| {
                let along = direction.measure(nearest.along, self.network().line(link));
                (RoadSpot { travel: Travel { link, direction }, along }, nearest.away)
            })
        })
    }

    /// Like [`Self::spots_near`], on the point's own level.
    pub fn spots_at(&self, point: Vec3, reach: f32) -> impl Iterator<Item = (RoadSpot, f32)> {
        let is_level = move |spot| (self.road_point(spot).at.y - point.y).abs() < OTHER_LEVEL_M;
        self.spots_near(point.xz(), reach).filter(move |&(spot, _)| is_level(spot))
    }

    /// The way that someone at a spot faces.
    pub fn road_heading(&self, RoadSpot { travel, along }: RoadSpot) -> Vec2 {
        let line = self.network().line(travel.link);
        let heading = line.heading_at(travel.direction.measure(along, line));
        if travel.direction == Direction::Forward { heading } else { -heading }
    }

    /// The centre line at a spot.
    pub fn road_point(&self, spot: RoadSpot) -> RoadPoint {
        let link = &self.network().links()[spot.travel.link];
        let line = self.network().line(spot.travel.link);
        let (segment, fraction) = line.locate(spot.travel.direction.measure(spot.along, line));
        let stations = link.stations(self.ribbons());
        let at = stations[segment].at.lerp(stations[segment + 1].at, fraction);
        RoadPoint { at, width: link.width, speed_limit: link.class.speed_limit() }
    }

    /// Adds to `path` the centre line from a spot for some distance, going straight on at each
    /// junction. It stops short where the road ends, and returns the distance that was left.
    pub fn trace_straight_on(
        &self,
        mut spot: RoadSpot,
        mut distance: f32,
        path: &mut Vec<RoadPoint>,
    ) -> f32 {
        loop {
            distance -= self.trace(spot, distance, path);
            match self.network().straight_on(spot.travel) {
                Some((travel, angle)) if distance > 0.0 && angle < 1.0 => {
                    spot = RoadSpot { travel, along: 0.0 };
                    distance -= 0.01;
                }
                _ => return distance.max(0.0),
            }
        }
    }

    /// Adds to `path` the centre line from a spot for some distance, or to the end of its link.
    /// Returns the distance covered.
    pub fn trace(&self, from: RoadSpot, distance: f32, path: &mut Vec<RoadPoint>) -> f32 {
        let line = self.network().line(from.travel.link);
        let end = (from.along + distance).min(line.length());
        let mut stops: Vec<f32> = (line.distances().iter())
            .map(|&along| from.travel.direction.measure(along, line))
            .filter(|&along| along > from.along && along < end)
            .chain([from.along, end])
            .collect();
        stops.sort_by(f32::total_cmp);
        for along in stops {
            let point = self.road_point(RoadSpot { along, ..from });
            if path.last().is_none_or(|last| last.at.xz().distance(point.at.xz()) > 0.05) {
                path.push(point);
            }
        }
        // Not `end - from.along`, whose rounding would leave a caller a sliver to go on with.
        distance.min(line.length() - from.along)
    }
}
