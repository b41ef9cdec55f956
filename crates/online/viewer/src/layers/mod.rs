//! What can be drawn over the world to explain it.

mod convoys;
mod fight;
mod mind;
mod radio;
mod sounds;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clap::ValueEnum;
use dragnet::view::{Landscape, Mind};

use crate::hud::Labels;
use crate::{ViewerSystems, Viewpoint};

const RING_POINTS: u8 = 48;
const HOVER_M: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    let mut store = app.init_resource::<Layers>().world_mut().resource_mut::<GizmoConfigStore>();
    let config = store.config_mut::<DefaultGizmoConfigGroup>().0;
    // Slightly ahead of the ground, so a line on it does not flicker, and a hill still hides it.
    (config.depth_bias, config.line.width) = (-0.002, 2.5);
    let systems = (
        convoys::draw_states,
        fight::draw_tracers,
        fight::draw_objectives,
        sounds::draw_sounds,
        mind::draw_beliefs,
        mind::draw_hunt,
        mind::draw_units,
        convoys::draw_routes,
        convoys::draw_orders,
        radio::draw_messages,
        mind::draw_ground,
    );
    app.add_systems(
        Update,
        systems.chain().in_set(ViewerSystems::Draw).before(crate::hud::place_labels),
    );
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Layer {
    Routes,
    States,
    Radio,
    Beliefs,
    Swept,
    Threat,
}

#[derive(Resource)]
pub struct Layers {
    pub shown: Vec<Layer>,
    /// Otherwise bodies are hidden, and HQ's own idea of its units is shown.
    pub is_truth: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self { shown: Layer::value_variants().to_vec(), is_truth: true }
    }
}

impl Layers {
    pub(crate) fn shows(&self, layer: Layer) -> bool {
        self.shown.contains(&layer)
    }

    pub(crate) fn toggle(&mut self, layer: Layer) {
        if self.shown.extract_if(.., |shown| *shown == layer).count() == 0 {
            self.shown.push(layer);
        }
    }
}

/// What layers read.
#[derive(SystemParam)]
struct Subject<'w> {
    layers: Res<'w, Layers>,
    mind: Res<'w, Mind>,
}

impl Subject<'_> {
    fn insight(&self, layer: Layer) -> Option<&dragnet::Insight> {
        self.mind.0.as_ref().filter(|_| self.layers.shows(layer))
    }
}

/// What layers draw with.
#[derive(SystemParam)]
struct Pen<'w, 's> {
    gizmos: Gizmos<'w, 's>,
    labels: ResMut<'w, Labels>,
    landscape: Res<'w, Landscape>,
    view: Res<'w, Viewpoint>,
}

impl Pen<'_, '_> {
    /// A length that looks the same at any zoom.
    fn unit(&self) -> f32 {
        self.view.distance / 100.0
    }

    fn ground(&self, at: Vec2) -> Vec3 {
        let ground = self.landscape.water_level(at).unwrap_or(self.landscape.height(at));
        Vec3::new(at.x, ground + HOVER_M.max(0.4 * self.unit()), at.y)
    }

    fn drape(&mut self, points: impl Iterator<Item = Vec2>, colour: Color) {
        let points: Vec<Vec3> = points.map(|at| self.ground(at)).collect();
        self.gizmos.linestrip(points, colour);
    }

    fn ring(&mut self, centre: Vec2, radius: f32, colour: Color) {
        let spoke = |step: u8| {
            Vec2::from_angle(std::f32::consts::TAU * f32::from(step) / f32::from(RING_POINTS))
        };
        self.drape((0..=RING_POINTS).map(|step| centre + spoke(step) * radius), colour);
    }

    /// A mark that is seen from the side and from above.
    fn pin(&mut self, at: Vec3, colour: Color) {
        let unit = self.unit();
        self.gizmos.line(at, at + Vec3::Y * 4.0 * unit, colour);
        self.gizmos.linestrip(
            [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::X]
                .map(|corner| at + corner * 0.6 * unit),
            colour,
        );
    }
}
