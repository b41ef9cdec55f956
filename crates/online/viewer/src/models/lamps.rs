//! Torches and headlights.

use bevy::light::cluster::GlobalClusterSettings;
use bevy::prelude::*;
use dragnet::view::Shape;

use crate::sculpt::Sculpt;

const WARM: Color = Color::srgb(1.0, 0.93, 0.75);
/// A lamp's lumens, range, half-width in radians, and how far it points down.
const TORCH: (f32, f32, f32, f32) = (4.0e7, 65.0, 0.35, 0.04);
const HEADLIGHTS: (f32, f32, f32, f32) = (1.5e8, 110.0, 0.44, 0.02);

/// Sorted on the GPU, lamps light nothing under Mesa's software Vulkan.
pub(super) fn sort_on_the_cpu(mut settings: If<ResMut<GlobalClusterSettings>>) {
    settings.gpu_clustering = None;
}

/// Where the lenses are: a vehicle's, or with no shape a soldier's.
fn lenses(shape: Option<&Shape>) -> Vec<Vec3> {
    match shape.map(|it| it.size) {
        Some(size) => {
            vec![Vec3::new(-0.35, 0.45, -0.51) * size, Vec3::new(0.35, 0.45, -0.51) * size]
        }
        None => vec![Vec3::new(0.27, 1.2, -0.35)],
    }
}

pub(super) fn beam(shape: Option<&Shape>) -> impl Bundle {
    let (intensity, range, outer_angle, dip) = if shape.is_some() { HEADLIGHTS } else { TORCH };
    let at = lenses(shape)[0].with_x(0.0) + Vec3::NEG_Z * 0.3;
    (
        SpotLight { color: WARM, intensity, range, inner_angle: 0.0, outer_angle, ..default() },
        Transform::from_translation(at).with_rotation(Quat::from_rotation_x(-dip)),
    )
}

pub(super) fn glass(shape: Option<&Shape>) -> Mesh {
    let (mut sculpt, radius) = (Sculpt::default(), if shape.is_some() { 0.16 } else { 0.09 });
    for at in lenses(shape) {
        sculpt.rod((at, at + Vec3::NEG_Z * radius), (radius, radius), 8, WARM.into());
    }
    sculpt.finish()
}
