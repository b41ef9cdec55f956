//! A server. The view runs a little behind it, so that there are always two poses to go between.

use bevy::prelude::*;
use dragnet_core::TICKS_PER_SECOND;
use dragnet_net::{Bulletin, ServerClock, Steps};
use dragnet_sim::{Happened, Identity, Looks, Pose};

use crate::trail::{Trail, trail_bundle};
use crate::{Mind, Playback};

const DELAY_TICKS: f64 = 7.0;
/// Further than this from where it should be, the view's clock jumps instead of drifting.
const MAX_DRIFT_TICKS: f64 = 30.0;
/// The share of its drift that the clock makes up in a second.
const PULL: f64 = 2.0;

/// It is there while the source is a server.
#[derive(Resource, Default)]
pub(crate) struct Remote {
    clock: Option<ServerClock>,
    pub shown: f64,
}

/// A shot is judged against what was on the screen when the trigger was pulled.
pub(crate) fn note_shown_tick(playback: Res<Playback>, mut steps: ResMut<Steps>) {
    steps.shown = Some(playback.ticks);
}

pub(crate) fn take_bulletins(
    mut bulletins: ResMut<Messages<Bulletin>>,
    mut mind: ResMut<Mind>,
    mut happened: MessageWriter<Happened>,
) {
    for Bulletin { insight, events, .. } in bulletins.drain() {
        mind.0 = Some(insight);
        let entries = events.iter().filter_map(|line| serde_json::from_str(line).ok());
        happened.write_batch(entries.map(Happened));
    }
}

pub(crate) fn start_trails(
    newcomers: Query<(Entity, &Identity), Without<Trail>>,
    mut commands: Commands,
) {
    for (entity, identity) in &newcomers {
        commands.entity(entity).try_insert(trail_bundle(identity));
    }
}

pub(crate) fn follow_server(
    clocks: Query<&ServerClock>,
    mut figures: Query<(&Pose, &Looks, &mut Trail)>,
    time: Res<Time<Real>>,
    mut remote: ResMut<Remote>,
    mut playback: ResMut<Playback>,
) {
    if let Some(&clock) = clocks.iter().next() {
        let is_news = remote.clock.replace(clock) != Some(clock);
        for (pose, looks, mut trail) in figures.iter_mut().filter(|it| is_news || it.2.is_empty()) {
            trail.extend(clock.tick, *pose, looks.riding);
        }
        remote.shown = next_shown(remote.shown, clock.tick as f64, time.delta_secs_f64());
    }
    playback.ticks = remote.shown;
}

/// The tick to show after a frame of so many seconds.
fn next_shown(shown: f64, newest: f64, seconds: f64) -> f64 {
    let (running, aim) = (shown + seconds * TICKS_PER_SECOND as f64, newest - DELAY_TICKS);
    let next = match aim - running {
        drift if drift.abs() > MAX_DRIFT_TICKS => aim,
        drift => running + drift * (PULL * seconds).min(1.0),
    };
    next.clamp(0.0, newest)
}
