//! The first part of a guess at a man who was seen in a vehicle.

use std::ops::Range;

use glam::Vec2;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::traveller::Traveller;
use crate::Draws;
use crate::country::{Graph, Node};

/// His speed, as a share of a unit's.
const DRIVING_PACES: Range<f32> = 0.7..1.4;
const CROSS_COUNTRY_SPEED: f32 = 7.0;
/// Further than this from a road, a vehicle is not on it.
const ROADSIDE_M: f32 = 100.0;

/// Says whether he has driven as near to the objective as a road goes. `None` if he has kept off the roads.
pub(super) fn drive(
    traveller: &mut Traveller,
    (onward, objective): (Vec2, Option<usize>),
    draws: &mut Draws,
) -> Option<bool> {
    let country = traveller.country;
    let (graph, at) = (&country.roads.graph, traveller.at());
    let Some(start) =
        country.nearest_road(at).filter(|&it| graph.point(it).distance(at) <= ROADSIDE_M)
    else {
        let walk = std::mem::replace(&mut traveller.speed, CROSS_COUNTRY_SPEED);
        let (heading, metres) = (
            Vec2::from_angle(draws.random_range(-0.5..0.5)).rotate(onward),
            draws.random_range(100.0..2000.0),
        );
        traveller.walk_on(heading, metres);
        traveller.speed = walk;
        return None;
    };
    let pace = draws.random_range(DRIVING_PACES);
    let by_road = objective
        .and_then(|it| country.approaches[it].by_road.as_ref())
        .filter(|_| draws.random_bool(0.75));
    let junctions = draws.random_range(if by_road.is_some() { 0..12 } else { 3..80 });
    let mut way = roam(graph, draws, start, onward, junctions);
    let goes_all_the_way = by_road.is_some() && draws.random_bool(0.8);
    if let Some(by_road) = by_road {
        way.extend(by_road.way_back(way[way.len() - 1]).skip(1));
        way.truncate(if goes_all_the_way { way.len() } else { draws.random_range(1..=way.len()) });
    }
    traveller.drive(graph, &way, pace);
    Some(goes_all_the_way)
}

/// So many nodes along the roads, mostly straight on and never back.
fn roam(
    graph: &Graph,
    draws: &mut Draws,
    start: Node,
    mut heading: Vec2,
    count: usize,
) -> Vec<Node> {
    let mut way = vec![start];
    for _ in 0..count {
        let here = way[way.len() - 1];
        let towards = |next: Node| (graph.point(next) - graph.point(here)).normalize_or(heading);
        let odds = |&(next, _): &(Node, f32)| {
            if way.contains(&next) { 0.0 } else { 1.05 + towards(next).dot(heading) }
        };
        let Ok(&(next, _)) = graph.edges(here).choose_weighted(draws, odds) else { break };
        heading = towards(next);
        way.push(next);
    }
    way
}
