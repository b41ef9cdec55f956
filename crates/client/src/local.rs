//! A run in this process. It keeps a world of its own, and the host's sees only copies.

use bevy::prelude::*;
use dragnet_scenario::Run;
use dragnet_sim::{Action, Position};

use crate::trail::show_frame;
use crate::{Act, Happened, Mind};

const TICKS_PER_INSIGHT: u64 = 6;

/// Put it on your own player's entity. Its `Transform` becomes the pose of the escapee of this
/// name at every tick, and he is spawned if he does not exist.
#[derive(Component, Clone, Debug)]
pub struct HostControlled(pub String);

pub(crate) struct Local<'a> {
    pub run: &'a mut Run,
    /// Whether nothing of it has been shown yet.
    pub is_new: bool,
}

impl Local<'_> {
    /// Steps until the moment lies between the last two ticks, and says what can be shown.
    pub fn show(&mut self, world: &mut World, wanted: f64) -> f64 {
        let (is_new, before) = (self.is_new, self.tick());
        let wanted = wanted.max(before as f64 - if is_new { 0.0 } else { 1.0 });
        if is_new {
            world.write_message_batch(self.run.events().iter().cloned().map(Happened));
        }
        for Act(action) in world.resource_mut::<Messages<Act>>().drain() {
            // A refusal comes back as an event.
            self.run.apply(&action).ok();
        }
        let puppets: Vec<_> = world
            .query::<(&HostControlled, &Transform)>()
            .iter(world)
            .map(|(name, at)| (name.0.clone(), *at))
            .collect();
        while (self.tick() as f64) < wanted && !self.run.has_ended() {
            if self.tick() > before && (self.tick() + 1) as f64 >= wanted
                || is_new && self.tick() == before
            {
                show_frame(world, self.tick(), &dragnet_sim::probe::figures(self.run.simulation()));
            }
            puppets.iter().for_each(|(name, transform)| self.pose(name, transform));
            world.write_message_batch(self.run.step().iter().cloned().map(Happened));
        }
        if is_new || self.tick() > before {
            show_frame(world, self.tick(), &dragnet_sim::probe::figures(self.run.simulation()));
        }
        let (mind, is_paused) = (
            &world.resource::<Mind>().0,
            world.resource::<crate::Playback>().paused || self.run.has_ended(),
        );
        if mind.as_ref().is_none_or(|mind| {
            self.tick() >= mind.tick + if is_paused { 1 } else { TICKS_PER_INSIGHT }
        }) {
            world.insert_resource(Mind(Some(self.run.simulation().insight())));
        }
        wanted.min(self.tick() as f64)
    }

    fn tick(&self) -> u64 {
        self.run.simulation().tick()
    }

    fn pose(&mut self, name: &str, transform: &Transform) {
        let (at, ahead) = (transform.translation, transform.forward());
        if self.run.simulation().odometer(name).is_none() {
            self.run.apply(&Action::spawn_escapee(name, Position::Xz(at.x, at.z))).ok();
        }
        self.run
            .apply(&Action::pose(name, at.into(), ops::atan2(ahead.x, -ahead.z).to_degrees()))
            .ok();
    }
}
