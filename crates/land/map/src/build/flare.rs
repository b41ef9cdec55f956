//! Paves the line that a truck takes through each tight bend and each turn at a junction.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::easing::EasedLines;
use super::overlaps::file_segments;
use super::turns::{self, Turn};
use crate::network::Links;
use crate::{
    Line, Network, OTHER_LEVEL_M, Ribbon, SHOULDER_M, Station, curvature, nearest_on_segment,
};

const GENTLE_TURN_RAD: f32 = 20_f32.to_radians();
/// In a bend tighter than this a truck sweeps more than its lane.
const FLARED_RADIUS_M: f32 = 16.0;
const FLARED_OFFSET_M: f32 = 0.5;
/// Enough for a truck's front wheels while its rear ones are on the line or in the right lane.
const FLARE_WIDTH_M: f32 = 6.0;
/// How far to each side of its line a vehicle reaches in a tight turn.
const SWEPT_M: f32 = 3.0;
/// Eased points of run-in at each end of a flare, over which it narrows to the road's width.
const RUN_IN_POINTS: usize = 2;
/// The flares of double turns are filed in squares of this size.
const CELL_M: f32 = 16.0;

pub(super) fn flare_corners(ribbons: &[Ribbon], links: &Links, eased: &EasedLines) -> Vec<Ribbon> {
    let network = Network::new(links, ribbons);
    let of_turns = |turns: &mut dyn Iterator<Item = Turn>| -> Vec<Ribbon> {
        let sharp = Vec::from_iter(turns.filter(|turn| turn.angle > GENTLE_TURN_RAD));
        sharp
            .par_iter()
            .flat_map_iter(|it| flares_along(&it.stations, Some(it.nodes), eased))
            .collect()
    };
    let in_bends =
        ribbons.par_iter().flat_map_iter(|ribbon| flares_along(&ribbon.stations, None, eased));
    let mut flares: Vec<Ribbon> = in_bends.collect();
    flares.extend(of_turns(&mut turns::single(&network, ribbons)));
    // There are many double turns, and most need no pavement beyond that of their single ones.
    let laid = [ribbons, &flares].concat();
    let (segments, buckets) = file_segments(&laid);
    let mut doubles = BTreeMap::<[i32; 2], Vec<[Station; 2]>>::new();
    let cell_of = |at: Vec2| (at / CELL_M).floor().as_ivec2().to_array();
    for flare in of_turns(&mut turns::double(&network, ribbons)) {
        let is_paved = |point: Vec3| {
            let near = buckets.at(point.xz()).iter().map(|&it| segments[it as usize].ends(&laid));
            let added = doubles.get(&cell_of(point.xz())).into_iter().flatten().copied();
            near.chain(added).any(|ends| paves(ends, point))
        };
        let swept = |station: &Station| {
            let reach = (station.half_span() - SHOULDER_M / 2.0).min(SWEPT_M);
            [-1.0, -0.5, 0.0, 0.5, 1.0].map(|side| station.across(side * reach))
        };
        if flare.stations.iter().flat_map(swept).all(is_paved) {
            continue;
        }
        for &[from, to] in flare.stations.array_windows() {
            let (ends, reach) = ([from.at.xz(), to.at.xz()], from.half_span() + 1.0);
            let [west, north] = cell_of(ends[0].min(ends[1]) - reach);
            let [east, south] = cell_of(ends[0].max(ends[1]) + reach);
            for cell in (west..=east).flat_map(|x| (north..=south).map(move |z| [x, z])) {
                doubles.entry(cell).or_default().push([from, to]);
            }
        }
        flares.push(flare);
    }
    flares
}

fn paves([from, to]: [Station; 2], point: Vec3) -> bool {
    let spot = nearest_on_segment(point.xz(), from.at.xz(), to.at.xz()).0;
    spot.distance(point.xz()) <= from.half_span().min(to.half_span())
        && (from.at.y - point.y).abs() < OTHER_LEVEL_M
}

/// The flares that a line of stations needs; with `only_at`, just those at or between two stations.
fn flares_along(
    stations: &[Station],
    only_at: Option<[usize; 2]>,
    eased: &EasedLines,
) -> Vec<Ribbon> {
    let line = Line::new(stations.iter().map(|station| station.at.xz()).collect());
    let eased = eased.of(&line);
    let (points, last) = (&eased.points, eased.points.len() - 1);
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for index in 1..last {
        let source = eased.sources[index];
        let bend = curvature(points[index - 1], points[index], points[index + 1]).abs();
        let offset = line.project_within(points[index], source - 15.0..source + 15.0).away;
        if bend * FLARED_RADIUS_M > 1.0 || offset > FLARED_OFFSET_M {
            let run = (index.saturating_sub(RUN_IN_POINTS), (index + RUN_IN_POINTS).min(last));
            match runs.last_mut() {
                Some(before) if before.1 >= run.0 => before.1 = run.1,
                _ => runs.push(run),
            }
        }
    }
    if let Some([from, to]) = only_at.map(|nodes| nodes.map(|station| line.distances()[station])) {
        runs.retain(|run| eased.sources[run.0] <= to && from <= eased.sources[run.1]);
    }
    let flare = |(first, last): (usize, usize)| {
        let station = |index: usize| {
            let (segment, fraction) = line.locate(eased.sources[index]);
            let (from, to) = (stations[segment], stations[segment + 1]);
            let height = from.at.y + (to.at.y - from.at.y) * fraction;
            let inside = (index - first).min(last - index).min(RUN_IN_POINTS);
            let extra = (FLARE_WIDTH_M - from.width).max(0.0);
            Station {
                at: Vec3::new(points[index].x, height, points[index].y),
                width: from.width + extra * inside as f32 / RUN_IN_POINTS as f32,
                ..from
            }
        };
        Ribbon::new((first..=last).map(station).collect())
    };
    runs.into_iter().map(flare).collect()
}
