//! Draws lines and marks on the ground.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragnet::view::Landscape;

use crate::Viewpoint;
use crate::hud::Labels;

const RING_POINTS: u8 = 48;
const HOVER_M: f32 = 0.5;

/// What layers draw with.
#[derive(SystemParam)]
pub(super) struct Pen<'w, 's> {
    pub gizmos: Gizmos<'w, 's>,
    pub labels: ResMut<'w, Labels>,
    pub landscape: Res<'w, Landscape>,
    pub view: Res<'w, Viewpoint>,
}

impl Pen<'_, '_> {
    /// A length that looks the same at any zoom.
    pub fn unit(&self) -> f32 {
        self.view.distance / 100.0
    }

    pub fn ground(&self, at: Vec2) -> Vec3 {
        let ground = self.landscape.water_level(at).unwrap_or(self.landscape.height(at));
        Vec3::new(at.x, ground + HOVER_M.max(0.4 * self.unit()), at.y)
    }

    pub fn drape(&mut self, points: impl Iterator<Item = Vec2>, colour: Color) {
        let points: Vec<Vec3> = points.map(|at| self.ground(at)).collect();
        self.gizmos.linestrip(points, colour);
    }

    pub fn ring(&mut self, centre: Vec2, radius: f32, colour: Color) {
        let spoke = |step: u8| {
            Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / f32::from(RING_POINTS))
        };
        self.drape((0..=RING_POINTS).map(|step| centre + spoke(step) * radius), colour);
    }

    /// A mark that is seen from the side and from above.
    pub fn pin(&mut self, at: Vec3, colour: Color) {
        let unit = self.unit();
        self.gizmos.line(at, at + Vec3::Y * 4.0 * unit, colour);
        self.gizmos.linestrip(
            [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::X]
                .map(|corner| at + corner * 0.6 * unit),
            colour,
        );
    }
}
