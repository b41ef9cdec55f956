//! Torches and headlights. Each shows what it points at, and shows itself from afar.

use bevy_ecs::prelude::*;
use dragnet_forces::{Forces, OnFoot, Posture, driver_of, gaze_of, is_active, is_serving, locate};
use dragnet_map::{Buckets, MAX_SIDE_M};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{Sight, is_in_view, top_of};

const TORCH: Lamp = Lamp { degrees: 40.0, light: 0.2 };
const HEADLIGHTS: Lamp = Lamp { degrees: 50.0, light: 1.0 };
const LAMP_M: f32 = 1.2;
const BUCKET_M: f32 = 250.0;

/// Whether a person or a vehicle has a light on after dark. A soldier who takes cover puts his out.
pub fn carries_light(forces: &impl Forces, entity: Entity) -> bool {
    match forces.read::<OnFoot>(entity) {
        Some(_) => is_serving(forces, entity) && forces.read::<Posture>(entity).is_none(),
        None => driver_of(forces, entity).is_some_and(|driver| is_active(forces, driver)),
    }
}

struct Lamp {
    /// The whole width of its beam.
    degrees: f32,
    /// As a share of daylight.
    light: f32,
}

struct Beam {
    from: Vec3,
    heading: Vec2,
    range: f32,
    lamp: Lamp,
}

/// All the lights that are on.
pub(crate) struct Beams {
    all: Vec<Beam>,
    index: Buckets,
}

impl Beams {
    pub fn of(forces: &impl Forces, sight: Sight, bearers: impl Iterator<Item = Entity>) -> Self {
        let beam = |bearer| {
            let (at, ahead) = locate(forces, bearer)?;
            let (heading, range, lamp) = match gaze_of(forces, bearer) {
                Some(gaze) => (gaze, sight.rules.torch_range, TORCH),
                None => (ahead, sight.rules.headlight_range, HEADLIGHTS),
            };
            Some(Beam { from: at + Vec3::Y * LAMP_M, heading, range, lamp })
        };
        let all: Vec<_> =
            bearers.filter(|&it| carries_light(forces, it)).filter_map(beam).collect();
        let bounds = |beam: &Beam| {
            let at = beam.from.xz().clamp_length_max(MAX_SIDE_M);
            (at - beam.range, at + beam.range)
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
        let catching = near.filter(|beam| {
            let towards = (at - beam.from).xz();
            towards.length() <= beam.range
                && is_in_view(beam.heading, towards, beam.lamp.degrees)
                && sight.is_clear(beam.from, at)
        });
        catching.map(|beam| beam.lamp.light).fold(0.0, f32::max)
    }
}
