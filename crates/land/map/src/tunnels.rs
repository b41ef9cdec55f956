//! The space that tunnels take out of the ground, and their walls.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};

use crate::pavement::Pavement;
use crate::ribbon::{SKIRT_M, Segment};
use crate::{Buckets, CELL_M, Ribbon, Station, Terrain, nearest_on_segment};

/// From a tunnel's pavement to its roof.
pub const TUNNEL_HEIGHT_M: f32 = 5.0;
/// A tunnel's space, and its walls, reach this far below its pavement.
const FOOTING_M: f32 = 1.0;
/// Where another road joins, a wall is left out in pieces this long.
const WALL_PIECE_M: f32 = 0.5;
/// A road joins if it is no farther than this above or below the foot of the wall.
const SAME_LEVEL_M: f32 = 2.0;
/// A wall keeps this far from other pavement, which is a little less than from its own.
const WALL_ROOM_M: f32 = 0.75;
/// The wall at a tunnel's dead end stands this far past its pavement.
const END_GAP_M: f32 = 0.2;
const BUCKET_M: f32 = 16.0;
/// More than rounding can add to a segment's space.
const MARGIN_M: f32 = 0.05;

/// It follows from the ribbons and the terrain, and is not stored.
#[derive(Debug)]
pub struct Tunnels {
    segments: Vec<[Station; 2]>,
    /// A box round each segment's space. Most points near a tunnel are over it, which this tells at once.
    boxes: Vec<(Vec3A, Vec3A)>,
    buckets: Buckets,
    panels: Vec<[Vec3; 4]>,
    mouths: BTreeSet<[i32; 2]>,
}

impl Tunnels {
    pub(crate) fn new(ribbons: &[Ribbon], terrain: &Terrain, pavement: &Pavement) -> Self {
        let mut bored = Segment::all(ribbons);
        bored.retain(|segment| segment.is_tunnel(ribbons));
        let bounds: Vec<_> = bored.iter().map(|segment| segment.bounds(ribbons)).collect();
        let segments: Vec<_> = bored.iter().map(|segment| segment.ends(ribbons)).collect();
        let mut panels: Vec<_> = segments.iter().flat_map(|it| lining(it, pavement)).collect();
        panels.extend(ribbons.iter().flat_map(|ribbon| end_walls(ribbon, pavement)));
        let mouths = segments.iter().flat_map(|ends| cells_within(ends, terrain)).collect();
        let boxes =
            segments.iter().zip(&bounds).map(|(ends, &plan)| box_round(ends, plan)).collect();
        Self { segments, boxes, buckets: Buckets::new(BUCKET_M, &bounds), panels, mouths }
    }

    /// The height of the floor, if a point is inside a tunnel.
    #[inline]
    pub fn floor_under(&self, point: Vec3) -> Option<f32> {
        if self.segments.is_empty() {
            return None;
        }
        let may_hold = |index: &&u32| {
            let (min, max) = self.boxes[**index as usize];
            (min.cmple(point.into()) & max.cmpge(point.into())).all()
        };
        self.buckets.at(point.xz()).iter().filter(may_hold).find_map(|&index| {
            let [from, to] = &self.segments[index as usize];
            let (spot, along) = nearest_on_segment(point.xz(), from.at.xz(), to.at.xz());
            let floor = from.at.y + (to.at.y - from.at.y) * along;
            (spot.distance(point.xz()) <= half_width(from).max(half_width(to))
                && (-FOOTING_M..TUNNEL_HEIGHT_M).contains(&(point.y - floor)))
            .then_some(floor)
        })
    }

    /// The corners of each piece of wall and roof.
    pub fn panels(&self) -> &[[Vec3; 4]] {
        &self.panels
    }

    /// The terrain's cells that would block a tunnel, by their north-west vertices. They are not solid.
    pub fn mouths(&self) -> impl Iterator<Item = IVec2> {
        self.mouths.iter().copied().map(IVec2::from)
    }

    pub(crate) fn is_mouth(&self, cell: IVec2) -> bool {
        self.mouths.contains(&cell.to_array())
    }
}

