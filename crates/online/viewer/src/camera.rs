//! The orbit, follow and map cameras.

use std::f32::consts::FRAC_PI_2;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::prelude::*;
use dragnet::Link;
use dragnet::view::Landscape;

use crate::keys::arrows;
use crate::selection::Selected;
use crate::{CameraMode, ViewerSystems, Viewpoint};

const RADIANS_PER_PIXEL: f32 = 0.006;
const ZOOM_PER_NOTCH: f32 = 0.85;
const DISTANCES_M: (f32, f32) = (4.0, 25_000.0);
const CLEAR_M: f32 = 7000.0;
const MIN_HEADROOM_M: f32 = 1.5;
const SUBJECT_HEIGHT_M: f32 = 1.5;
/// The time in which the follow camera swings most of the way behind a vehicle.
const SWING_S: f32 = 0.5;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Viewpoint::new(CameraMode::Follow)).add_systems(Startup, spawn_camera);
    app.add_systems(
        Update,
        (work_camera.in_set(ViewerSystems::Input), place_camera.in_set(ViewerSystems::Camera)),
    );
}

fn spawn_camera(mut commands: Commands) {
    let lens =
        Projection::Perspective(PerspectiveProjection { near: 0.5, far: 60_000.0, ..default() });
    commands.spawn((Camera3d::default(), lens, Tonemapping::None, DistanceFog::default()));
}

type Mouse<'w, 's> = (
    Res<'w, ButtonInput<MouseButton>>,
    Res<'w, AccumulatedMouseScroll>,
    MessageReader<'w, 's, CursorMoved>,
);

fn work_camera(
    (buttons, scroll, mut moves): Mouse,
    (keys, time, link): (Res<ButtonInput<KeyCode>>, Res<Time>, Option<Res<Link>>),
    camera: Single<&Transform, With<Camera3d>>,
    mut view: ResMut<Viewpoint>,
) {
    let dragged: Vec2 = moves.read().filter_map(|moved| moved.delta).sum();
    if buttons.pressed(MouseButton::Right) && view.mode != CameraMode::Map {
        view.turn -= dragged.x * RADIANS_PER_PIXEL;
        view.height = (view.height + dragged.y * RADIANS_PER_PIXEL).clamp(0.02, 1.5);
    }
    let notches = scroll.delta.y
        / if scroll.unit == MouseScrollUnit::Line {
            1.0
        } else {
            MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR
        };
    view.distance =
        (view.distance * ops::powf(ZOOM_PER_NOTCH, notches)).clamp(DISTANCES_M.0, DISTANCES_M.1);
    let (pan, is_playing) = (arrows(&keys), link.is_some_and(|link| link.player().is_some()));
    if pan != Vec2::ZERO && !is_playing && view.mode != CameraMode::Follow {
        let step = (*camera.right() * pan.x + Vec3::Y.cross(*camera.right()) * pan.y)
            * view.distance
            * time.delta_secs();
        view.focus = view.focus.map(|focus| focus + step);
    }
}

type Lens<'a> = (&'a mut Transform, &'a mut DistanceFog);

fn place_camera(
    camera: Single<Lens, With<Camera3d>>,
    selected: Selected,
    (landscape, time): (Res<Landscape>, Res<Time>),
    mut view: ResMut<Viewpoint>,
) {
    let subject = selected.carrier();
    if view.mode == CameraMode::Follow || view.focus.is_none() {
        view.focus = subject.map(|(_, transform)| transform.translation).or(view.focus);
    }
    let is_following = view.mode == CameraMode::Follow && subject.is_some();
    let focus = view.focus.unwrap_or_default();
    let focus = if is_following {
        focus
    } else {
        landscape.surface(focus.xz().clamp(-landscape.size() / 2.0, landscape.size() / 2.0))
    };
    let vehicle =
        subject.filter(|(identity, _)| is_following && landscape.shape_of(identity).is_some());
    let heading = vehicle.map(|(_, transform)| transform.rotation.to_euler(EulerRot::YXZ).0);
    let swing = |now: f32, to: f32| {
        now + Vec2::from_angle(now).angle_to(Vec2::from_angle(to))
            * (time.delta_secs() / SWING_S).min(1.0)
    };
    view.heading = heading.map(|to| view.heading.map_or(to, |now| swing(now, to)));

    let (turn, height) = if view.mode == CameraMode::Map {
        (0.0, FRAC_PI_2)
    } else {
        (view.turn + view.heading.unwrap_or(0.0), view.height)
    };
    let (target, rotation) =
        (focus + Vec3::Y * SUBJECT_HEIGHT_M, Quat::from_euler(EulerRot::YXZ, turn, -height, 0.0));
    let eye = clear_of_ground(&landscape, target, rotation * Vec3::Z * view.distance);
    let (mut transform, mut fog) = camera.into_inner();
    *transform = Transform::from_translation(eye).looking_at(target, rotation * Vec3::Y);
    // Haze is counted from the subject, so that the camera can draw back through it.
    let (start, end) = match landscape.visibility() {
        Some(metres) if metres < CLEAR_M => (view.distance, view.distance + metres),
        _ => (300.0 + 1.5 * view.distance, CLEAR_M + 4.0 * view.distance),
    };
    fog.falloff = FogFalloff::Linear { start, end };
}

/// Where the camera stands for an offset from its target. It follows a target into a tunnel.
fn clear_of_ground(landscape: &Landscape, target: Vec3, offset: Vec3) -> Vec3 {
    if landscape.is_in_tunnel(target) {
        let step = offset.with_y(0.0).normalize_or_zero() * 0.5 + Vec3::Y * 0.08;
        let behind = (1..=24_u8).map(|steps| target + step * f32::from(steps));
        return behind
            .take_while(|&eye| landscape.is_in_tunnel(eye + step))
            .last()
            .unwrap_or(target + step);
    }
    let eye = target + offset;
    let ground = landscape.water_level(eye.xz()).unwrap_or(landscape.height(eye.xz()));
    eye.with_y(eye.y.max(ground + MIN_HEADROOM_M))
}
