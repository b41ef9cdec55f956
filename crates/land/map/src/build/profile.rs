//! Gives every ribbon its heights, solving the whole network at once so that junctions meet.
//!
//! Each station has two unknowns, its height and its bank. They are pulled towards the ground and
//! towards smoothness, and bounded by grade, water and the headroom under bridges.

use glam::{Vec2, Vec3Swizzles};

use super::boring;
use super::levels::{self, Level};
use super::mending::{Mends, run_after};
use super::overlaps::{self, Overlap, OverlapId, file_segments};
use super::solver::{Bound, LeastSquares};
use crate::line::crossing;
use crate::network::Links;
use crate::ribbon::Segment;
use crate::{Ribbon, Station, Terrain};

/// Roads are cut and filled towards the first grade where that takes little earth, and towards the
/// second even where it takes much. Each figure after a grade scales the earth that may be moved.
const GRADE_LIMITS: [(f64, f64); 2] = [(0.075, 0.5), (0.16, 6.0)];
/// Each failure adds this many times the usual weight to smoothness.
const MENDED_STIFFNESS: f64 = 3.0;
const HEADROOM_M: f64 = 5.5;
const FREEBOARD_M: f64 = 1.0;
const BRIDGE_FREEBOARD_M: f64 = 2.5;

const MEETING_WEIGHT: f64 = 2e5;
/// Firmer than a flyover's bound, since it pulls against roads that mending has stiffened.
const PARTING: Bound = Bound { min: HEADROOM_M, max: f64::MAX, stiffness: 300.0, strength: 3e4 };
/// Parting has failed if it leaves less than this.
const LEAST_GAP_M: f32 = 4.5;
/// The weight of a level cross-section, over the smoothing length squared.
const BANK_WEIGHT: f64 = 4.0;
const BANK_EASING_M: f64 = 10.0;
/// Flares follow the roads that they overlap, and a bridge or a tunnel pays no heed to the ground.
const FLARE_SHARE: f64 = 0.02;
const BRIDGE_GROUND_SHARE: f64 = 0.002;

/// One ribbon passing over another.
struct Flyover {
    at: Vec2,
    upper: Segment,
    lower: Segment,
}

impl Flyover {
    fn is_at(&self, overlap: &Overlap) -> bool {
        let is_near = |segment: Segment, ribbon: usize, station: usize| {
            segment.ribbon == ribbon && segment.station.abs_diff(station) <= 2
        };
        is_near(self.upper, overlap.ribbon, overlap.station)
            && is_near(self.lower, overlap.other.ribbon, overlap.other.station)
    }
}

/// What the profiles must respect.
pub(super) struct Survey<'a> {
    terrain: &'a Terrain,
    /// Bumps much shorter than about six times this are ironed out.
    smoothing_m: f64,
    /// What each station of each road is drawn to. The ribbons after these are flares.
    beds: Vec<Vec<f32>>,
    flyovers: Vec<Flyover>,
    mends: &'a Mends,
}

/// The equations, and where each ribbon's unknowns start.
struct Equations {
    problem: LeastSquares,
    firsts: Vec<usize>,
}

impl Equations {
    /// A station's bank is the unknown after its height.
    fn height(&self, ribbon: usize, station: usize) -> usize {
        (self.firsts[ribbon] + station) * 2
    }

    /// How far a station's surface is below the other's where they overlap.
    fn drop_at(&self, overlap: &Overlap) -> [(usize, f64); 6] {
        let here = self.height(overlap.ribbon, overlap.station);
        let there = self.height(overlap.other.ribbon, overlap.other.station);
        let (along, aside) = (f64::from(overlap.along), f64::from(overlap.aside));
        [
            (here, -1.0),
            (here + 1, -f64::from(overlap.offset)),
            (there, 1.0 - along),
            (there + 1, (1.0 - along) * aside),
            (there + 2, along),
            (there + 3, along * aside),
        ]
    }

    /// Starts from the heights that the stations have.
    fn solve(self, ribbons: &mut [Ribbon]) {
        let stations = ribbons.iter().flat_map(|ribbon| &ribbon.stations);
        let answer = self.problem.solve(stations.flat_map(|s| [s.at.y.into(), 0.0]).collect());
        let stations = ribbons.iter_mut().flat_map(|ribbon| &mut ribbon.stations);
        for (station, solved) in stations.zip(answer.chunks_exact(2)) {
            (station.at.y, station.bank) = (solved[0] as f32, solved[1] as f32);
        }
    }
}