fn box_round([from, to]: &[Station; 2], (min, max): (Vec2, Vec2)) -> (Vec3A, Vec3A) {
    let (low, high) =
        (from.at.y.min(to.at.y) - FOOTING_M, from.at.y.max(to.at.y) + TUNNEL_HEIGHT_M);
    (Vec3A::new(min.x, low, min.y) - MARGIN_M, Vec3A::new(max.x, high, max.y) + MARGIN_M)
}

fn half_width(station: &Station) -> f32 {
    station.half_span() + SKIRT_M
}

fn edges(station: &Station) -> [Vec3; 2] {
    [-1.0, 1.0].map(|side| station.across(side * half_width(station)))
}

fn lining([from, to]: &[Station; 2], pavement: &Pavement) -> Vec<[Vec3; 4]> {
    let ([a, b], [d, c]) = (edges(from), edges(to));
    let roof = [a, b, c, d].map(|corner| corner + Vec3::Y * TUNNEL_HEIGHT_M);
    let across = [-1.0, 1.0].map(|side| (b - a).normalize_or_zero() * side);
    [vec![roof], wall(a, d, &across, pavement), wall(b, c, &across, pavement)].concat()
}

fn end_walls(Ribbon { stations }: &Ribbon, pavement: &Pavement) -> Vec<[Vec3; 4]> {
    let last = stations.len() - 1;
    let ends = [(0, 1), (last, last - 1)].map(|(end, inner)| (stations[end], stations[inner]));
    let close = |(end, inner): (Station, Station)| {
        let outward = (end.at - inner.at).normalize_or_zero();
        let [left, right] = edges(&end).map(|corner| corner + outward * END_GAP_M);
        wall(left, right, &[outward], pavement)
    };
    ends.into_iter().filter(|(end, inner)| end.tunnel && inner.tunnel).flat_map(close).collect()
}

/// A wall along a line, but for where it would stand on a road, or next to one that lies off its
/// ends or to one of `sides`.
fn wall(from: Vec3, to: Vec3, sides: &[Vec3], pavement: &Pavement) -> Vec<[Vec3; 4]> {
    let count = (from.distance(to) / WALL_PIECE_M).ceil().max(1.0);
    let point = |piece: f32| from.lerp(to, piece / count);
    let along = (to - from).normalize_or_zero();
    let looks = [&[Vec3::ZERO, along, -along], sides].concat();
    let stands = |piece: u32| {
        let foot = point(piece as f32 + 0.5);
        !looks.iter().any(|&look| pavement.lies_within(foot + look * WALL_ROOM_M, SAME_LEVEL_M))
    };
    let pieces: Vec<u32> = (0..count as u32).filter(|&piece| stands(piece)).collect();
    let panel = |run: &[u32]| {
        let [a, b] = [run[0], run[run.len() - 1] + 1].map(|piece| point(piece as f32));
        let (down, up) = (Vec3::Y * FOOTING_M, Vec3::Y * TUNNEL_HEIGHT_M);
        [a - down, b - down, b + up, a + up]
    };
    pieces.chunk_by(|a, b| a + 1 == *b).map(panel).collect()
}

/// The cells whose ground passes between a segment's floor and its roof.
fn cells_within([from, to]: &[Station; 2], terrain: &Terrain) -> Vec<[i32; 2]> {
    let ([a, b], [d, c]) = (edges(from), edges(to));
    let steps = (Vec2::new(a.distance(b), a.distance(d)) / (CELL_M / 8.0)).ceil().max(Vec2::ONE);
    let shares = |count: f32| (0..=count as u32).map(move |step| step as f32 / count);
    shares(steps.y)
        .flat_map(|along| {
            shares(steps.x).map(move |it| a.lerp(d, along).lerp(b.lerp(c, along), it))
        })
        .filter(|floor| (0.0..TUNNEL_HEIGHT_M).contains(&(terrain.height(floor.xz()) - floor.y)))
        .map(|floor| terrain.cell(floor.xz()).0.to_array())
        .collect()
}
