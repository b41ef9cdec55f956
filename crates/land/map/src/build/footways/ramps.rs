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
            let length = run(&graph.nodes[node], lift(node));
            let both = [
                cut_to(along[index..].iter(), length),
                cut_to(along[..=index].iter().rev(), length),
            ];
            ways.entry(node).or_default().extend(both.into_iter().flatten());
        }
    }
    for &node in raised.values().filter(|&&node| graph.is_end(node)) {
        let end = &graph.nodes[node];
        let ahead = (end.at - graph.nodes[end.next[0]].at).normalize_or(Vec2::X);
        ways.entry(node)
            .or_insert_with(|| vec![vec![end.at, end.at + ahead * run(end, lift(node))]]);
    }
    let stairs = |node: usize, way: &[Vec2]| {
        let (length, half) = (run(&graph.nodes[node], lift(node)), site.map.size() / 2.0);
        let (mut walked, mut last) = (0.0, way[0]);
        let point = |at: Vec2| {
            walked += std::mem::replace(&mut last, at).distance(at);
            let at = at.clamp(-half, half);
            Vec3::new(at.x, site.ground(at) + lift(node) * (1.0 - walked / length).max(0.0), at.y)
        };
        let along = densify(way, |_| STEP_M).into_iter().map(point).collect();
        Footway { kind, along, width: graph.nodes[node].width }
    };
    ways.iter().flat_map(|(&node, ways)| ways.iter().map(move |way| stairs(node, way))).collect()
}

fn run(node: &Node, lift: f32) -> f32 {
    (lift.abs() / node.steepest()).clamp(STEP_M, LONGEST_M)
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
