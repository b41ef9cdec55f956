//! Finds the pavement under a point.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::ribbon::Segment;
use crate::{Buckets, Ribbon, Terrain};

const BUCKET_M: f32 = 8.0;
/// Lets a point on the seam between two triangles count as inside them.
const SEAM: f32 = 1e-3;
const MIN_AREA_M2: f32 = 0.01;

/// The corners of every ribbon segment, filed by place.
#[derive(Debug)]
pub(crate) struct Pavement {
    segments: Vec<[Vec3; 8]>,
    outlines: Vec<Outline>,
    buckets: Buckets,
    /// Two for each segment, in the order that a wheel rolls over them. `None` where other
    /// pavement, or the ground under a bridge or over a tunnel, might be what lies below a point.
    facets: Vec<Option<Facet>>,
}

/// Something to stand on.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub height: f32,
    pub normal: Vec3,
    pub paved: bool,
}

/// Where a wheel last found pavement, and so where it looks first. Any value is harmless.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Foothold(u32);

/// A triangle of pavement, ready for quick questions.
#[derive(Clone, Copy, Debug)]
struct Facet {
    corner: Vec3,
    /// How the weights of the other two corners change across the map, and how much higher those are.
    weights: [Vec2; 2],
    rises: Vec2,
    normal: Vec3,
}

/// A rectangle round a segment, with a side in each lane: its outward normal, and how far out it is.
#[derive(Debug)]
struct Outline([f32x4; 3]);

impl Outline {
    /// More than seams and rounding can add.
    const MARGIN: (f32, f32) = (0.05, 0.01);

    fn of(corners: &[Vec3; 8]) -> Self {
        let across = (corners[2] + corners[6] - corners[1] - corners[5]).xz().normalize_or(Vec2::X);
        let normals = [across, -across, across.perp(), -across.perp()];
        let [x, z] = [0, 1].map(|axis| f32x4::from_array(normals.map(|it| it[axis])));
        let reaches = corners.iter().map(|corner| x * corner.x + z * corner.z);
        let (min, max) = bounds(corners);
        let margin = Self::MARGIN.0 + Self::MARGIN.1 * min.distance(max);
        Self([x, z, reaches.fold(f32x4::splat(f32::MIN), f32x4::fast_max) + margin])
    }

    #[inline]
    fn holds(&self, point: Vec2) -> bool {
        let [x, z, reach] = self.0;
        (x * point.x + z * point.y).simd_le(reach).all()
    }
}

impl Facet {
    fn new([a, b, c]: [Vec3; 3]) -> Option<Self> {
        let (to_b, to_c) = (b - a, c - a);
        let area = to_b.xz().perp_dot(to_c.xz());
        (area.abs() > MIN_AREA_M2).then(|| Self {
            corner: a,
            weights: [-to_c.xz().perp() / area, to_b.xz().perp() / area],
            rises: Vec2::new(to_b.y, to_c.y),
            normal: upward_normal([a, b, c]),
        })
    }

    #[inline]
    fn below(&self, point: Vec3) -> Option<Surface> {
        let offset = (point - self.corner).xz();
        let weights = Vec2::new(self.weights[0].dot(offset), self.weights[1].dot(offset));
        let height = self.corner.y + weights.dot(self.rises);
        (is_inside(weights, 1.0) & (height <= point.y)).then_some(Surface {
            height,
            normal: self.normal,
            paved: true,
        })
    }
}

