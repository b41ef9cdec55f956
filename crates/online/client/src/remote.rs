//! A server. The view runs a little behind it, so that there are always two poses to go between.

use bevy::prelude::*;
use dragnet_core::TICKS_PER_SECOND;
use dragnet_net::{Bulletin, Link, ServerClock, Steps, Ticket};
use dragnet_sim::{Happened, Identity, Looks, Pose};

use crate::trail::{Trail, trail_bundle};
use crate::{Mind, Playback};

const DELAY_TICKS: f64 = 7.0;
/// Further than this from where it should be, the view's clock jumps instead of drifting.
const MAX_DRIFT_TICKS: f64 = 30.0;
/// The share of its drift that the clock makes up in a second.
const PULL: f64 = 2.0;

pub(crate) struct Remote {
    ticket: Option<Ticket>,
    clock: Option<ServerClock>,
    shown: f64,
}

/// A shot is judged against what was on the screen when the trigger was pulled.
pub(crate) fn note_shown_tick(playback: Res<Playback>, mut steps: ResMut<Steps>) {
    steps.shown = Some(playback.ticks);
}

impl Remote {
    pub fn new(ticket: Ticket) -> Self {
        Self { ticket: Some(ticket), clock: None, shown: 0.0 }
    }

    pub fn show(&mut self, world: &mut World) -> f64 {
        if let Some(Err(error)) = self.ticket.take().map(|ticket| ticket.connect(world)) {
            world.insert_resource(Link::failed(&error));
        }
        for Bulletin { insight, events, .. } in
            world.resource_mut::<Messages<Bulletin>>().drain().collect::<Vec<_>>()
        {
            world.insert_resource(Mind(Some(insight)));
            world.write_message_batch(
                events.iter().filter_map(|line| serde_json::from_str(line).ok()).map(Happened),
            );
        }
        let Some(&clock) = world.query::<&ServerClock>().iter(world).next() else {
            return self.shown;
        };
        let mut newcomers = world.query_filtered::<(Entity, &Identity), Without<Trail>>();
        for (entity, bundle) in newcomers
            .iter(world)
            .map(|(entity, identity)| (entity, trail_bundle(identity)))
            .collect::<Vec<_>>()
        {
            world.entity_mut(entity).insert(bundle);
        }
        let is_news = self.clock.replace(clock) != Some(clock);
        for (pose, looks, mut trail) in world.query::<(&Pose, &Looks, &mut Trail)>().iter_mut(world)
        {
            if is_news || trail.is_empty() {
                trail.extend(clock.tick, *pose, looks.riding);
            }
        }
        let (seconds, aim) =
            (world.resource::<Time<Real>>().delta_secs_f64(), clock.tick as f64 - DELAY_TICKS);
        let running = self.shown + seconds * TICKS_PER_SECOND as f64;
        self.shown = if (aim - running).abs() > MAX_DRIFT_TICKS {
            aim
        } else {
            running + (aim - running) * (PULL * seconds).min(1.0)
        };
        self.shown = self.shown.clamp(0.0, clock.tick as f64);
        self.shown
    }
}
