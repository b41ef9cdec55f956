//! Lists the ways that a route can take through junctions.

use glam::Vec3Swizzles;

use crate::routing::is_too_tight;
use crate::{Direction, Network, Ribbon, Station, TURN_RADIUS_M, Travel};

/// How much road on each side of a junction a turn is eased over.
const ARM_M: f32 = 50.0;
/// A truck takes two turns on one line, which is neither's own, if they are nearer together than
/// the first of these plus the arcs that it needs for them. The second is the most that can be.
const DOUBLE_TURN_M: (f32, f32) = (10.0, 45.0);
/// Bounds the work in a knot of very short links.
const MOST_LINKS_BETWEEN: usize = 4;

/// The way from one ribbon into another at a junction, or at several that are close together.
pub(super) struct Turn {
    /// The links before and after its sharpest junction, and the angle there.
    pub travels: [Travel; 2],
    pub angle: f32,
    /// From well before the first junction to well after the last.
    pub stations: Vec<Station>,
    /// The stations of those two junctions.
    pub nodes: [usize; 2],
}

impl Turn {
    fn along(network: &Network, ribbons: &[Ribbon], route: &[Travel]) -> Self {
        let last = route.len() - 1;
        let mut stations = arm(network, ribbons, route[0].reversed());
        stations.reverse();
        let first_node = stations.len() - 1;
        for &travel in &route[1..last] {
            stations.extend(&stations_of(network, ribbons, travel)[1..]);
        }
        let nodes = [first_node, stations.len() - 1];
        stations.extend(&arm(network, ribbons, route[last])[1..]);
        let turn = |it: usize| (network.turn_between(route[it], route[it + 1]).abs(), it);
        let (angle, it) = (1..last).map(turn).fold(turn(0), |a, b| if b.0 > a.0 { b } else { a });
        Self { travels: [route[it], route[it + 1]], angle, stations, nodes }
    }
}

/// Each turn between open links, in one of its two directions.
pub(super) fn single(network: &Network, ribbons: &[Ribbon]) -> impl Iterator<Item = Turn> {
    let is_turn = |&[into, out]: &[Travel; 2]| {
        let [a, b] = [into, out].map(|travel| &network.links()[travel.link]);
        let is_one_ribbon = a.ribbon == b.ribbon
            && into.direction == out.direction
            && into.link.abs_diff(out.link) == 1;
        into.reversed() < out && !is_one_ribbon
    };
    pairs(network).filter(is_turn).map(|pair| Turn::along(network, ribbons, &pair))
}

/// Each way that turns off at one junction and again just after, in one of its two directions.
/// Those that routes avoid as too tight are left out.
pub(super) fn double(network: &Network, ribbons: &[Ribbon]) -> impl Iterator<Item = Turn> {
    let turns_off = |into, out| network.straight_on(into).is_some_and(|(on, _)| on != out);
    let firsts = pairs(network).filter(|&[into, out]| turns_off(out.reversed(), into.reversed()));
    let (mut waiting, mut routes): (Vec<Vec<Travel>>, _) =
        (firsts.map(Vec::from).collect(), vec![]);
    while let Some(route) = waiting.pop() {
        let (last, between) = (route[route.len() - 1], &route[1..]);
        let length: f32 = between.iter().map(|it| network.line(it.link).length()).sum();
        if length > DOUBLE_TURN_M.1 || between.len() > MOST_LINKS_BETWEEN {
            continue;
        }
        for (next, _) in network.turns_after(last) {
            let longer = [&route[..], &[next]].concat();
            if (0..route.len()).any(|from| is_too_tight(network, longer[from..].iter().copied())) {
                continue;
            }
            let angles =
                [(route[0], route[1]), (last, next)].map(|(a, b)| network.turn_between(a, b).abs());
            let is_close = length < DOUBLE_TURN_M.0 + TURN_RADIUS_M * (angles[0] + angles[1]);
            if is_close && turns_off(last, next) && route[0].reversed() < next {
                routes.push(longer.clone());
            }
            waiting.push(longer);
        }
    }
    routes.into_iter().map(|route| Turn::along(network, ribbons, &route))
}

fn pairs(network: &Network) -> impl Iterator<Item = [Travel; 2]> {
    let travels = (network.open_links())
        .flat_map(|link| Direction::BOTH.map(|direction| Travel { link, direction }));
    travels.flat_map(|into| network.turns_after(into).map(move |(out, _)| [into, out]))
}

fn stations_of(network: &Network, ribbons: &[Ribbon], travel: Travel) -> Vec<Station> {
    let mut stations = network.links()[travel.link].stations(ribbons).to_vec();
    if travel.direction == Direction::Backward {
        stations.reverse();
    }
    stations
}

/// The stations from the start of a travel for about `ARM_M`, going straight on at junctions.
fn arm(network: &Network, ribbons: &[Ribbon], first: Travel) -> Vec<Station> {
    let mut arm: Vec<Station> = Vec::new();
    let mut length = 0.0;
    let mut next = Some(first);
    while let Some(travel) = next {
        let stations = stations_of(network, ribbons, travel);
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
