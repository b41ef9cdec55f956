//! Paves the line that a truck takes through each tight bend and each turn at a junction.

use glam::{Vec3, Vec3Swizzles};

use crate::network::Links;
use crate::{Direction, Line, Network, Ribbon, Station, Travel, curvature, ease};

/// How much road on each side of a junction a turn is eased over.
const ARM_M: f32 = 50.0;
const GENTLE_TURN_RAD: f32 = 20_f32.to_radians();
/// In a bend tighter than this a truck sweeps more than its lane.
const FLARED_RADIUS_M: f32 = 16.0;
const FLARED_OFFSET_M: f32 = 0.5;
/// Enough for a truck's front wheels while its rear ones are on the line or in the right lane.
const FLARE_WIDTH_M: f32 = 6.0;
/// Eased points of run-in at each end of a flare, over which it narrows to the road's width.
const RUN_IN_POINTS: usize = 2;

/// The way from one ribbon into another at a junction.
pub(super) struct Turn {
    pub travels: [Travel; 2],
    angle: f32,
    /// From well before the junction to well after it.
    pub stations: Vec<Station>,
    /// The junction's own station.
    pub node: usize,
}

pub(super) fn flare_corners(ribbons: &[Ribbon], links: &Links) -> Vec<Ribbon> {
    let network = Network::new(links, ribbons);
    let in_bends = ribbons.iter().flat_map(|ribbon| flares_along(&ribbon.stations, None));
    let sharp = turns(&network, ribbons).filter(|turn| turn.angle > GENTLE_TURN_RAD);
    in_bends.chain(sharp.flat_map(|turn| flares_along(&turn.stations, Some(turn.node)))).collect()
}

/// Each turn between open links, in one of its two directions.
pub(super) fn turns(network: &Network, ribbons: &[Ribbon]) -> impl Iterator<Item = Turn> {
    let travels = (network.open_links())
        .flat_map(|link| Direction::BOTH.map(|direction| Travel { link, direction }));
    let pairs = travels.flat_map(|into| network.turns_after(into).map(move |out| (into, out)));
    pairs.filter_map(move |(into, (out, angle))| {
        let [a, b] = [into, out].map(|travel| &network.links()[travel.link]);
        let is_one_ribbon = a.ribbon == b.ribbon
            && into.direction == out.direction
            && into.link.abs_diff(out.link) == 1;
        (into.reversed() < out && !is_one_ribbon).then(|| {
            let mut stations = arm(network, ribbons, into.reversed());
            stations.reverse();
            let node = stations.len() - 1;
            stations.extend(&arm(network, ribbons, out)[1..]);
            Turn { travels: [into, out], angle, stations, node }
        })
    })
}

/// The stations from the start of a travel for about `ARM_M`, going straight on at junctions.
fn arm(network: &Network, ribbons: &[Ribbon], first: Travel) -> Vec<Station> {
    let mut arm: Vec<Station> = Vec::new();
    let mut length = 0.0;
    let mut next = Some(first);
    while let Some(travel) = next {
        let mut stations = network.links()[travel.link].stations(ribbons).to_vec();
        if travel.direction == Direction::Backward {
            stations.reverse();
        }
        for station in stations.into_iter().skip(usize::from(!arm.is_empty())) {
            length += arm.last().map_or(0.0, |last| last.at.xz().distance(station.at.xz()));
            arm.push(station);
            if length >= ARM_M {
                return arm;
            }
        }
        next = network.straight_on(travel).map(|(travel, _)| travel);
    }
    arm
}

/// The flares that a line of stations needs; with `only_at`, just the one at that station.
fn flares_along(stations: &[Station], only_at: Option<usize>) -> Vec<Ribbon> {
    let line = Line::new(stations.iter().map(|station| station.at.xz()).collect());
    let eased = ease(&line);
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
    if let Some(node) = only_at.map(|station| line.distances()[station]) {
        runs.retain(|run| (eased.sources[run.0]..=eased.sources[run.1]).contains(&node));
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