impl<'a> Survey<'a> {
    pub fn new(
        (terrain, spacing_m): (&'a Terrain, f32),
        ribbons: &[Ribbon],
        levels: &[Vec<i8>],
        mends: &'a Mends,
    ) -> Self {
        let (segments, buckets) = file_segments(ribbons);
        let level = |segment: Segment| levels[segment.ribbon][segment.station + 1];
        let line = |segment: Segment| segment.ends(ribbons).map(|station| station.at.xz());
        let mut flyovers = Vec::new();
        let lowest = levels.iter().flatten().copied().min().unwrap_or(0);
        for &upper in segments.iter().filter(|&&segment| level(segment) > lowest) {
            let over = line(upper);
            for lower in buckets.within(over[0].min(over[1]), over[0].max(over[1])) {
                let lower = segments[lower as usize];
                let under = line(lower);
                if level(lower) < level(upper)
                    && !over.iter().any(|end| under.contains(end))
                    && let Some((along, _)) = crossing(over, under)
                    && !meets_nearby(ribbons, upper, lower)
                {
                    flyovers.push(Flyover { at: over[0].lerp(over[1], along), upper, lower });
                }
            }
        }
        let smoothing_m = f64::from(spacing_m * 0.45).clamp(18.0, 40.0);
        // Taken now, so that the ends of a tunnel keep their bed when they become cuttings.
        let beds = ribbons.iter().map(|ribbon| boring::beds(terrain, &ribbon.stations)).collect();
        Self { terrain, smoothing_m, beds, flyovers, mends }
    }

    /// A first answer, in which roads meet only at their nodes.
    pub fn level_centre_lines(&self, ribbons: &mut [Ribbon], links: &Links) {
        let mut equations = self.equations(ribbons, self.flyovers.iter());
        let mut first_at_node = vec![None; links.links.len() * 2];
        for link in &links.links {
            let ends = [link.points[0], link.points[link.points.len() - 1]];
            for (node, station) in link.nodes.into_iter().zip(ends) {
                let height = equations.height(link.ribbon, station);
                let first = *first_at_node[node].get_or_insert(height);
                equations.problem.pull(&[(height, 1.0), (first, -1.0)], 0.0, MEETING_WEIGHT);
            }
        }
        // Bounds hold the answer near its start, so a tunnel must not start on its hill.
        let stations = ribbons.iter_mut().flat_map(|ribbon| &mut ribbon.stations);
        stations.zip(self.beds.iter().flatten()).for_each(|(station, &bed)| station.at.y = bed);
        equations.solve(ribbons);
        ribbons
            .iter_mut()
            .for_each(|ribbon| boring::open_shallow_ends(self.terrain, &mut ribbon.stations));
    }

    /// The final answer, in which ribbons agree wherever they overlap on one level. Gives the
    /// overlaps that could not be parted, as when a third road meets both of their surfaces.
    pub fn level_surfaces(&self, ribbons: &mut [Ribbon]) -> Vec<OverlapId> {
        let overlaps = overlaps::find(ribbons);
        let crossings: Vec<Vec2> = self.flyovers.iter().map(|flyover| flyover.at).collect();
        let levels = levels::decide(&overlaps, ribbons, &crossings, self.mends);
        self.surface_equations(ribbons, &overlaps, &levels).solve(ribbons);
        let judged = || overlaps.iter().zip(levels.iter().copied());
        let merged = judged().filter(|it| it.1 == Level::Merged).map(|it| it.0);
        boring::open_where_merged(ribbons, merged);
        // A bridge drawn too short would otherwise drop its embankment onto the road below.
        for (overlap, level) in judged() {
            let is_over = matches!(level, Level::Other | Level::Parted) && overlap.rise > 0.0;
            if is_over && !overlap.is_tunnel(ribbons) {
                let near = ribbons[overlap.ribbon].stations.iter_mut().take(overlap.station + 2);
                near.skip(overlap.station.saturating_sub(1)).for_each(|it| it.bridge = true);
            }
        }
        let parted = judged().filter(|it| it.1 == Level::Parted).map(|it| it.0);
        parted.filter(|it| it.gap(ribbons) < LEAST_GAP_M).map(Overlap::id).collect()
    }

    fn surface_equations(
        &self,
        ribbons: &[Ribbon],
        overlaps: &[Overlap],
        levels: &[Level],
    ) -> Equations {
        let judged = || overlaps.iter().zip(levels.iter().copied());
        let merged: Vec<_> = judged().filter(|it| it.1 == Level::Merged).map(|it| it.0).collect();
        let standing = self.flyovers.iter().filter(|it| !merged.iter().any(|at| it.is_at(at)));
        let mut equations = self.equations(ribbons, standing);
        for (overlap, level) in judged() {
            let drop = equations.drop_at(overlap);
            match level {
                Level::Same | Level::Merged => equations.problem.pull(&drop, 0.0, MEETING_WEIGHT),
                Level::Parted => {
                    let sign = f64::from(-overlap.rise.signum());
                    equations.problem.bound(&drop.map(|(it, by)| (it, by * sign)), PARTING);
                }
                Level::Other => {}
            }
        }
        equations
    }

    fn equations<'b>(
        &self,
        ribbons: &[Ribbon],
        flyovers: impl Iterator<Item = &'b Flyover>,
    ) -> Equations {
        let mut firsts = vec![0];
        ribbons.iter().for_each(|r| firsts.push(firsts[firsts.len() - 1] + r.stations.len()));
        let problem = LeastSquares::new(firsts[ribbons.len()] * 2);
        let mut equations = Equations { problem, firsts };
        for (index, ribbon) in ribbons.iter().enumerate() {
            let first = equations.height(index, 0);
            self.shape(&mut equations.problem, first, &ribbon.stations, self.beds.get(index));
            self.mends.hold(
                &mut equations.problem,
                (first, self.smoothing_m),
                (index, &ribbon.stations),
            );
            boring::dive(self.terrain, &mut equations.problem, first, &ribbon.stations);
        }
        for Flyover { upper, lower, .. } in flyovers {
            let [upper, lower] = [upper, lower].map(|s| equations.height(s.ribbon, s.station));
            let terms = [(upper, 0.5), (upper + 2, 0.5), (lower, -0.5), (lower + 2, -0.5)];
            equations.problem.bound(&terms, at_least(HEADROOM_M));
        }
        equations
    }

