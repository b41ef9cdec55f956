//! Tries each road and each turn with the shapes of vehicles, and finds where one could not pass.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::easing::EasedLines;
use super::solids::{Hull, Solids};
use super::turns::{self, Turn};
use crate::ribbon::Segment;
use crate::{Eased, Foothold, Line, Link, Station, Travel, curvature};

/// The steepest that a road may be, along it and across it.
pub const STEEPEST_ROAD: f32 = 0.3;
const MAX_ROLL: f32 = 0.2;
/// The share of a hull's clearance that the ground may take up. Its springs need the rest.
const MAX_BELLY: f32 = 0.55;
/// How far one wheel may be from the plane of the other three.
const MAX_TWIST_M: f32 = 0.4;
/// A deck that is lower than this over the road is in the way.
const HEADROOM_M: f32 = 3.9;
/// Nothing solid may be lower than this over the road, such as a deck's edge or a tunnel's roof.
const HULL_TOP_M: f32 = 3.3;
/// Nor this near a hull's side, since nobody steers exactly and a nose swings wide in a bend.
const WANDER_M: f32 = 1.0;
/// How far on each side of a junction a turn is tried.
const TURN_M: f32 = 16.0;
/// No route runs into the very end of a ribbon: it turns off there, or stops short.
const END_M: f32 = 6.5;
/// In a bend tighter than this, vehicles keep to the middle of the road.
const LANE_RADIUS_M: f32 = 20.0;

/// The shape of a vehicle that roads must bear, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TestVehicle {
    pub length: f32,
    pub width: f32,
    /// From the first axle to the last.
    pub wheelbase: f32,
    pub gauge: f32,
    pub ground_clearance: f32,
}

impl TestVehicle {
    /// The built-in catalog's jeep, truck and BMP.
    pub const USUAL: [Self; 3] = [
        Self { length: 4.03, width: 1.79, wheelbase: 2.38, gauge: 1.45, ground_clearance: 0.32 },
        Self { length: 7.37, width: 2.5, wheelbase: 4.93, gauge: 2.0, ground_clearance: 0.55 },
        Self { length: 6.74, width: 2.94, wheelbase: 3.6, gauge: 2.55, ground_clearance: 0.42 },
    ];

    /// Whether it can stand at a point with some heading.
    fn fits(&self, solids: &Solids, (at, heading): (Vec3, Vec2), foothold: &mut Foothold) -> bool {
        let map = solids.map;
        let mut ground = |local: Vec2| {
            let offset = heading.rotate(local);
            map.surface_from(at + Vec3::new(offset.x, HEADROOM_M, offset.y), foothold).height
        };
        let corners = [(1.0, -1.0), (1.0, 1.0), (-1.0, -1.0), (-1.0, 1.0)].map(Vec2::from);
        let wheels = Vec2::new(self.wheelbase, self.gauge);
        let [a, b, c, d] = corners.map(|corner| ground(corner * wheels / 2.0));
        let (height, slope) = ((a + b + c + d) / 4.0, Vec2::new(a + b - c - d, b + d - a - c));
        let slope = slope / wheels / 2.0;
        let hull = corners.map(|corner| corner * Vec2::new(self.length, self.width) / 2.0);
        let belly = (hull.into_iter().chain([Vec2::ZERO]))
            .map(|local| ground(local) - height - slope.dot(local))
            .fold(0.0, f32::max);
        let strains = [
            slope.x.abs() / STEEPEST_ROAD,
            slope.y.abs() / MAX_ROLL,
            (a - b - c + d).abs() / MAX_TWIST_M,
            belly / (MAX_BELLY * self.ground_clearance),
            // The road itself lies under another, or has fallen away.
            (height - at.y).abs(),
        ];
        strains.into_iter().all(|strain| strain <= 1.0)
            && !solids.touch(&self.hull(at.with_y(height), heading, slope))
    }

    /// The room that it needs, on ground that rises by `slope` ahead and to the right.
    fn hull(&self, at: Vec3, heading: Vec2, slope: Vec2) -> Hull {
        let ahead = Vec3::new(heading.x, slope.x, heading.y).normalize();
        let up = Vec3::new(-heading.y, slope.y, heading.x).cross(ahead).normalize();
        let bottom = self.ground_clearance;
        Hull {
            centre: at + up * bottom.midpoint(HULL_TOP_M),
            axes: Mat3::from_cols(ahead, up, ahead.cross(up)),
            half_size: Vec3::new(self.length, HULL_TOP_M - bottom, self.width + 2.0 * WANDER_M)
                / 2.0,
        }
    }
}

