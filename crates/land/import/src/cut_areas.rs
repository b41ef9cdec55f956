//! Closes a lake, wood or field of which an export holds only part of the outline.
//!
//! A chain that runs across the map divides it in two, but does not say which side is inside. Whole
//! rings say so, or else the roads and houses, which are on the dry side of a shore.

use geo::coordinate_position::{CoordPos, coord_pos_relative_to_ring};
use geo::{BooleanOps, Contains, Coord, Intersects, LineString, Polygon, Rect};
use glam::{DVec2, Vec2};

use crate::coords::coord;

/// A chain that ends this near the edge is taken to go on to it.
const EDGE_SLACK_M: f64 = 100.0;
/// How many roads' and houses' points are needed to tell the sides apart, and the most that are asked.
const WITNESSES: (usize, usize) = (5, 1000);
/// The share of them that may be inside: where they alone decide, and where a whole ring does.
const STRAYS: (f64, f64) = (0.1, 0.5);
const RINGS_ASKED: usize = 20;

pub(crate) struct Ring {
    pub line: LineString,
    pub is_hole: bool,
}

#[derive(Default)]
pub(crate) struct CutArea {
    pub rings: Vec<Ring>,
    pub chains: Vec<LineString>,
}

impl CutArea {
    /// Whether nothing that the map shows depends on what is missing.
    pub fn is_whole_on(&self, map: Rect) -> bool {
        let is_stray = |ring: &Ring| map.intersects(&ring.line) && self.is_stray(ring);
        !self.chains.iter().any(|chain| map.intersects(chain)) && !self.rings.iter().any(is_stray)
    }

    /// The rings that stand without the chains.
    pub fn closed_parts(&self) -> Vec<LineString> {
        self.rings
            .iter()
            .filter(|ring| !self.is_stray(ring))
            .map(|ring| ring.line.clone())
            .collect()
    }

    /// A hole in no whole ring. It may touch the ring, so several of its points are tried.
    fn is_stray(&self, ring: &Ring) -> bool {
        let points = || ring.line.coords().step_by(ring.line.0.len().div_ceil(4));
        let holds = |outer: &Ring| {
            points().any(|&at| coord_pos_relative_to_ring(at, &outer.line) != CoordPos::Outside)
        };
        ring.is_hole && !self.rings.iter().filter(|it| !it.is_hole).any(holds)
    }

    /// Its rings within a frame. `None` if a chain stops short inside that, or the side is not known.
    pub fn close(&self, frame: Rect, outside: &[Vec2]) -> Option<Vec<LineString>> {
        let crossing = self.chains.iter().filter(|chain| frame.intersects(*chain));
        let mut all: Vec<LineString> = self.rings.iter().map(|ring| ring.line.clone()).collect();
        all.extend(crossing.map(|chain| close_outside(chain, frame)).collect::<Option<Vec<_>>>()?);
        let is_inside = |at: Coord, but: usize| {
            let others = all.iter().enumerate().filter(|(index, _)| *index != but);
            others.filter(|it| coord_pos_relative_to_ring(at, it.1) == CoordPos::Inside).count() % 2
                == 1
        };
        // What lies round a hole is inside, and what lies round any other ring is not.
        let vote = |(index, ring): (usize, &Ring)| {
            let at = ring.line.coords().find(|&at| frame.contains(at))?;
            Some(if is_inside(*at, index) == ring.is_hole { -1 } else { 1 })
        };
        let votes: i32 = self.rings.iter().enumerate().filter_map(vote).take(RINGS_ASKED).sum();
        let witnesses: Vec<Coord> =
            outside.iter().copied().map(coord).filter(|at| frame.contains(at)).collect();
        let asked = || witnesses.iter().step_by(witnesses.len().div_ceil(WITNESSES.1).max(1));
        let inside = asked().filter(|&&at| is_inside(at, usize::MAX)).count() as f64;
        let share = (witnesses.len() >= WITNESSES.0).then(|| inside / asked().count() as f64);
        let is_flipped = if votes != 0 { votes > 0 } else { share? > 0.5 };
        let strays = share.map_or(0.0, |share| if is_flipped { 1.0 - share } else { share });
        (strays <= if votes == 0 { STRAYS.0 } else { STRAYS.1 }).then_some(())?;

        let first = all.pop()?;
        let (area, frame) = (Polygon::new(first, all), frame.to_polygon());
        let parts = if is_flipped { frame.difference(&area) } else { frame.intersection(&area) };
        let rings = parts.into_iter().map(Polygon::into_inner);
        Some(rings.flat_map(|(outer, holes)| holes.into_iter().chain([outer])).collect())
    }
}

/// Closes a chain by a way that stays outside the frame, which is all that matters within it.
fn close_outside(chain: &LineString, frame: Rect) -> Option<LineString> {
    const STEPS: u8 = 8;
    let vector = |at: Coord| DVec2::new(at.x, at.y);
    let (middle, half) = (vector(frame.center()), vector(frame.max() - frame.min()) / 2.0);
    let [first, last] = [chain.0.first()?, chain.0.last()?].map(|&end| vector(end) - middle);
    let is_out = |end: DVec2| end.abs().cmpge((half - EDGE_SLACK_M).max(half * 0.8)).any();
    (is_out(first) && is_out(last)).then_some(())?;
    let radius = 2.0 * half.length().max(first.length()).max(last.length());
    let (from, turn) = (last.normalize() * radius, last.angle_to(first) / f64::from(STEPS));
    let arc =
        (0..=STEPS).map(|step| middle + DVec2::from_angle(turn * f64::from(step)).rotate(from));
    let mut ring: LineString =
        chain.coords().copied().chain(arc.map(|at| at.to_array().into())).collect();
    ring.close();
    Some(ring)
}
