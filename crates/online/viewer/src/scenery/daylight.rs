//! The sun, the night and the haze.

use bevy::light::CascadeShadowConfigBuilder;
use bevy::pbr::DistanceFog;
use bevy::prelude::*;
use dragnet::view::{Landscape, Playback};

use crate::ViewerSystems;

/// Each by night, and by day. The night is light enough to find one's way in.
const SKY: [Color; 2] = [Color::srgb(0.02, 0.03, 0.07), Color::srgb(0.68, 0.8, 0.92)];
const SUN: [Color; 2] = [Color::srgb(0.5, 0.62, 1.0), Color::srgb(1.0, 0.96, 0.88)];
const SUN_LUX: [f32; 2] = [340.0, 3100.0];
const AMBIENT: [Color; 2] = [Color::srgb(0.45, 0.6, 1.0), Color::srgb(0.85, 0.92, 1.0)];
const AMBIENT_BRIGHTNESS: [f32; 2] = [190.0, 650.0];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, raise_sun);
    app.add_systems(Update, follow_the_hour.in_set(ViewerSystems::Draw));
}

fn raise_sun(mut commands: Commands) {
    let shadows = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 60.0,
        maximum_distance: 320.0,
        ..default()
    };
    commands.spawn((
        DirectionalLight { shadow_maps_enabled: true, ..default() },
        shadows.build(),
        Transform::default().looking_to(Vec3::new(0.55, -0.7, -0.4), Vec3::Y),
    ));
}

fn follow_the_hour(
    (mut sun, mut fog): (Single<&mut DirectionalLight>, Single<&mut DistanceFog>),
    (mut ambient, mut sky): (ResMut<GlobalAmbientLight>, ResMut<ClearColor>),
    (landscape, playback): (Res<Landscape>, Res<Playback>),
    mut shown: Local<Option<f32>>,
) {
    let daylight = landscape.daylight(playback.seconds());
    if shown.replace(daylight) == Some(daylight) {
        return;
    }
    let tint = |[night, day]: [Color; 2]| night.mix(&day, daylight);
    // The eye judges brightness by its logarithm.
    let strength = |[night, day]: [f32; 2]| night * ops::powf(day / night, daylight);
    (sun.color, sun.illuminance) = (tint(SUN), strength(SUN_LUX));
    (ambient.color, ambient.brightness) = (tint(AMBIENT), strength(AMBIENT_BRIGHTNESS));
    (sky.0, fog.color) = (tint(SKY), tint(SKY));
}