    /// Adds all that concerns one ribbon alone.
    fn shape(
        &self,
        problem: &mut LeastSquares,
        first: usize,
        stations: &[Station],
        beds: Option<&Vec<f32>>,
    ) {
        let is_flare = beds.is_none();
        let share = if is_flare { FLARE_SHARE } else { 1.0 };
        let area = self.smoothing_m * self.smoothing_m;
        let run = |index: usize| run_after(stations, index);
        for (index, station) in stations.iter().enumerate() {
            let (height, bank, ahead) = (first + index * 2, first + index * 2 + 1, run(index));
            let point = station.at.xz();
            let ground = beds.map_or(station.at.y, |beds| beds[index]);
            let heed = if station.bridge || station.tunnel { BRIDGE_GROUND_SHARE } else { share };
            problem.pull(&[(height, 1.0)], ground.into(), heed * ahead);
            let level = share * BANK_WEIGHT * area * ahead;
            problem.pull(&[(bank, 1.0)], 0.0, level);
            let water = self.terrain.water_level(point);
            let is_coastal = ground < 5.0 && !self.terrain.is_kept_dry(point);
            if (water.is_some() || is_coastal) && !station.tunnel {
                let spans = station.bridge && water.is_some();
                let freeboard = if spans { BRIDGE_FREEBOARD_M } else { FREEBOARD_M };
                problem
                    .bound(&[(height, 1.0)], at_least(f64::from(water.unwrap_or(0.0)) + freeboard));
            }
            if index + 1 == stations.len() {
                break;
            }
            let twist = BANK_EASING_M / ahead;
            problem.pull(&[(bank, twist), (bank + 2, -twist)], 0.0, level);
            for (grade, earth) in GRADE_LIMITS.into_iter().filter(|_| !is_flare) {
                let (stiffness, strength) = (4.0 * area * ahead, earth * area * ahead);
                let bound = Bound { min: -grade, max: grade, stiffness, strength };
                problem.bound(&[(height + 2, 1.0 / ahead), (height, -1.0 / ahead)], bound);
            }
            if index > 0 {
                let behind = run(index - 1);
                let (back, on) = (1.0 / behind, 1.0 / ahead);
                let bend = [(height - 2, back), (height, -back - on), (height + 2, on)];
                let stiffness = share + MENDED_STIFFNESS * self.mends.urgency(point);
                problem.pull(&bend, 0.0, stiffness * area * area * 2.0 / (behind + ahead));
            }
        }
    }
}

fn at_least(min: f64) -> Bound {
    Bound { min, max: f64::MAX, stiffness: 30.0, strength: 3000.0 }
}

/// Whether two segments that cross are close to a node that their ribbons share.
fn meets_nearby(ribbons: &[Ribbon], one: Segment, other: Segment) -> bool {
    let around = |segment: Segment| {
        let stations = ribbons[segment.ribbon].stations.iter();
        stations.take(segment.station + 5).skip(segment.station.saturating_sub(3))
    };
    around(one).any(|a| around(other).any(|b| a.at == b.at))
}
