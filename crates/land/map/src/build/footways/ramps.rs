//! Adds stairs where a deck or a tunnel's floor must be left, and is off the ground.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::graph::{Graph, Node, STEP_M};
use super::heights::Site;
use crate::polyline::{densify, key};
use crate::{Footway, FootwayKind};

/// A deck or a floor that is this near the ground meets it.
const FLUSH_M: f32 = 0.1;
/// Stairs are no longer than this, however steep that makes them.
const LONGEST_M: f32 = 100.0;

/// Stairs follow each path that leads on from a node. At an end with none, they go straight on.
pub(super) fn to_the_ground(
    (graph, heights): (&Graph, &[f32]),
    kind: FootwayKind,
    footways: &[Footway],
    site: &Site,
) -> Vec<Footway> {
    let lift = |node: usize| heights[node] - site.ground(graph.nodes[node].at);
    let needs_stairs = |&node: &usize| {
        let at = graph.nodes[node].at;
        lift(node).abs() > FLUSH_M && !site.is_wet(at) && site.joins(at, kind).is_none()
    };
    let raised: BTreeMap<_, _> =
        (0..heights.len()).filter(needs_stairs).map(|it| (key(graph.nodes[it].at), it)).collect();
    let mut ways = BTreeMap::<usize, Vec<Vec<Vec2>>>::new();
    let is_path = |it: &&Footway| matches!(it.kind, FootwayKind::Path | FootwayKind::Ford);
    for Footway { along, .. } in footways.iter().filter(is_path) {
        for (index, at) in along.iter().enumerate() {
            let Some(&node) = raised.get(&key(at.xz())) else { continue };
            let both = [
                cut_to(along[index..].iter(), LONGEST_M),
                cut_to(along[..=index].iter().rev(), LONGEST_M),
            ];
            ways.entry(node).or_default().extend(both.into_iter().flatten());
        }
    }
    for &node in raised.values().filter(|&&node| graph.is_end(node)) {
        let end = &graph.nodes[node];
        let ahead = (end.at - graph.nodes[end.next[0]].at).normalize_or(Vec2::X);
        ways.entry(node).or_insert_with(|| vec![vec![end.at, end.at + ahead * LONGEST_M]]);
    }
    let flight = |node: usize, way: &[Vec2]| {
        let start = &graph.nodes[node];
        Footway { kind, along: stairs(start, heights[node], way, site), width: start.width }
    };
    ways.iter().flat_map(|(&node, ways)| ways.iter().map(move |way| flight(node, way))).collect()
}

/// From a node at some height, along a way as far as where they meet the ground.
fn stairs(start: &Node, height: f32, way: &[Vec2], site: &Site) -> Vec<Vec3> {
    let (first_lift, half) = (height - site.ground(start.at), site.map.size() / 2.0);
    let (sign, most) = (first_lift.signum(), first_lift.abs().max(LONGEST_M * start.steepest()));
    let (mut points, mut walked) = (vec![Vec3::new(start.at.x, height, start.at.y)], 0.0);
    for step in densify(way, |_| STEP_M).windows(2) {
        walked += step[0].distance(step[1]);
        let at = step[1].clamp(-half, half);
        let lift = sign * (height - site.ground(at)) - walked * start.steepest();
        let lift = lift.min(most * (1.0 - walked / LONGEST_M)).max(0.0);
        points.push(Vec3::new(at.x, site.ground(at) + sign * lift, at.y));
        if lift == 0.0 {
            break;
        }
    }
    points
}

/// The start of a line, carried straight on if it is shorter than `length`. `None` for a single point.
fn cut_to<'a>(points: impl Iterator<Item = &'a Vec3>, length: f32) -> Option<Vec<Vec2>> {
    let mut points = points.map(|at| at.xz());
    let (mut way, mut left, mut heading) = (vec![points.next()?], length, None);
    for at in points {
        let span = at - way[way.len() - 1];
        heading = span.try_normalize().or(heading);
        if span.length() >= left {
            break;
        }
        left -= span.length();
        way.push(at);
    }
    way.push(way[way.len() - 1] + heading? * left);
    Some(way)
}
