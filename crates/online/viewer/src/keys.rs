//! The keys for time, cameras, layers and panels.

use bevy::prelude::*;
use clap::ValueEnum;
use dragnet::Link;
use dragnet::view::Playback;

use crate::{CameraMode, Layer, Layers, Panels, ViewerSystems, Viewpoint};

const SPEEDS: (f64, f64) = (0.125, 32.0);
const SEEK_S: f64 = 10.0;
const LAYER_KEYS: [KeyCode; 6] = [
    KeyCode::Digit1,
    KeyCode::Digit2,
    KeyCode::Digit3,
    KeyCode::Digit4,
    KeyCode::Digit5,
    KeyCode::Digit6,
];

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (work_time, work_view).in_set(ViewerSystems::Input));
}

/// Right and ahead, from W, A, S and D.
pub(crate) fn arrows(keys: &ButtonInput<KeyCode>) -> Vec2 {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    Vec2::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW))
}

fn work_time(keys: Res<ButtonInput<KeyCode>>, mut playback: ResMut<Playback>) {
    let now = playback.seconds();
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::Space => playback.paused = !playback.paused,
            KeyCode::Period => playback.step(),
            KeyCode::ArrowUp => playback.speed = (playback.speed * 2.0).min(SPEEDS.1),
            KeyCode::ArrowDown => playback.speed = (playback.speed / 2.0).max(SPEEDS.0),
            KeyCode::ArrowLeft => playback.seek(now - SEEK_S),
            KeyCode::ArrowRight => playback.seek(now + SEEK_S),
            KeyCode::Home => playback.seek(0.0),
            _ => {}
        }
    }
}

fn work_view(
    keys: Res<ButtonInput<KeyCode>>,
    mut view: ResMut<Viewpoint>,
    mut layers: ResMut<Layers>,
    (mut panels, link): (ResMut<Panels>, Option<Res<Link>>),
) {
    // A player's M enlarges his own map.
    let is_playing = link.is_some_and(|link| link.player().is_some());
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyO => view.switch(CameraMode::Orbit),
            KeyCode::KeyF => view.switch(CameraMode::Follow),
            KeyCode::KeyM if !is_playing => view.switch(CameraMode::Map),
            KeyCode::KeyT => layers.is_truth = !layers.is_truth,
            KeyCode::KeyH => panels.help = !panels.help,
            KeyCode::KeyJ => panels.journal = !panels.journal,
            _ => LAYER_KEYS
                .iter()
                .zip(Layer::value_variants())
                .filter(|pair| pair.0 == key)
                .for_each(|(_, &layer)| layers.toggle(layer)),
        }
    }
}
