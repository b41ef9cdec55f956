//! Moves barriers that run beside a road off it, and cuts those that cross it.

use glam::{Vec2, Vec3Swizzles};

use super::gaps::within_disc;
use crate::build::BuildReport;
use crate::build::road_room::{Room, Rooms};
use crate::polyline::densify;
use crate::{Barrier, Terrain};

/// How far the thickest barrier reaches from its line. All keep this far off, so that those that meet still do.
const BULK_M: f32 = 0.6;
/// A point is moved this much farther than it must be, so that the line to the next is clear too.
const SPARE_M: f32 = 0.2;
const STEP_M: f32 = 1.0;
/// In the corner of a junction, each road in turn pushes a point into the other.
const PUSHES: usize = 6;

pub(super) struct Roadside<'a> {
    pub terrain: &'a Terrain,
    pub rooms: &'a Rooms,
}

/// Where a barrier was cut off at the side of a road.
pub(super) struct Post {
    pub at: Vec2,
    /// One like it, with no points.
    pub of: Barrier,
}

impl Roadside<'_> {
    pub fn clear(&self, barriers: &mut Vec<Barrier>, report: &mut BuildReport) -> Vec<Post> {
        let mut posts = Vec::new();
        for mut barrier in std::mem::take(barriers) {
            let (drawn, height) = (self.in_short_steps(&barrier.along), barrier.height);
            let moved: Vec<_> = drawn.iter().map(|&at| self.push_aside(at, height)).collect();
            barrier.along = self.in_short_steps(&moved);
            let parts = barrier.without(|[from, to]| {
                let rooms = self.in_the_way(from.midpoint(to), height);
                rooms.map(|it| within_disc([from, to], it.1, it.0.radius + BULK_M)).collect()
            });
            let ends = parts.iter().flat_map(|it| [it.along[0], it.along[it.along.len() - 1]]);
            let cuts: Vec<_> =
                ends.filter(|&at| at != moved[0] && at != moved[moved.len() - 1]).collect();
            match cuts.first() {
                Some(&at) => report.barriers_opened.push(at),
                None if parts.is_empty() => report.barriers_opened.push(drawn[0]),
                None => {
                    let first = drawn.iter().zip(&moved).find(|(drawn, moved)| drawn != moved);
                    report.barriers_moved.extend(first.map(|it| it.1));
                }
            }
            let post = |at| Post { at, of: Barrier { along: Vec::new(), ..barrier } };
            posts.extend(cuts.into_iter().map(post));
            barriers.extend(parts);
        }
        posts
    }

    /// The nearest place beside the roads for a point of a barrier of some height.
    pub fn push_aside(&self, mut at: Vec2, height: f32) -> Vec2 {
        for _ in 0..PUSHES {
            let wanted = |room: &Room| room.radius + BULK_M + SPARE_M;
            let depth = |it: &(&Room, Vec2)| wanted(it.0) - it.1.distance(at);
            let deepest = self.in_the_way(at, height).max_by(|a, b| depth(a).total_cmp(&depth(b)));
            let Some((room, spot)) = deepest.filter(|it| depth(it) > 0.01) else { break };
            let [from, to] = room.line();
            let right = (to - from).perp().normalize_or(Vec2::X);
            // On the centre line, only rounding would say which way is out.
            let out = if at.distance(spot) < 0.01 { right } else { (at - spot).normalize() };
            at = spot + out * wanted(room);
        }
        let half = self.terrain.size() / 2.0;
        at.clamp(-half, half)
    }

    /// The roads near a point that a barrier there would be level with, each with its nearest spot.
    pub fn in_the_way(&self, at: Vec2, height: f32) -> impl Iterator<Item = (&Room, Vec2)> {
        let ground = self.terrain.height(at);
        self.rooms.near([at; 2], BULK_M + STEP_M).filter_map(move |room| {
            let spot = room.nearest(at);
            room.is_level_with(spot.y, ground, height).then_some((room, spot.xz()))
        })
    }

    fn in_short_steps(&self, line: &[Vec2]) -> Vec<Vec2> {
        let is_near = |ends| self.rooms.near(ends, BULK_M + SPARE_M).next().is_some();
        densify(line, |ends| if is_near(ends) { STEP_M } else { f32::MAX.sqrt() })
    }
}
