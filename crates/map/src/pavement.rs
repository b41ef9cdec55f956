//! Finds the pavement under a point.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::ribbon::Segment;
use crate::{Buckets, Ribbon, Surface, Terrain};

const BUCKET_M: f32 = 8.0;
/// Lets a point on the seam between two triangles count as inside them.
const SEAM: f32 = 1e-3;

/// The corners of every ribbon segment, filed by place.
#[derive(Debug)]
pub(crate) struct Pavement {
    segments: Vec<[Vec3; 8]>,
    buckets: Buckets,
}

impl Pavement {
    pub fn new(ribbons: &[Ribbon], terrain: &Terrain) -> Self {
        let segments: Vec<[Vec3; 8]> = Segment::all(ribbons)
            .into_iter()
            .map(|segment| {
                let sections = segment.ends(ribbons).map(|station| station.section(terrain));
                std::array::from_fn(|corner| sections[corner / 4][corner % 4])
            })
            .collect();
        let bounds: Vec<_> = segments.iter().map(bounds).collect();
        Self { buckets: Buckets::new(BUCKET_M, &bounds), segments }
    }

    pub fn segments(&self) -> &[[Vec3; 8]] {
        &self.segments
    }

    /// The highest pavement or skirt that is above `floor` and not above the point.
    pub fn below(&self, point: Vec3, floor: f32) -> Option<Surface> {
        let mut best: Option<(f32, [Vec3; 3], bool)> = None;
        for &segment in self.buckets.at(point.xz()) {
            let corners = &self.segments[segment as usize];
            if !between_sections(corners, point.xz()) {
                continue;
            }
            for (index, triangle) in Ribbon::TRIANGLES.iter().enumerate() {
                let triangle = triangle.map(|corner| corners[corner]);
                let Some(height) = height_in(triangle, point.xz()) else { continue };
                if height <= point.y && height > best.map_or(floor, |best| best.0) {
                    best = Some((height, triangle, index < 2));
                }
                break;
            }
        }
        best.map(|(height, [a, b, c], paved)| {
            let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
            Surface { height, normal: normal * normal.y.signum(), paved }
        })
    }
}

fn bounds(corners: &[Vec3; 8]) -> (Vec2, Vec2) {
    let widen = |(min, max): (Vec2, Vec2), at: &Vec3| (min.min(at.xz()), max.max(at.xz()));
    corners.iter().fold((Vec2::MAX, Vec2::MIN), widen)
}

/// A quick test that rules out most of the segments in a bucket.
fn between_sections(corners: &[Vec3; 8], point: Vec2) -> bool {
    let behind = |left: Vec3, right: Vec3| (right - left).xz().perp_dot(point - left.xz());
    behind(corners[1], corners[2]) * behind(corners[5], corners[6]) <= 1.0
}

fn height_in([a, b, c]: [Vec3; 3], point: Vec2) -> Option<f32> {
    let (to_b, to_c, to_point) = (b - a, c - a, point - a.xz());
    let area = to_b.xz().perp_dot(to_c.xz());
    let (u, v) = (to_point.perp_dot(to_c.xz()) / area, to_b.xz().perp_dot(to_point) / area);
    (area.abs() > 0.01 && u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM)
        .then_some(a.y + u * to_b.y + v * to_c.y)
}
