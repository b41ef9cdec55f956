//! A run in this process. It keeps a world of its own, and the host's sees only copies.

use std::io::Write;

use bevy::prelude::*;
use dragnet_net::show_alterations;
use dragnet_runner::{RecordingWriter, Run};
use dragnet_sim::{Act, Happened, probe};

use crate::puppet::local::{Puppeteer, pull_strings, show_status, take_input};
use crate::trail::show_frame;
use crate::{Mind, Playback};

const TICKS_PER_INSIGHT: u64 = 6;

pub(crate) type Recording = RecordingWriter<Box<dyn Write + Send>>;

pub(crate) struct Local {
    pub run: Run,
    recording: Option<Recording>,
    puppeteer: Puppeteer,
}

impl Local {
    pub fn new(run: Run, recording: Option<Recording>) -> Self {
        Self { run, recording, puppeteer: Puppeteer::default() }
    }

    /// Steps until the moment lies between the last two ticks, and says what can be shown.
    /// `is_new` says that nothing of it has been shown yet.
    pub fn show(&mut self, world: &mut World, wanted: f64, is_new: bool) -> f64 {
        let before = self.tick();
        let wanted = wanted.max(before as f64 - if is_new { 0.0 } else { 1.0 });
        if is_new {
            world.write_message_batch(self.run.events().iter().cloned().map(Happened));
        }
        for Act(action) in world.resource_mut::<Messages<Act>>().drain() {
            // A refusal comes back as an event.
            self.run.apply(&action).ok();
        }
        world.run_system_cached_with(take_input, (&mut self.puppeteer, &mut self.run)).ok();
        while (self.tick() as f64) < wanted && !self.run.has_ended() {
            let left = (wanted.ceil() as u64).saturating_sub(self.tick());
            if self.tick() > before && left == 1 || is_new && self.tick() == before {
                show_frame(world, self.tick(), &probe::figures(self.run.simulation()));
            }
            let strings = (&mut self.puppeteer, &mut self.run, left);
            world.run_system_cached_with(pull_strings, strings).ok();
            world.write_message_batch(self.run.step().iter().cloned().map(Happened));
            self.record();
        }
        if is_new || self.tick() > before {
            show_frame(world, self.tick(), &probe::figures(self.run.simulation()));
            show_alterations(world, probe::alterations(self.run.simulation()));
            world.run_system_cached_with(show_status, &self.run).ok();
        }
        let is_paused = world.resource::<Playback>().paused || self.run.has_ended();
        let interval = if is_paused { 1 } else { TICKS_PER_INSIGHT };
        if world
            .resource::<Mind>()
            .0
            .as_ref()
            .is_none_or(|mind| self.tick() >= mind.tick + interval)
        {
            world.insert_resource(Mind(Some(self.run.simulation().insight())));
        }
        wanted.min(self.tick() as f64)
    }

    fn tick(&self) -> u64 {
        self.run.simulation().tick()
    }

    fn record(&mut self) {
        if let Some(Err(error)) = self.recording.as_mut().map(|it| it.observe(&self.run)) {
            tracing::error!(%error, "the recording has ended");
            self.recording = None;
        }
        if self.run.has_ended() {
            self.finish_recording();
        }
    }

    fn finish_recording(&mut self) {
        if let Some(Err(error)) = self.recording.take().map(|it| it.finish(&self.run)) {
            tracing::error!(%error, "the end of the recording could not be written");
        }
    }
}

impl Drop for Local {
    fn drop(&mut self) {
        self.finish_recording();
    }
}
