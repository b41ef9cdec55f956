//! A puppet on a server. Its poses go with the player's steps, and the server walks him after them.

use bevy::prelude::*;
use dragnet_net::{LatestOwnState, Link, Steps};
use dragnet_sim::Mover;

use super::{move_to, puppets, whereabouts};
use crate::Corrected;
use crate::landscape::in_space;
use crate::prediction::Predictor;

/// The puppet may be this far from where the server has him, since its walls and slopes are not quite ours.
const TOLERATED_M: f32 = 1.0;
/// From further than this the server has moved him itself, or has given up following.
const PULLED_BACK_M: f32 = 2.5;

#[derive(Default)]
pub(crate) struct Tether {
    /// Whether the puppet has been put where he is, since he was last down or riding.
    is_tied: bool,
    last_beat: Option<u64>,
}

pub(crate) fn own_puppet(world: &mut World) -> Option<Entity> {
    let name = world.get_resource::<Link>()?.player()?.to_owned();
    puppets(world).into_iter().find(|puppet| puppet.1 == name).map(|puppet| puppet.0)
}

pub(crate) fn offer_pose(world: &mut World) {
    let is_tied = world.get_resource::<Predictor>().is_some_and(|it| it.tether.is_tied);
    let pose = own_puppet(world).filter(|_| is_tied).and_then(|puppet| whereabouts(world, puppet));
    world.resource_mut::<Steps>().pose = pose.map(|(at, facing)| (at.xz(), facing));
}

pub(crate) fn correct_pose(world: &mut World) {
    let (puppet, state) = (own_puppet(world), world.resource::<LatestOwnState>().0.clone());
    let tether = &mut world.resource_mut::<Predictor>().into_inner().tether;
    let Some(state) = state.filter(|it| tether.last_beat.replace(it.beat) != Some(it.beat)) else {
        return;
    };
    let (Some(puppet), Some(Mover::OnFoot { at, .. })) = (puppet, state.mover) else {
        tether.is_tied = false;
        return;
    };
    let (at, was_tied) = (in_space(at), std::mem::replace(&mut tether.is_tied, true));
    let claimed = world.resource::<Steps>().numbered(state.step).and_then(|step| step.pose);
    let gap = claimed.map_or(Vec2::ZERO, |claimed| at.xz() - Vec2::from(claimed));
    let now = whereabouts(world, puppet).map_or(at, |it| it.0);
    if !was_tied || !gap.is_finite() || gap.length() > PULLED_BACK_M {
        move_to(world, puppet, at);
        world.resource_mut::<Steps>().correct_poses(|_| None);
    } else if gap.length() > TOLERATED_M {
        move_to(world, puppet, now + Vec3::new(gap.x, 0.0, gap.y));
        world.resource_mut::<Steps>().correct_poses(|pose| Some(pose + gap));
    }
    if was_tied && gap.length() > TOLERATED_M {
        world.write_message(Corrected { metres: gap.length() });
    }
}

/// Where the player's own figure is shown, while it follows a puppet.
pub(crate) fn shown_at(world: &mut World) -> Option<Transform> {
    let puppet = own_puppet(world).filter(|_| world.resource::<Predictor>().tether.is_tied)?;
    let (at, facing) = whereabouts(world, puppet)?;
    Some(Transform::from_translation(at).with_rotation(Quat::from_rotation_y(-facing.to_radians())))
}
