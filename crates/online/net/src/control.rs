//! Sends what a player asks of his body, a step for each tick.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use dragnet_core::TICKS_PER_SECOND;
use dragnet_view::Control;

use crate::steps::REPEATED;
use crate::{Input, Link, ServerClock, Step, Steps};

pub(crate) fn plugin(app: &mut App) {
    let is_playing = |link: Option<Res<Link>>| link.is_some_and(|it| it.player().is_some());
    app.init_resource::<Steps>().add_systems(
        Update,
        take_steps.in_set(StepSystems).run_if(in_state(ClientState::Connected)).run_if(is_playing),
    );
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct StepSystems;

/// What the player asks of his body. Set it, and it is sent until you set it again.
#[derive(Resource, Default, Debug)]
pub struct PlayerControl(pub Control);

fn take_steps(
    (control, time): (Res<PlayerControl>, Res<Time<Real>>),
    clock: Query<&ServerClock>,
    mut steps: ResMut<Steps>,
    mut inputs: MessageWriter<Input>,
) {
    let seen = steps.shown.or_else(|| Some(clock.single().ok()?.tick as f64));
    let step = Step {
        control: match (steps.pose, control.0.facing) {
            (Some((_, degrees)), None) => control.0.facing(degrees),
            _ => control.0,
        },
        pose: steps.pose.map(|(at, _)| at.into()),
        seen: seen.filter(|_| control.0.fire.is_some()),
    };
    let count = steps.advance(step, time.delta_secs() * TICKS_PER_SECOND as f32);
    if count > 0 {
        inputs.write(steps.input(count + REPEATED));
    }
}
