//! Plays an escapee on a server.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragnet::{Control, Identity, Life, Link, Looks, PlayerControl, PlayerRequest, Stance};

use crate::keys::arrows;
use crate::{Selection, ViewerSystems};

const SNAP_PX: f32 = 30.0;
const HORIZON_M: f32 = 1000.0;

pub(crate) fn plugin(app: &mut App) {
    let is_playing = |link: Option<Res<Link>>| link.is_some_and(|link| link.player().is_some());
    app.add_systems(Update, (play, spectate).in_set(ViewerSystems::Input).run_if(is_playing));
}

/// Where the player points: at the figure under the cursor, or else level, towards the ground under it.
#[derive(SystemParam)]
struct Aim<'w, 's> {
    window: Single<'w, 's, &'static Window>,
    camera: Single<'w, 's, (&'static Camera, &'static GlobalTransform)>,
    figures: Query<'w, 's, (&'static Identity, &'static Looks, &'static Transform)>,
}

impl Aim<'_, '_> {
    fn direction(&self, player: Option<&str>) -> Option<Vec3> {
        let (identity, looks, own) =
            self.figures.iter().find(|it| Some(it.0.name.as_str()) == player)?;
        let (from, cursor) =
            (own.translation + Vec3::Y * looks.eye_height(), self.window.cursor_position()?);
        let others = self
            .figures
            .iter()
            .filter(|it| it.0.id != identity.id && Some(it.0.id) != looks.riding && !it.1.is_down);
        let misses = others.filter_map(|(_, looks, transform)| {
            let chest = transform.translation + Vec3::Y * looks.chest_height();
            let miss = self.camera.0.world_to_viewport(self.camera.1, chest).ok()?.distance(cursor);
            (miss <= SNAP_PX).then_some((miss, chest))
        });
        let level = || {
            let ray = self.camera.0.viewport_to_world(self.camera.1, cursor).ok()?;
            let reach = ray
                .intersect_plane(own.translation, InfinitePlane3d::new(Vec3::Y))
                .unwrap_or(HORIZON_M);
            Some(ray.get_point(reach).with_y(from.y))
        };
        let at = misses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|found| found.1).or_else(level)?;
        Some((at - from).try_normalize()?.clamp(Vec3::NEG_ONE, Vec3::ONE))
    }
}

/// A player who is out of the round is shown one who is still in it.
fn spectate(
    link: Res<Link>,
    figures: Query<(&Identity, &Looks)>,
    mut selection: ResMut<Selection>,
) {
    let named = |name: Option<&str>| figures.iter().find(|it| Some(it.0.name.as_str()) == name);
    let is_out = |it: (&Identity, &Looks)| matches!(it.1.life, Some(Life::Dead | Life::Captured));
    let comrade = || {
        figures
            .iter()
            .filter(|it| it.0.model == "escapee" && !it.1.is_down)
            .min_by_key(|it| it.0.id)
    };
    let shown = match named(link.player()) {
        Some(own) if !is_out(own) => Some(own),
        _ => named(selection.0.as_deref()).filter(|&it| !is_out(it)).or_else(comrade),
    };
    if let Some((identity, _)) = shown.filter(|it| selection.0.as_ref() != Some(&it.0.name)) {
        selection.0 = Some(identity.name.clone());
    }
}

fn play(
    (keys, buttons, link): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>, Res<Link>),
    aim: Aim,
    figures: Query<(&Identity, &Looks)>,
    camera: Single<&Transform, With<Camera3d>>,
    mut control: ResMut<PlayerControl>,
    (mut requests, mut stance): (MessageWriter<PlayerRequest>, Local<Stance>),
) {
    for (key, low) in [(KeyCode::KeyC, Stance::Crouched), (KeyCode::KeyZ, Stance::Prone)] {
        if keys.just_pressed(key) {
            *stance = if *stance == low { Stance::Standing } else { low };
        }
    }
    let is_riding = figures.iter().any(|(identity, looks)| {
        Some(identity.name.as_str()) == link.player() && looks.riding.is_some()
    });
    let (push, is_shifted) =
        (arrows(&keys), keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight]));
    control.0 = if is_riding {
        *stance = Stance::Standing;
        Control::of_driving_keys(push.into(), keys.pressed(KeyCode::Space))
    } else {
        let way = *camera.right() * push.x + Vec3::Y.cross(*camera.right()) * push.y;
        Control::of_walking_keys(way.xz().into(), is_shifted).in_stance(*stance)
    };
    if buttons.pressed(MouseButton::Left)
        && let Some(direction) = aim.direction(link.player())
    {
        control.0 = control.0.firing(direction.into());
    }
    for (key, request) in [
        (KeyCode::KeyE, PlayerRequest::Enter),
        (KeyCode::KeyQ, PlayerRequest::Leave),
        (KeyCode::KeyR, PlayerRequest::Scavenge),
        (KeyCode::KeyG, PlayerRequest::Throw),
        (KeyCode::KeyV, PlayerRequest::Open),
        (KeyCode::KeyX, PlayerRequest::Cut),
        (KeyCode::KeyB, PlayerRequest::TakeDown),
        (KeyCode::KeyU, PlayerRequest::Surrender),
        (KeyCode::KeyK, PlayerRequest::Follow),
        (KeyCode::KeyL, PlayerRequest::Wait),
        (KeyCode::KeyP, PlayerRequest::GoOn),
    ] {
        requests.write_batch(keys.just_pressed(key).then_some(request));
    }
}
