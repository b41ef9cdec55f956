//! Builds the world, and steps it.

use std::num::NonZeroUsize;

use bevy_app::{App, SubApp};
use bevy_ecs::prelude::*;
use dragnet_convoy::convoy_status;
use dragnet_core::{Journal, JournalEntry, Refusal, SimWorld, Tick, Workers, state_hash};
use dragnet_physics::Odometer;

use crate::{
    Action, Body, ConvoyStatus, Ledger, Position, Setup, invariants, names, perform, view,
};

/// One sealed world. The same setup and the same actions at the same ticks give the same run, to the bit.
pub struct Simulation {
    field: SubApp,
}

impl Simulation {
    #[doc(hidden)]
    pub fn new(setup: Setup) -> Self {
        let (mut app, rules) = (App::empty(), &setup.rules);
        app.add_plugins((
            dragnet_core::plugin(setup.seed),
            dragnet_physics::plugin(setup.map.clone()),
        ));
        app.add_plugins((
            dragnet_forces::plugin(setup.catalog.clone(), rules.budget),
            dragnet_driving::plugin(rules.driving),
        ));
        app.add_plugins(dragnet_convoy::plugin((
            rules.convoy,
            rules.cargo,
            rules.plan,
            rules.start,
        )));
        app.insert_resource(setup);
        Self { field: std::mem::take(app.main_mut()) }
    }

    /// Sets how many threads a tick may use. The run is the same with any number.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.field.insert_resource(Workers::new(threads));
    }

    /// Carries an action out now, between two ticks. A refusal is in the journal too.
    pub fn apply(&mut self, action: &Action) -> Result<(), Refusal> {
        tracing::debug!(tick = self.tick(), ?action, "applying");
        perform::apply(self.field.world_mut(), action)
    }

    /// Advances one tick, which is 1/60 s.
    pub fn step(&mut self) {
        let world = self.field.world_mut();
        world.run_schedule(Tick);
        world.clear_trackers();
    }

    /// The count of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.world().now().0
    }

    /// The simulated time.
    pub fn seconds(&self) -> f64 {
        self.world().now().seconds()
    }

    /// What has happened since the last call.
    pub fn take_journal(&mut self) -> Vec<JournalEntry> {
        self.field.world_mut().resource_mut::<Journal>().take()
    }

    /// A digest of all state.
    pub fn state_hash(&self) -> u64 {
        state_hash(self.world())
    }

    /// Every convoy that has been dispatched, in order.
    pub fn convoys(&self) -> Vec<ConvoyStatus> {
        convoy_status(self.world())
    }

    /// Every vehicle and every person on foot, in order of creation.
    pub fn bodies(&self) -> Vec<Body> {
        view::bodies(self.world())
    }

    /// A vehicle or a person by name. A patrol's name gives its first active member.
    pub fn body(&self, name: &str) -> Option<Body> {
        view::body(self.world(), names::body(self.world(), name).ok()?)
    }

    /// The force ledger.
    pub fn ledger(&self) -> Ledger {
        view::ledger(self.world())
    }

    /// What is wrong, if the budgets, the count of bodies, the waypoints, the cargo or the poses are.
    pub fn broken_invariant(&self) -> Option<String> {
        invariants::first_broken(self.world())
    }

    /// The metres that a vehicle or person has travelled.
    pub fn odometer(&self, name: &str) -> Option<f64> {
        Some(self.world().get::<Odometer>(names::body(self.world(), name).ok()?)?.0)
    }

    #[doc(hidden)]
    pub fn resolve(&mut self, position: &Position) -> Option<[f32; 3]> {
        position.resolve(self.field.world_mut()).ok().map(|at| at.to_array())
    }

    fn world(&self) -> &World {
        self.field.world()
    }
}

/// The true world, for this project's tests and benchmarks. The `dragnet` library does not offer it.
pub fn internals(simulation: &mut Simulation) -> &mut World {
    simulation.field.world_mut()
}
