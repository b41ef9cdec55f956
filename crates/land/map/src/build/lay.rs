//! Lays a ribbon along each chain, in plan view, and divides it into links and roads.

use glam::{Vec2, Vec3};

use super::noding::Piece;
use crate::network::Links;
use crate::{Closure, Link, Ribbon, Span, Station};

const STATION_SPACING_M: f32 = 4.0;
/// A ribbon runs on this far past its last node, so that it overlaps whatever it meets there.
const END_CAP_M: f32 = 2.5;
/// A drawn point with a sharper turn is a corner. Any other lies on a curve.
const CORNER_RAD: f32 = 55_f32.to_radians();
/// How far a curve may bow out from the drawn line, roughly.
const MAX_BOW_M: f32 = 1.5;
/// The most that a width changes from one station to the next.
const TAPER_M: f32 = 0.5;
/// Columns form up only on roads at least this wide, so a narrower stretch is a road of its own.
const NARROW_M: f32 = 4.0;
/// A road is ended at a node once it is this long and has this many points, so that its bends
/// still fit in one route.
const LONG_ROAD_M: f32 = 2000.0;
const LONG_ROAD_POINTS: usize = 64;

/// The roads in plan view.
pub(super) struct Layout {
    pub ribbons: Vec<Ribbon>,
    pub links: Links,
    /// The level at each station of each ribbon.
    pub levels: Vec<Vec<i8>>,
}

pub(super) fn lay_ribbons(chains: &[Vec<Piece>]) -> Layout {
    let mut stored = Links::default();
    let (mut ribbons, mut levels) = (Vec::new(), Vec::new());
    for chain in chains {
        divide_into_roads(chain, &mut stored);
        let (ribbon, ribbon_levels) = lay(chain, ribbons.len(), &mut stored.links);
        ribbons.push(ribbon);
        levels.push(ribbon_levels);
    }
    Layout { ribbons, links: stored, levels }
}

fn divide_into_roads(chain: &[Piece], stored: &mut Links) {
    let mut start = stored.links.len();
    let (mut length, mut points) = (0.0, 1);
    let length_of = |piece: &Piece| crate::Line::new(piece.way.points.clone()).length();
    let mut remaining: f32 = chain.iter().map(length_of).sum();
    for (index, piece) in chain.iter().enumerate() {
        length += length_of(piece);
        remaining -= length_of(piece);
        points += piece.way.points.len() - 1;
        let ends = chain.get(index + 1).is_none_or(|next| {
            let is_long = length > LONG_ROAD_M && points + next.way.points.len() > LONG_ROAD_POINTS;
            (is_long && remaining > LONG_ROAD_M / 2.0)
                || (next.way.width < NARROW_M) != (piece.way.width < NARROW_M)
        });
        if ends {
            let end = stored.links.len() + index + 1;
            stored.roads.push(start..end);
            (start, length, points) = (end, 0.0, 1);
        }
    }
}

/// One ribbon, and the level at each of its stations.
fn lay(chain: &[Piece], ribbon: usize, links: &mut Vec<Link>) -> (Ribbon, Vec<i8>) {
    let mut drawn = vec![chain[0].way.points[0]];
    drawn.extend(chain.iter().flat_map(|piece| &piece.way.points[1..]));
    let cap = |end: Vec2, inner: Vec2| end + (end - inner).normalize() * END_CAP_M;

    let mut plan = vec![(cap(drawn[0], drawn[1]), &chain[0].way), (drawn[0], &chain[0].way)];
    let mut segment = 0;
    for Piece { way, nodes } in chain {
        let mut points = vec![plan.len() - 1];
        for _ in 1..way.points.len() {
            plan.extend(curve(&drawn, segment).map(|at| (at, way)));
            points.push(plan.len() - 1);
            segment += 1;
        }
        links.push(Link {
            ribbon,
            points,
            nodes: *nodes,
            class: way.class,
            width: way.width,
            one_way: way.one_way,
            bridge: way.span == Span::Bridge,
            tunnel: way.span == Span::Tunnel,
            closure: way.is_barred.then_some(Closure::Barred),
        });
    }
    plan.push((cap(drawn[segment], drawn[segment - 1]), &chain[chain.len() - 1].way));

    let mut stations: Vec<Station> = (plan.iter())
        .map(|&(at, way)| Station {
            at: Vec3::new(at.x, 0.0, at.y),
            right: Vec2::X,
            bank: 0.0,
            width: way.width,
            bridge: way.span == Span::Bridge,
            tunnel: way.span == Span::Tunnel,
        })
        .collect();
    for index in 1..stations.len() {
        stations[index].width = stations[index].width.max(stations[index - 1].width - TAPER_M);
    }
    for index in (1..stations.len()).rev() {
        stations[index - 1].width = stations[index - 1].width.max(stations[index].width - TAPER_M);
    }
    (Ribbon::new(stations), plan.iter().map(|(_, way)| way.level).collect())
}

/// Points after `drawn[segment]` up to the next drawn point, on a curve through both.
fn curve(drawn: &[Vec2], segment: usize) -> impl Iterator<Item = Vec2> + use<> {
    let (from, to) = (drawn[segment], drawn[segment + 1]);
    let (chord, length) = ((to - from).normalize(), from.distance(to));
    // The sideways slope at an end, and the share of the segment over which it dies away.
    let bow = |neighbour: Option<Vec2>| {
        let Some(span) = neighbour.filter(|span| chord.angle_to(*span).abs() < CORNER_RAD) else {
            return (0.0, 1.0);
        };
        let tangent = chord * span.length().sqrt() + span.normalize() * length.sqrt();
        let slope = chord.perp_dot(tangent) / chord.dot(tangent);
        let reach = (MAX_BOW_M * 5.0 / slope.abs().max(1e-3)).min(span.length() * 2.0);
        (slope, (reach / length).min(1.0))
    };
    let start = bow(segment.checked_sub(1).map(|before| from - drawn[before]));
    let end = bow(drawn.get(segment + 2).map(|&after| after - to));
    let swell = move |(slope, share): (f32, f32), t: f32| {
        let rest = (1.0 - t / share).max(0.0);
        slope * length * t * rest * rest
    };
    let count = (length / STATION_SPACING_M).ceil() as u32;
    (1..=count).map(move |step| {
        let t = step as f32 / count as f32;
        let aside = swell(start, t) - swell(end, 1.0 - t);
        if step == count { to } else { from + (to - from) * t + chord.perp() * aside }
    })
}