impl Pavement {
    pub fn new(ribbons: &[Ribbon], terrain: &Terrain) -> Self {
        let pieces = Segment::all(ribbons);
        let segments: Vec<[Vec3; 8]> = pieces
            .par_iter()
            .map(|segment| {
                let sections = segment.ends(ribbons).map(|station| station.section(terrain));
                std::array::from_fn(|corner| sections[corner / 4][corner % 4])
            })
            .collect();
        let bounds: Vec<_> = segments.iter().map(|corners| bounds(corners)).collect();
        let buckets = Buckets::new(BUCKET_M, &bounds);
        let facets = pieces.par_iter().zip(&segments).zip(&bounds).flat_map_iter(
            |((piece, corners), &(min, max))| {
                let overlaps = |&other: &u32| {
                    let (other_min, other_max) = bounds[other as usize];
                    other_min.cmple(max).all() && min.cmple(other_max).all()
                };
                let near = buckets.lists_within(min, max).flatten().copied().filter(overlaps);
                let is_alone = is_one_run(near.collect(), &pieces)
                    && piece.ends(ribbons).iter().all(|station| !station.bridge && !station.tunnel);
                [0, 1].map(|half| {
                    Facet::new(Ribbon::TRIANGLES[half].map(|at| corners[at])).filter(|_| is_alone)
                })
            },
        );
        let outlines = segments.par_iter().map(Outline::of).collect();
        Self { facets: facets.collect(), outlines, buckets, segments }
    }

    pub fn segments(&self) -> &[[Vec3; 8]] {
        &self.segments
    }

    pub fn within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = &[Vec3; 8]> {
        self.buckets.lists_within(min, max).flatten().map(|&it| &self.segments[it as usize])
    }

    /// Where this is false, there is no pavement above or below a point.
    #[inline]
    pub fn is_near(&self, point: Vec2) -> bool {
        !self.buckets.at(point).is_empty()
    }

    /// Pavement at or next to a foothold, which moves to it.
    #[inline]
    pub fn beside(&self, point: Vec3, foothold: &mut Foothold) -> Option<Surface> {
        [0, 1, -1, 2, -2].into_iter().find_map(|step| {
            let facet = foothold.0.wrapping_add_signed(step);
            let surface = self.facets.get(facet as usize)?.as_ref()?.below(point)?;
            foothold.0 = facet;
            Some(surface)
        })
    }

    /// Whether there is pavement within `reach` above or below a point, even if a skirt covers it.
    pub fn lies_within(&self, point: Vec3, reach: f32) -> bool {
        let near = self.buckets.at(point.xz()).iter().map(|&it| &self.segments[it as usize]);
        near.flat_map(|corners| [0, 1].map(|half| triangle_of(corners, half)))
            .filter_map(|triangle| height_in(triangle, point.xz()))
            .any(|height| (height - point.y).abs() <= reach)
    }

    /// The segments whose outlines hold a point, in order. At a junction most in a bucket do not,
    /// and noting that in bits spares the processor a guess at each.
    #[inline]
    fn over(&self, point: Vec2) -> impl Iterator<Item = u32> {
        self.buckets.at(point).chunks(64).flat_map(move |near| {
            let holds = near.iter().rev().map(|&it| self.outlines[it as usize].holds(point));
            let mut bits = holds.fold(0, |bits, holds| bits << 1 | u64::from(holds));
            std::iter::from_fn(move || {
                let segment = *near.get(bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(segment)
            })
        })
    }

    /// The highest pavement or skirt that is above `floor` and not above the point.
    pub fn below(&self, point: Vec3, floor: f32) -> Option<(Surface, Foothold)> {
        let (mut highest, mut found) = (floor, None);
        for segment in self.over(point.xz()) {
            let corners = &self.segments[segment as usize];
            if !between_sections(corners, point.xz()) {
                continue;
            }
            let mut triangles = triangles_across(corners, point.xz()).iter();
            let hit = triangles.find_map(|&index| {
                Some((height_in(triangle_of(corners, index), point.xz())?, index))
            });
            if let Some((height, index)) = hit.filter(|it| it.0 <= point.y && it.0 > highest) {
                (highest, found) = (height, Some((segment, index)));
            }
        }
        let (segment, index) = found?;
        let normal = upward_normal(triangle_of(&self.segments[segment as usize], index));
        let foothold = Foothold(2 * segment + u32::from(index == 1));
        Some((Surface { height: highest, normal, paved: index < 2 }, foothold))
    }
}

#[inline]
fn triangle_of(corners: &[Vec3; 8], index: usize) -> [Vec3; 3] {
    let [a, b, c] = Ribbon::TRIANGLES[index];
    [corners[a], corners[b], corners[c]]
}

/// Those of a segment's triangles that can hold a point: a skirt's only if it is not well inside that edge.
#[inline]
fn triangles_across(corners: &[Vec3; 8], point: Vec2) -> &'static [usize] {
    let is_inside_edge = |near: usize, far: usize| {
        let (start, along) = (corners[near].xz(), (corners[near + 4] - corners[near]).xz());
        along.perp_dot(point - start) * along.perp_dot(corners[far].xz() - start) > 0.0
    };
    match (is_inside_edge(1, 2), is_inside_edge(2, 1)) {
        (true, true) => &[0, 1],
        (false, true) => &[0, 1, 2, 3],
        (true, false) => &[0, 1, 4, 5],
        (false, false) => &[0, 1, 2, 3, 4, 5],
    }
}