/// Each segment of an open road that some vehicle cannot pass.
pub(super) fn failed_segments(
    solids: &Solids,
    vehicles: &[TestVehicle],
    eased: &EasedLines,
) -> Vec<Segment> {
    let map = solids.map;
    let try_out = |run: &[Link]| {
        let (ribbon, stations) = (run[0].ribbon, &map.ribbons()[run[0].ribbon].stations);
        let line = Line::new(stations.iter().map(|station| station.at.xz()).collect());
        let is_open = |station: usize| {
            let link = run.partition_point(|link| link.points[0] <= station).max(1) - 1;
            run[link].is_open()
        };
        let stretch = END_M..line.length() - END_M;
        let faults = faults_along(solids, (stations, &line, &eased.of(&line)), stretch, vehicles);
        // The eased line's points are closer together than a hull is long.
        let spans = faults.into_iter().flat_map(|along| {
            line.segment_at(along - END_M / 2.0)..=line.segment_at(along + END_M / 2.0)
        });
        Vec::from_iter(spans.filter(|&it| is_open(it)).map(|station| Segment { ribbon, station }))
    };
    let runs = Vec::from_iter(map.network().links().chunk_by(|a, b| a.ribbon == b.ribbon));
    let mut failed: Vec<_> = runs.into_par_iter().with_max_len(1).flat_map_iter(try_out).collect();
    failed.sort_by_key(|segment| (segment.ribbon, segment.station));
    failed.dedup();
    failed
}

/// Each turn from one open road to another that some vehicle cannot make, and where it fails. Of a
/// double turn, it is the sharper one.
pub(super) fn failed_turns(
    solids: &Solids,
    vehicles: &[TestVehicle],
    eased: &EasedLines,
) -> Vec<([Travel; 2], Vec<Vec2>)> {
    let try_out = |Turn { travels, stations, nodes, .. }: Turn| {
        let line = Line::new(stations.iter().map(|station| station.at.xz()).collect());
        let [first, last] = nodes.map(|node| line.distances()[node]);
        let stretch = (first - TURN_M).max(END_M)..(last + TURN_M).min(line.length() - END_M);
        let faults = faults_along(solids, (&stations, &line, &eased.of(&line)), stretch, vehicles);
        let spots: Vec<Vec2> = faults.into_iter().map(|along| line.point_at(along)).collect();
        (!spots.is_empty()).then_some((travels, spots))
    };
    let (network, ribbons) = (solids.map.network(), solids.map.ribbons());
    let all =
        Vec::from_iter(turns::single(network, ribbons).chain(turns::double(network, ribbons)));
    all.into_par_iter().filter_map(try_out).collect()
}

/// The distances along a line of stations at which a vehicle fails, in either lane.
fn faults_along(
    solids: &Solids,
    (stations, line, Eased { points, sources }): (&[Station], &Line, &Eased),
    stretch: std::ops::Range<f32>,
    vehicles: &[TestVehicle],
) -> Vec<f32> {
    let mut foothold = Foothold::default();
    let mut fails = |index: usize| {
        let [before, at, after] = [index - 1, index, index + 1].map(|index| points[index]);
        let (segment, fraction) = line.locate(sources[index]);
        let (from, to) = (stations[segment], stations[segment + 1]);
        let (height, heading) = (from.at.lerp(to.at, fraction).y, after - before);
        let is_tight = curvature(before, at, after).abs() * LANE_RADIUS_M > 1.0;
        let lane = if is_tight { 0.0 } else { crate::lane_offset(from.width.min(to.width)) };
        let (heading, lanes) = (heading.normalize_or(Vec2::X), [lane, -lane]);
        lanes[..if lane > 0.0 { 2 } else { 1 }].iter().any(|&lane| {
            let at = at + heading.perp() * lane;
            let stance = (Vec3::new(at.x, height, at.y), heading);
            vehicles.iter().any(|vehicle| !vehicle.fits(solids, stance, &mut foothold))
        })
    };
    let within = (1..points.len() - 1).filter(|&index| stretch.contains(&sources[index]));
    within.filter(|&index| fails(index)).map(|index| sources[index]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::map::MapData;
    use crate::{Blueprint, Map, RoadClass, Terrain, Way};

    /// A level road, and a tunnel across it whose floor is at some depth.
    fn road_over_tunnel(depth: f32) -> Map {
        let way = |half: Vec2| Way::new(RoadClass::Residential, vec![-half, half]);
        let ground = Blueprint::new(Terrain::from_fn(Vec2::splat(200.0), |_| 20.0));
        let road = Blueprint { ways: vec![way(Vec2::X * 80.0)], ..ground.clone() }.build().data;
        let mut tunnel =
            Blueprint { ways: vec![way(Vec2::Y * 80.0)], ..ground }.build().data.ribbons;
        for station in &mut tunnel[0].stations {
            (station.at.y, station.tunnel) = (20.0 - depth, true);
        }
        Map::new(MapData { ribbons: [road.ribbons, tunnel].concat(), ..road })
    }

    #[test]
    fn a_road_fails_where_a_tunnels_roof_comes_up_through_it() {
        let fails = |depth| {
            let (map, eased) = (road_over_tunnel(depth), EasedLines::default());
            !failed_segments(&Solids::new(&map), &TestVehicle::USUAL, &eased).is_empty()
        };
        assert_eq!([3.0, 4.5, 5.5].map(fails), [true, true, false]);
    }
}
