//! The triangles that a hull collides with: terrain, pavement, skirts, and tunnels' walls and roofs.

use glam::{IVec2, Mat3, Vec2, Vec3, Vec3Swizzles};

use crate::pavement::bounds;
use crate::{Buckets, Map, Ribbon};

const BUCKET_M: f32 = 8.0;
const QUAD: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

pub(super) struct Solids<'a> {
    pub map: &'a Map,
    /// Of the map's pieces of pavement, and then of its tunnels' panels.
    bounds: Vec<(Vec2, Vec2)>,
    buckets: Buckets,
}

impl<'a> Solids<'a> {
    pub fn new(map: &'a Map) -> Self {
        let pavement = map.pavement().iter().map(|corners| bounds(corners));
        let panels = map.tunnels().panels().iter().map(|corners| bounds(corners));
        let bounds: Vec<_> = pavement.chain(panels).collect();
        Self { map, buckets: Buckets::new(BUCKET_M, &bounds), bounds }
    }

    /// Whether any of them reaches into a box.
    pub fn touch(&self, hull: &Hull) -> bool {
        self.built_touches(hull) || self.terrain_touches(hull)
    }

    fn built_touches(&self, hull: &Hull) -> bool {
        let (pavement, panels) = (self.map.pavement(), self.map.tunnels().panels());
        let (min, max) = hull.bounds();
        let near = self.buckets.lists_within(min, max).flatten().map(|&index| index as usize);
        near.filter(|&it| self.bounds[it].0.cmple(max).all() && self.bounds[it].1.cmpge(min).all())
            .any(|index| match index.checked_sub(pavement.len()) {
                None => hull.touches_mesh(&pavement[index], &Ribbon::TRIANGLES),
                Some(panel) => hull.touches_mesh(&panels[panel], &QUAD),
            })
    }

    fn terrain_touches(&self, hull: &Hull) -> bool {
        let (terrain, (min, max)) = (self.map.terrain(), hull.bounds());
        let [first, last] = [min, max].map(|corner| terrain.cell(corner).0);
        let mut cells = (first.y..=last.y)
            .flat_map(|row| (first.x..=last.x).map(move |column| IVec2::new(column, row)));
        cells.any(|cell| {
            // A cell is split from its north-east corner to its south-west one.
            let corners = [IVec2::X, IVec2::ZERO, IVec2::Y, IVec2::ONE].map(|step| {
                let at = terrain.vertex_position(cell + step);
                Vec3::new(at.x, terrain.vertex_height(cell + step), at.y)
            });
            hull.touches_mesh(&corners, &QUAD) && !self.map.tunnels().is_mouth(cell)
        })
    }
}

/// A box at any tilt. Its second axis is up.
pub(super) struct Hull {
    pub centre: Vec3,
    pub axes: Mat3,
    pub half_size: Vec3,
}

impl Hull {
    fn bounds(&self) -> (Vec2, Vec2) {
        let reach = (self.axes.abs() * self.half_size).xz();
        (self.centre.xz() - reach, self.centre.xz() + reach)
    }

    fn touches_mesh(&self, corners: &[Vec3], triangles: &[[usize; 3]]) -> bool {
        // Nearly all of a road lies under the hull, which is quick to tell.
        let up = self.axes.y_axis;
        let bottom = self.centre.dot(up) - self.half_size.y;
        corners.iter().any(|corner| corner.dot(up) >= bottom)
            && triangles.iter().any(|triangle| self.touches(triangle.map(|it| corners[it])))
    }

    /// They touch unless there is a gap between them along one of thirteen axes.
    fn touches(&self, triangle: [Vec3; 3]) -> bool {
        let [a, b, c] = triangle.map(|corner| self.axes.transpose() * (corner - self.centre));
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        if low.cmpgt(self.half_size).any() || high.cmplt(-self.half_size).any() {
            return false;
        }
        let has_gap = |axis: Vec3| {
            let corners = Vec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
            let reach = self.half_size.dot(axis.abs());
            corners.min_element() > reach || corners.max_element() < -reach
        };
        let edges = [b - a, c - b, a - c];
        let across_edges = edges.into_iter().flat_map(|edge| Vec3::AXES.map(|it| it.cross(edge)));
        ![edges[0].cross(edges[1])].into_iter().chain(across_edges).any(has_gap)
    }
}