/// Whether some segments follow one another along one ribbon.
fn is_one_run(mut near: Vec<u32>, pieces: &[Segment]) -> bool {
    near.sort_unstable();
    near.dedup();
    let ribbon = |index: u32| pieces[index as usize].ribbon;
    near.windows(2).all(|it| it[1] == it[0] + 1 && ribbon(it[0]) == ribbon(it[1]))
}

fn upward_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
    normal * normal.y.signum()
}

/// By the weights of two of a triangle's corners, where those of all three add up to `total`.
#[inline]
fn is_inside(weights: Vec2, total: f32) -> bool {
    let seam = SEAM * total;
    (weights.x >= -seam) & (weights.y >= -seam) & (weights.element_sum() <= total + seam)
}

/// In plan view.
pub(crate) fn bounds(corners: &[Vec3]) -> (Vec2, Vec2) {
    let widen = |(min, max): (Vec2, Vec2), at: &Vec3| (min.min(at.xz()), max.max(at.xz()));
    corners.iter().fold((Vec2::MAX, Vec2::MIN), widen)
}

/// A quick test that rules out most of the segments in a bucket.
#[inline]
fn between_sections(corners: &[Vec3; 8], point: Vec2) -> bool {
    let behind = |left: Vec3, right: Vec3| (right - left).xz().perp_dot(point - left.xz());
    behind(corners[1], corners[2]) * behind(corners[5], corners[6]) <= 1.0
}

#[inline]
fn height_in([a, b, c]: [Vec3; 3], point: Vec2) -> Option<f32> {
    let (to_b, to_c, to_point) = (b - a, c - a, point - a.xz());
    let area = to_b.xz().perp_dot(to_c.xz());
    // Most triangles are missed, which can be told with no division.
    let shares = Vec2::new(to_point.perp_dot(to_c.xz()), to_b.xz().perp_dot(to_point));
    (is_inside(shares * area.signum(), area.abs()) & (area.abs() > MIN_AREA_M2))
        .then(|| a.y + shares.x / area * to_b.y + shares.y / area * to_c.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_foothold_finds_what_a_search_does_on_roads_bridges_junctions_and_verges() {
        let (map, mut quick) = (crate::proving_ground(), 0);
        let pavement = Pavement::new(map.ribbons(), map.terrain());
        for (ribbon, offset) in
            map.ribbons().iter().flat_map(|it| [-4.9, -2.0, 0.3, 4.0].map(|by| (it, by)))
        {
            let mut foothold = Foothold::default();
            for (pair, step) in
                ribbon.stations.windows(2).flat_map(|it| [0.1, 0.4, 0.7].map(|by| (it, by)))
            {
                let at = pair[0].across(offset).lerp(pair[1].across(offset), step) + Vec3::Y;
                quick += usize::from(pavement.beside(at, &mut { foothold }).is_some());
                let (found, sought) = (map.surface_from(at, &mut foothold), map.surface_below(at));
                assert!(
                    (found.height - sought.height).abs() < 0.002 && found.paved == sought.paved,
                    "{at}"
                );
            }
        }
        assert!(quick > 10_000, "{quick}");
    }
}
