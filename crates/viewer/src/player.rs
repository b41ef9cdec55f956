//! Plays an escapee on a server.

use bevy::prelude::*;
use dragnet::{Control, Identity, Link, Looks, PlayerControl, PlayerRequest};

use crate::ViewerSystems;
use crate::keys::arrows;

const WALK_SHARE: f32 = 0.45;
/// With no pedal down, the engine slows the vehicle like this much brake.
const ENGINE_BRAKE: f32 = 0.1;

pub(crate) fn plugin(app: &mut App) {
    let is_playing = |link: Option<Res<Link>>| link.is_some_and(|link| link.player().is_some());
    app.add_systems(Update, play.in_set(ViewerSystems::Input).run_if(is_playing));
}

fn play(
    (keys, link): (Res<ButtonInput<KeyCode>>, Res<Link>),
    figures: Query<(&Identity, &Looks)>,
    camera: Single<&Transform, With<Camera3d>>,
    mut control: ResMut<PlayerControl>,
    mut requests: MessageWriter<PlayerRequest>,
) {
    let is_riding = figures.iter().any(|(identity, looks)| {
        Some(identity.name.as_str()) == link.player() && looks.riding.is_some()
    });
    let (push, is_shifted) =
        (arrows(&keys), keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]));
    control.0 = if is_riding {
        let idle_brake = if push.y == 0.0 { ENGINE_BRAKE } else { 0.0 };
        Control::driving(
            push.y,
            if keys.pressed(KeyCode::Space) { 1.0 } else { idle_brake },
            push.x,
        )
    } else {
        let way = (*camera.right() * push.x + Vec3::Y.cross(*camera.right()) * push.y)
            .xz()
            .normalize_or_zero();
        let way = (way * if is_shifted { 1.0 } else { WALK_SHARE }).clamp(Vec2::NEG_ONE, Vec2::ONE);
        Control::walking(way.x, way.y)
    };
    for (key, request) in
        [(KeyCode::KeyE, PlayerRequest::Enter), (KeyCode::KeyQ, PlayerRequest::Leave)]
    {
        requests.write_batch(keys.just_pressed(key).then_some(request));
    }
}
