//! Paths and steps, with their bridges, tunnels and fords. Only people use them.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Buckets, nearest_on_segment};

/// The most path that one map holds, in all.
pub const MAX_PATH_KM: f32 = 10_000.0;
/// From a foot tunnel's floor to its roof.
pub const FOOT_TUNNEL_HEIGHT_M: f32 = 2.5;
/// A tunnel's space reaches this far below its floor.
const FOOTING_M: f32 = 0.5;
const BUCKET_M: f32 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FootwayKind {
    /// It lies on the terrain, which can be walked there however steep it is.
    Path,
    /// A deck at the heights of its points.
    Bridge,
    /// A floor at the heights of its points, wherever those are under the terrain.
    Tunnel,
    /// A path that makes the water on it shallow.
    Ford,
}

/// A line of two or more points. Only a bridge and a tunnel go by their heights.
#[derive(Clone, Debug, PartialEq)]
pub struct Footway {
    pub kind: FootwayKind,
    pub along: Vec<Vec3>,
    pub width: f32,
}

impl Footway {
    /// One for a [`crate::Blueprint`], which finds its heights.
    pub fn new(kind: FootwayKind, along: &[Vec2], width: f32) -> Self {
        Self { kind, along: along.iter().map(|at| Vec3::new(at.x, 0.0, at.y)).collect(), width }
    }

    pub fn length(&self) -> f32 {
        self.along.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
    }

    /// Its straight stretches, none of them longer than a bucket.
    pub fn stretches(&self) -> impl Iterator<Item = Stretch> {
        self.along.windows(2).flat_map(|pair| {
            let count = (pair[0].xz().distance(pair[1].xz()) / BUCKET_M).ceil().max(1.0);
            let point = move |index: u32| pair[0].lerp(pair[1], index as f32 / count);
            let (kind, width) = (self.kind, self.width);
            (0..count as u32).map(move |it| Stretch {
                kind,
                ends: [point(it), point(it + 1)],
                width,
            })
        })
    }
}

/// A straight piece of a footway, with round ends.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub kind: FootwayKind,
    pub ends: [Vec3; 2],
    pub width: f32,
}

impl Stretch {
    /// Its own height at a point that is on it.
    fn height_at(&self, point: Vec2) -> Option<f32> {
        let [from, to] = self.ends;
        let (spot, along) = nearest_on_segment(point, from.xz(), to.xz());
        (spot.distance(point) <= self.width / 2.0).then_some(from.y + (to.y - from.y) * along)
    }
}

/// A map's footways, filed by place.
#[derive(Debug)]
pub struct Footways {
    stretches: Vec<Stretch>,
    buckets: Buckets,
}

impl Footways {
    pub(crate) fn new(all: &[Footway]) -> Self {
        let stretches: Vec<_> = all.iter().flat_map(Footway::stretches).collect();
        let bounds = |&Stretch { ends: [a, b], width, .. }: &Stretch| {
            (a.xz().min(b.xz()) - width / 2.0, a.xz().max(b.xz()) + width / 2.0)
        };
        let buckets = Buckets::new(BUCKET_M, &stretches.iter().map(bounds).collect::<Vec<_>>());
        Self { stretches, buckets }
    }

    /// Those that may touch a box.
    pub fn within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = &Stretch> {
        self.buckets.within(min, max).into_iter().map(|it| &self.stretches[it as usize])
    }

    /// The height of each of one kind that passes over or under a point.
    #[inline]
    pub fn heights_at(&self, point: Vec2, kind: FootwayKind) -> impl Iterator<Item = f32> {
        self.near(point).filter(move |it| it.kind == kind).filter_map(move |it| it.height_at(point))
    }

    /// Whether one of that kind passes over or under a point.
    pub(crate) fn has(&self, point: Vec2, kind: FootwayKind) -> bool {
        self.heights_at(point, kind).next().is_some()
    }

    /// Whether a point is on any but a tunnel.
    pub(crate) fn is_on_a_path(&self, point: Vec2) -> bool {
        self.near(point).any(|it| it.kind != FootwayKind::Tunnel && it.height_at(point).is_some())
    }

    #[inline]
    fn near(&self, point: Vec2) -> impl Iterator<Item = &Stretch> {
        self.buckets.at(point).iter().map(|&it| &self.stretches[it as usize])
    }

    /// The height of the floor, if a point is inside a foot tunnel.
    pub(crate) fn floor_under(&self, point: Vec3) -> Option<f32> {
        let holds = |floor: f32| (-FOOTING_M..FOOT_TUNNEL_HEIGHT_M).contains(&(point.y - floor));
        self.heights_at(point.xz(), FootwayKind::Tunnel).find(|&floor| holds(floor))
    }

    /// What someone at a point stands on, where he would otherwise stand at the height `ground`.
    #[inline]
    pub(crate) fn footing(&self, point: Vec3, ground: f32) -> f32 {
        if self.buckets.at(point.xz()).is_empty() {
            return ground;
        }
        let decks = self.heights_at(point.xz(), FootwayKind::Bridge).filter(|&it| it <= point.y);
        let lowest = self.floor_under(point).map_or(ground, |floor| floor.min(ground));
        decks.fold(lowest, f32::max)
    }
}
