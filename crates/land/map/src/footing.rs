//! Whether ground can be walked on: how steep it is, and how deep its water.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::{CELL_M, FootwayKind, Map, Terrain};

/// The rise for each metre of the steepest ground that anyone walks on: 45°.
pub const STEEPEST_WALK: f32 = 1.0;
/// Water by a bank is waded up to this depth, which is a little more than a lake's.
const WADING_DEPTH_M: f32 = 1.3;
/// What lies this far above or below the terrain is a deck or a tunnel's floor.
const OFF_THE_GROUND_M: f32 = 0.01;

/// The water at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Water {
    Dry,
    /// A stream, a ford, or the first few metres from a bank or a beach.
    Shallow,
    Deep,
}

impl Map {
    /// The water that someone's feet, or a vehicle's wheels, are in.
    #[inline]
    pub fn water_at(&self, point: Vec3) -> Water {
        let level = self.terrain().water_level(point.xz());
        let Some(level) = level.filter(|&level| point.y < level && !self.is_in_tunnel(point))
        else {
            return Water::Dry;
        };
        let is_ford =
            || self.footways().has(point.xz(), FootwayKind::Ford) || self.is_paved(point + Vec3::Y);
        let is_waded = level - point.y <= WADING_DEPTH_M
            && (self.terrain().is_by_a_bank(point.xz()) || is_ford());
        if is_waded { Water::Shallow } else { Water::Deep }
    }

    /// The nearest dry ground, if there is any within a stone's throw or two.
    pub fn bank_near(&self, point: Vec2) -> Option<Vec2> {
        let (terrain, middle) = (self.terrain(), self.terrain().cell(point).0);
        let dry_within = |reach: i32| {
            let square =
                (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| IVec2::new(x, z)));
            let on_map = square.map(|it| (middle + it).clamp(IVec2::ZERO, terrain.vertices() - 1));
            let dry =
                on_map.filter(|&it| !terrain.is_wet(it)).map(|it| terrain.vertex_position(it));
            let nearest =
                dry.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
            nearest.filter(|it| it.distance(point) <= (reach - 1) as f32 * CELL_M)
        };
        [4, 10, 25].into_iter().find_map(dry_within)
    }

    /// Whether a point of the ground, or of a road's bank, is too steep to walk on. No road, path or steps are.
    #[inline]
    pub fn is_too_steep(&self, point: Vec3) -> bool {
        let (height, slope) = self.terrain().height_and_slope(point.xz());
        let is_steep = if (point.y - height).abs() < OFF_THE_GROUND_M {
            slope.length_squared() > STEEPEST_WALK * STEEPEST_WALK
        } else {
            let bank = self.surface_below(point + Vec3::Y * OFF_THE_GROUND_M);
            !bank.paved
                && (point.y - bank.height).abs() < OFF_THE_GROUND_M
                && bank.normal.xz().length() > STEEPEST_WALK * bank.normal.y
        };
        (is_steep || self.is_in_a_bank(point)) && !self.footways().is_on_a_path(point.xz())
    }

    /// A raised road is hollow, and a long step could otherwise pass in under its bank.
    #[inline]
    fn is_in_a_bank(&self, point: Vec3) -> bool {
        self.is_near_pavement(point.xz()) && {
            let top = self.surface_below(point.with_y(f32::MAX));
            let is_over = |height: f32| top.height > height + OFF_THE_GROUND_M;
            !top.paved
                && is_over(point.y)
                && is_over(self.terrain().height(point.xz()))
                && !self.is_in_tunnel(point)
                && !self.is_paved(point + Vec3::Y)
        }
    }

    /// Points that lead along the foot and the brink of steep ground in a box: three in each gentle
    /// triangle that has a steep one beside it.
    pub fn ledges(&self, min: Vec2, max: Vec2) -> Vec<Vec2> {
        let (terrain, mut points) = (self.terrain(), Vec::new());
        let is_steep = |at: Vec2| terrain.height_and_slope(at).1.length() > STEEPEST_WALK;
        for (_, corner) in terrain.vertices_within(min - CELL_M, max) {
            for far in [Vec2::ZERO, Vec2::ONE] {
                let corners = [far, Vec2::X, Vec2::Y].map(|it| corner + it * CELL_M);
                let middle = corners.iter().sum::<Vec2>() / 3.0;
                // From a corner through the middle lies the midpoint of the far side.
                let by_sides = |share: f32| corners.map(|it| middle + (middle - it) / 2.0 * share);
                if !is_steep(middle) && by_sides(1.2).into_iter().any(is_steep) {
                    points.extend(by_sides(0.8));
                }
            }
        }
        points
    }

    /// Whether all the ground in a box is dry, and gentle enough to walk on.
    pub fn is_easy_going(&self, min: Vec2, max: Vec2) -> bool {
        let terrain = self.terrain();
        let (first, last) = (terrain.cell(min).0, terrain.cell(max).0);
        let is_easy = |cell: IVec2| {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|it| cell + it);
            let [own, east, south, far] = corners.map(|it| terrain.vertex_height(it));
            let rises = [Vec2::new(east, south) - own, far - Vec2::new(south, east)];
            rises.iter().all(|rise| rise.length() < STEEPEST_WALK * CELL_M)
                && !corners.iter().any(|&it| terrain.is_wet(it))
        };
        let is_gentle = |corners: &[Vec3; 8]| {
            let banks =
                [[0, 1], [3, 2], [4, 5], [7, 6]].map(|[foot, edge]| corners[edge] - corners[foot]);
            banks.iter().all(|it| it.y < STEEPEST_WALK * it.xz().length())
        };
        (first.y..=last.y).all(|row| (first.x..=last.x).all(|x| is_easy(IVec2::new(x, row))))
            && self.pavement_within(min, max).all(is_gentle)
    }
}

impl Terrain {
    /// Whether the nearest vertex, or one of the eight round it, is dry.
    fn is_by_a_bank(&self, point: Vec2) -> bool {
        let nearest = ((point + self.size() / 2.0) / CELL_M).round().as_ivec2();
        let around = (0..9).map(|it| nearest + IVec2::new(it % 3 - 1, it / 3 - 1));
        around.map(|it| it.clamp(IVec2::ZERO, self.vertices() - 1)).any(|it| !self.is_wet(it))
    }
}
