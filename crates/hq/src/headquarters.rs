//! HQ's world, and the few doors into it.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_app::{App, SubApp};
use bevy_ecs::prelude::*;
use dragnet_map::{Danger, Map};
use dragnet_signals::core::{
    self, Journal, JournalEntry, Seconds, Sections, Sense, Shape, SimWorld, Tick,
};
use dragnet_signals::{Command, Report};
use dragnet_view::HqView;
use glam::Vec2;

use crate::belief::Belief;
use crate::outbox::Outbox;
use crate::{
    BeliefRules, HoldRules, Need, SearchRules, SupplyRules, coverage, halts, intake, outbox,
    returns, supply, tasking, units, view,
};

/// What the names of HQ's sections begin with.
const SECTIONS: &str = "hq";

/// All that HQ knows before any report.
#[derive(Resource, Clone)]
pub struct Briefing {
    pub map: Arc<Map>,
    pub places: BTreeMap<String, Vec2>,
    pub air_time: Seconds,
    pub belief: BeliefRules,
    pub search: SearchRules,
    pub hold: HoldRules,
    pub supply: SupplyRules,
    pub base_radius: f32,
}

/// Its commands follow from its briefing and its reports, and from nothing else.
pub struct Hq(SubApp);

impl Hq {
    pub fn new(seed: u64, briefing: Briefing) -> Self {
        let mut app = App::empty();
        app.add_plugins(core::plugin(seed)).insert_resource(briefing);
        app.add_plugins((
            intake::plugin,
            units::plugin,
            coverage::plugin,
            outbox::plugin,
            halts::plugin,
            tasking::plugin,
            returns::plugin,
            supply::plugin,
        ));
        Self(std::mem::take(app.main_mut()))
    }

    /// Advances one tick, on which these reports were delivered.
    pub fn step(&mut self, reports: &[Report]) -> Vec<Command> {
        let world = self.0.world_mut();
        world.run_schedule(Sense);
        reports.iter().for_each(|report| intake::receive(world, report));
        world.run_schedule(Tick);
        world.clear_trackers();
        std::mem::take(&mut world.resource_mut::<Outbox>().commands)
    }

    /// Whether a command that is being delivered is still wanted. Asking teaches HQ nothing.
    pub fn still_wants(&self, command: &Command) -> bool {
        halts::still_stands(self.0.world(), command)
    }

    /// The bases that lack ammunition, the most pressing first, and what a convoy should keep away from.
    pub fn plan_supply(&self) -> (Vec<Need>, Vec<Danger>) {
        (supply::needs(self.0.world()), supply::dangers(self.0.world()))
    }

    /// HQ sees a convoy off itself, so this needs no radio.
    pub fn note_supply_sent(&mut self, base: &str) {
        supply::note_sent(self.0.world_mut(), base);
    }

    pub fn belief_count(&self) -> usize {
        self.0.world().each::<Belief>().count()
    }

    pub fn take_journal(&mut self) -> Vec<JournalEntry> {
        self.0.world_mut().resource_mut::<Journal>().take()
    }

    pub fn state_hash(&self) -> u64 {
        core::state_hash(self.0.world())
    }

    pub fn save(&self, sections: &mut Sections) {
        core::save_world(self.0.world(), SECTIONS, sections);
    }

    pub fn restore(&mut self, sections: &Sections) -> Result<(), String> {
        core::restore_world(self.0.world_mut(), SECTIONS, sections)
    }

    pub fn schema(&self) -> Vec<(String, Shape)> {
        core::world_schema(self.0.world(), SECTIONS)
    }

    pub fn view(&self) -> HqView {
        view::view(self.0.world())
    }
}
