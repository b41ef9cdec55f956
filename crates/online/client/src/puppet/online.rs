//! A puppet on a server. Its poses go with the player's steps, and the server walks him after them.

use bevy::prelude::*;
use dragnet_net::{LatestOwnState, Link, Steps};
use dragnet_sim::Mover;

use super::body::Puppets;
use crate::Corrected;
use crate::landscape::in_space;

/// The puppet may be this far from where the server has him, since its walls and slopes are not quite ours.
const TOLERATED_M: f32 = 1.0;
/// From further than this the server has moved him itself, or has given up following.
const PULLED_BACK_M: f32 = 2.5;

#[derive(Resource, Default)]
pub(crate) struct Tether {
    /// Whether the puppet has been put where he is, since he was last down or riding.
    is_tied: bool,
    last_beat: Option<u64>,
}

fn own_puppet(puppets: &Puppets, link: Option<Res<Link>>) -> Option<Entity> {
    puppets.named(link?.player()?)
}

pub(crate) fn offer_pose(
    puppets: Puppets,
    link: Option<Res<Link>>,
    tether: Res<Tether>,
    mut steps: ResMut<Steps>,
) {
    let puppet = own_puppet(&puppets, link).filter(|_| tether.is_tied);
    steps.pose = puppet.and_then(|it| puppets.whereabouts(it)).map(|(at, turn)| (at.xz(), turn));
}

pub(crate) fn correct_pose(
    mut puppets: Puppets,
    link: Option<Res<Link>>,
    latest: Res<LatestOwnState>,
    mut tether: ResMut<Tether>,
    mut steps: ResMut<Steps>,
    mut corrections: MessageWriter<Corrected>,
) {
    let (puppet, state) = (own_puppet(&puppets, link), latest.0.clone());
    let Some(state) = state.filter(|it| tether.last_beat.replace(it.beat) != Some(it.beat)) else {
        return;
    };
    let (Some(puppet), Some(Mover::OnFoot { at, .. })) = (puppet, state.mover) else {
        tether.is_tied = false;
        return;
    };
    let (at, was_tied) = (in_space(at), std::mem::replace(&mut tether.is_tied, true));
    let claimed = steps.numbered(state.step).and_then(|step| step.pose);
    let gap = claimed.map_or(Vec2::ZERO, |claimed| at.xz() - Vec2::from(claimed));
    let now = puppets.whereabouts(puppet).map_or(at, |it| it.0);
    if !was_tied || !gap.is_finite() || gap.length() > PULLED_BACK_M {
        puppets.move_to(puppet, at);
        steps.correct_poses(|_| None);
    } else if gap.length() > TOLERATED_M {
        puppets.move_to(puppet, now + Vec3::new(gap.x, 0.0, gap.y));
        steps.correct_poses(|pose| Some(pose + gap));
    }
    if was_tied && gap.length() > TOLERATED_M {
        corrections.write(Corrected { metres: gap.length() });
    }
}

/// Where the player's own figure is shown, while it follows a puppet.
pub(crate) fn shown_at(
    puppets: Puppets,
    link: Option<Res<Link>>,
    tether: Res<Tether>,
) -> Option<Transform> {
    let (at, facing) =
        puppets.whereabouts(own_puppet(&puppets, link).filter(|_| tether.is_tied)?)?;
    Some(Transform::from_translation(at).with_rotation(Quat::from_rotation_y(-facing.to_radians())))
}
