//! Chooses the stretches of hill road that are cut level enough for a column to start on.
//!
//! Its figures are those of the default rules for starts, less a margin.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Direction, Map, Road, Station, lane_offset};

/// Six vehicles, and the step between one line-up and the next.
const TERRACE_M: f32 = 225.0;
/// The road that a column needs beyond the front of a terrace.
const ROAD_AHEAD_M: f32 = 200.0;
const MIN_WIDTH_M: f32 = 4.0;
/// The ground under a start is this long and wide, and spans no more than that.
const START_M: (Vec2, f32) = (Vec2::new(9.0, 4.0), 0.73);
/// Starts this far apart along a road must be that far apart in a straight line.
const SPACING_M: (f32, f32) = (35.0, 19.0);
/// How far from a point a column may start: in a straight line, and along the road.
const REACH_M: (f32, f32) = (485.0, 535.0);
const STEP_M: f32 = 20.0;
/// The grade that a terrace is held to, and how much less each further try allows.
const GRADE: (f32, f32) = (0.062, 0.012);
/// No terrace is cut where the road climbs more than this, since it would take too much earth.
const STEEPEST_TERRACED: f32 = 0.16;

#[derive(Default)]
pub(super) struct Terraces {
    /// For a ribbon and a station, how many tries have chosen it.
    tries: BTreeMap<(usize, usize), u8>,
}

impl Terraces {
    /// The grade to hold a station to, and how many tries have asked for it.
    pub fn at(&self, ribbon: usize, station: usize) -> Option<(f32, u8)> {
        let tries = *self.tries.get(&(ribbon, station))?;
        Some((GRADE.0 - GRADE.1 * f32::from(tries - 1), tries))
    }

    pub fn count(&self) -> usize {
        let is_first = |&&(ribbon, station): &&(usize, usize)| {
            !self.tries.contains_key(&(ribbon, station.wrapping_sub(1)))
        };
        self.tries.keys().filter(is_first).count()
    }

    /// Plans more wherever a public road has no place nearby to start from. Says if it did.
    pub fn add_where_needed(&mut self, map: &Map) -> bool {
        let (sites, mut needs) = needs_of(map);
        let mut chosen = BTreeSet::new();
        while let Some(options) = needs.last() {
            // The one that meets most needs, for the least earth.
            let worth = |&index: &usize| {
                let (site, met) = (
                    &sites[index],
                    needs.iter().filter(|it| it.binary_search(&index).is_ok()).count(),
                );
                met as f32 / site.grade.max(GRADE.0) / if site.has_hairpin { 20.0 } else { 1.0 }
            };
            let rated = options.iter().map(|index| (worth(index), *index));
            let Some((_, best)) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            needs.retain(|it| it.binary_search(&best).is_err());
            chosen.extend(sites[best].stations.clone().map(|it| (sites[best].ribbon, it)));
        }
        chosen.iter().for_each(|&station| *self.tries.entry(station).or_default() += 1);
        !chosen.is_empty()
    }
}

/// A stretch of road that is long enough for a column to start on.
struct Site {
    ribbon: usize,
    stations: Range<usize>,
    /// How far along its road its middle is.
    middle: f32,
    /// A few points, from end to end.
    points: [Vec2; 5],
    /// Whether there is road enough ahead, facing each way.
    has_room: [bool; 2],
    /// From end to end.
    grade: f32,
    is_level: bool,
    has_hairpin: bool,
}

/// Every site, and for each point and direction that no level one serves, those that could.
fn needs_of(map: &Map) -> (Vec<Site>, Vec<Vec<usize>>) {
    let network = map.network();
    let (mut sites, mut of_road) = (Vec::new(), BTreeMap::new());
    for road in network.roads().iter().filter(|road| road.is_open && road.width >= MIN_WIDTH_M) {
        let first = sites.len();
        sites.extend(sites_on(map, road));
        of_road.extend((sites.len() > first).then_some((road.links.start, first..sites.len())));
    }
    let public = network.open_links().filter(|&link| network.links()[link].class.is_public());
    let lines = public.map(|link| network.line(link));
    let mut needs = Vec::new();
    for point in lines.flat_map(|line| line.steps(2.0 * STEP_M).map(|along| line.point_at(along))) {
        let mut near: Vec<usize> = Vec::new();
        for road in network.roads_near(point, REACH_M.0) {
            let Some(own) = of_road.get(&road.links.start) else { continue };
            let along = road.line.project(point).along;
            near.extend(own.clone().filter(|&index| {
                (sites[index].middle - along).abs() <= REACH_M.1
                    && sites[index].points.iter().all(|at| at.distance(point) <= REACH_M.0)
            }));
        }
        for direction in Direction::BOTH {
            let facing =
                || near.iter().copied().filter(|&it| sites[it].has_room[direction as usize]);
            if !facing().any(|it| sites[it].is_level && !sites[it].has_hairpin) {
                let can_help =
                    |it: &usize| !sites[*it].is_level && sites[*it].grade < STEEPEST_TERRACED;
                needs.push(facing().filter(can_help).collect::<Vec<_>>());
            }
        }
    }
    needs.retain(|options| !options.is_empty());
    (sites, needs)
}

fn sites_on(map: &Map, road: &Road) -> Vec<Site> {
    let (line, link) = (&road.line, &map.network().links()[road.links.start]);
    let spare = line.length() - TERRACE_M;
    if spare < ROAD_AHEAD_M - SPACING_M.0 {
        return Vec::new();
    }
    let stations = &map.ribbons()[link.ribbon].stations[link.points[0]..][..line.points().len()];
    let level: Vec<bool> = stations.iter().map(|station| is_level(map, station)).collect();
    let folds = |along: f32| {
        let later = |places: u8| line.point_at(along + f32::from(places) * SPACING_M.0);
        (1..3).any(|places| later(places).distance(later(0)) < SPACING_M.1)
    };
    let site = |from: f32| {
        let [first, last] = [from, from + TERRACE_M].map(|along| line.segment_at(along));
        let room = [spare - from, from].map(|ahead| ahead + SPACING_M.0 >= ROAD_AHEAD_M);
        Site {
            ribbon: link.ribbon,
            stations: link.points[0] + first..link.points[0] + last + 1,
            middle: from + TERRACE_M / 2.0,
            points: [0.0, 0.25, 0.5, 0.75, 1.0]
                .map(|share| line.point_at(from + share * TERRACE_M)),
            has_room: room,
            grade: (stations[last].at.y - stations[first].at.y).abs() / TERRACE_M,
            is_level: level[first + 1..last].iter().all(|&it| it),
            has_hairpin: (0..(TERRACE_M - SPACING_M.0) as u16)
                .step_by(5)
                .any(|it| folds(from + f32::from(it))),
        }
    };
    let steps = (spare / STEP_M).ceil();
    (0..=steps as u32).map(|step| site(spare * step as f32 / steps)).collect()
}

/// In both lanes.
fn is_level(map: &Map, station: &Station) -> bool {
    [-1.0, 1.0].into_iter().all(|side| {
        let middle = station.across(side * lane_offset(station.width));
        let heights = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].map(|corner| {
            let at = middle.xz() + station.right.perp().rotate(START_M.0 * Vec2::from(corner));
            map.surface_below(Vec3::new(at.x, middle.y + 2.0, at.y)).height
        });
        heights.into_iter().fold(f32::MIN, f32::max) - heights.into_iter().fold(f32::MAX, f32::min)
            <= START_M.1
    })
}
