//! Lights. Each shows what it points at, and whoever carries one shows from afar.

use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, RegisterState};
use dragnet_forces::{
    Forces, Hiding, OnFoot, Posture, Roster, Vehicle, driver_of, gaze_of, is_active, is_serving,
    locate,
};
use dragnet_map::{Buckets, MAX_SIDE_M, Map};
use dragnet_physics::Ground;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::sight::{Sight, Vision, is_in_view, top_of};

/// The width of each beam, and its brightness.
const TORCH: (f32, f32) = (40.0, 0.2);
const HEADLIGHTS: (f32, f32) = (50.0, 1.0);
const LAMP_M: f32 = 1.2;
/// The reach of the lamp at a compound's gate, and its brightness.
const GATE_LAMP: (f32, f32) = (25.0, 0.6);
const BUCKET_M: f32 = 250.0;

/// Anything that shines. Whatever spawns it moves it. It is saved only on an entity that has an ID.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Light {
    pub at: Vec3,
    pub heading: Vec2,
    /// The whole width of its beam.
    pub degrees: f32,
    pub range: f32,
    /// As a share of daylight.
    pub brightness: f32,
}

impl Light {
    /// One that lights a circle from above, as brightly as the day.
    pub fn overhead(at: Vec3, range: f32) -> Self {
        Self { at, heading: Vec2::X, degrees: 360.0, range, brightness: 1.0 }
    }

    /// The middle of the circle that it lights, or the end of its beam.
    pub fn falls_on(&self, map: &Map) -> Vec3 {
        map.on_top(
            self.at.xz() + self.heading * if self.degrees < 360.0 { self.range } else { 0.0 },
        )
    }
}

/// Links a torch or a pair of headlights to what carries it. Both follow from the bearer, and so are no state.
#[derive(Component)]
pub(crate) struct Bearer(Entity);

pub(crate) type Visible = Or<(With<OnFoot>, With<Vehicle>)>;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Light>("light");
    // The lamps of compounds follow from the map, and so are no state. By day they add nothing.
    let Ground(map) = app.world().resource::<Ground>().clone();
    let (heading, degrees, (range, brightness)) = (Vec2::X, 360.0, GATE_LAMP);
    for compound in &map.scenery().compounds {
        app.world_mut().spawn(Light { at: compound.lamp, heading, degrees, range, brightness });
    }
}

/// Whether a person or a vehicle has a light on after dark. A soldier who takes cover puts his out.
pub fn carries_light(forces: &impl Forces, entity: Entity) -> bool {
    match forces.read::<OnFoot>(entity) {
        _ if forces.has::<Hiding>(entity) => false,
        Some(_) => is_serving(forces, entity) && forces.read::<Posture>(entity).is_none(),
        None => driver_of(forces, entity).is_some_and(|driver| is_active(forces, driver)),
    }
}

pub(crate) fn carry_lamps(
    mut lamps: Query<(Entity, &Bearer, &mut Light)>,
    figures: Query<Entity, Visible>,
    (roster, vision, clock): (Roster, Vision, Res<Clock>),
    mut commands: Commands,
) {
    let Sight { rules, eyesight, .. } = vision.sight();
    let is_dark = eyesight.weather.is_dark(clock.now().seconds());
    let light_of = |bearer| {
        let (at, ahead) =
            (is_dark && carries_light(&roster, bearer)).then(|| locate(&roster, bearer))??;
        let (heading, range, (degrees, brightness)) = match gaze_of(&roster, bearer) {
            Some(gaze) => (gaze, rules.torch_range, TORCH),
            None => (ahead, rules.headlight_range, HEADLIGHTS),
        };
        Some(Light { at: at + Vec3::Y * LAMP_M, heading, degrees, range, brightness })
    };
    let mut lit = EntityHashSet::new();
    for (lamp, &Bearer(bearer), mut light) in &mut lamps {
        lit.insert(bearer);
        match light_of(bearer) {
            Some(now) => *light = now,
            None => commands.entity(lamp).despawn(),
        }
    }
    for bearer in figures.iter().filter(|it| is_dark && !lit.contains(it)) {
        light_of(bearer).map(|light| commands.spawn((light, Bearer(bearer))));
    }
}

/// All the lights that are on, by where they shine.
pub(crate) struct Beams {
    all: Vec<Light>,
    index: Buckets,
}

impl Beams {
    pub fn of(all: Vec<Light>) -> Self {
        let bounds = |light: &Light| {
            let at = light.at.xz().clamp_length_max(MAX_SIDE_M);
            (at - light.range, at + light.range)
        };
        Self { index: Buckets::new(BUCKET_M, &all.iter().map(bounds).collect::<Vec<_>>()), all }
    }

    /// The light that falls on something from them. One that carries a lamp is as plain as by day.
    pub fn light_on(&self, forces: &impl Forces, sight: Sight, entity: Entity) -> f32 {
        let Some(at) = self.all.first().and_then(|_| top_of(forces, entity)) else { return 0.0 };
        if carries_light(forces, entity) {
            return 1.0;
        }
        let near = self.index.at(at.xz()).iter().map(|&it| &self.all[it as usize]);
        let catching = near.filter(|light| {
            let towards = (at - light.at).xz();
            towards.length() <= light.range
                && is_in_view(light.heading, towards, light.degrees)
                && sight.is_clear(light.at, at)
        });
        catching.map(|light| light.brightness).fold(0.0, f32::max)
    }
}
