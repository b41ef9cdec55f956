//! Builds both worlds, steps them, and is the only thing that holds the two.

use std::num::NonZeroUsize;

use bevy_app::{App, SubApp};
use bevy_ecs::prelude::*;
use dragnet_convoy::{Places, convoy_status};
use dragnet_core::{
    Directory, Event, Journal, JournalEntry, Reason, Refusal, SavedWorld, Sense, SimWorld, Tick,
    Workers, state_hash,
};
use dragnet_field::{Round, Stage};
use dragnet_hq::{Hq, HqView};
use dragnet_physics::{Odometer, PhysicsCache, restore_bodies};
use dragnet_radio::{Delivered, send_command};
use serde::{Deserialize, Serialize};

use crate::{
    Action, Body, ConvoyStatus, Figure, Insight, Ledger, Position, RoundStatus, Setup, figure,
    insight, invariants, names, perform, round, view,
};

/// One sealed world. The same setup and the same actions at the same ticks give the same run, to the bit.
pub struct Simulation {
    field: SubApp,
    hq: Hq,
}

/// Both worlds' own state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedWorlds {
    field: SavedWorld,
    hq: SavedWorld,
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
            dragnet_forces::plugin(setup.catalog.clone(), rules.budget, rules.wounds),
            dragnet_driving::plugin(rules.driving, rules.sight.woods()),
        ));
        app.add_plugins(dragnet_convoy::plugin((
            rules.convoy,
            rules.cargo,
            rules.plan,
            rules.start,
        )));
        app.add_plugins((
            dragnet_radio::plugin(setup.coverage()),
            dragnet_field::plugin((rules.field, rules.sight, rules.infantry, rules.round)),
        ));
        let hq = Hq::new(setup.seed, setup.briefing());
        app.insert_resource(Places(setup.places.clone())).insert_resource(setup);
        Self { field: std::mem::take(app.main_mut()), hq }
    }

    #[doc(hidden)]
    pub fn save(&self) -> (SavedWorlds, PhysicsCache) {
        (
            SavedWorlds { field: SavedWorld::of(self.world()), hq: self.hq.save() },
            PhysicsCache::of(self.world()),
        )
    }

    #[doc(hidden)]
    pub fn restore(
        setup: Setup,
        saved: &SavedWorlds,
        physics_cache: &[u8],
    ) -> Result<Self, String> {
        let mut simulation = Self::new(setup);
        saved.field.restore(simulation.field.world_mut())?;
        simulation.hq.restore(&saved.hq)?;
        if !restore_bodies(simulation.field.world_mut(), physics_cache) {
            tracing::warn!(
                "the save is from another version, so the run goes on nearly but not exactly as it would have"
            );
        }
        Ok(simulation)
    }

    /// Sets how many threads a tick may use. The run is the same with any number.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.field.insert_resource(Workers::new(threads));
    }

    /// Carries an action out now, between two ticks. A refusal is in the journal too.
    pub fn apply(&mut self, action: &Action) -> Result<(), Refusal> {
        tracing::debug!(tick = self.tick(), ?action, "applying");
        perform::apply(self.field.world_mut(), &mut self.hq, action)
    }

    /// Advances one tick, which is 1/60 s.
    pub fn step(&mut self) {
        let world = self.field.world_mut();
        world.run_schedule(Sense);
        let Delivered { reports, commands: delivered } = std::mem::take(&mut *world.resource_mut());
        for command in self.hq.step(&reports) {
            send_command(world, command);
        }
        world.resource_mut::<Journal>().extend(self.hq.take_journal());
        for (group, command) in delivered {
            let veto = self.hq.still_wants(&command).then_some(()).ok_or(Reason::Vetoed);
            if let Err(reason) = veto.and_then(|()| dragnet_field::obey(world, group, &command)) {
                let (order, to) = (command.directive.word(), command.to);
                world.record(Event::CommandIgnored { command: command.id.0, to, order, reason });
            }
        }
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
        state_hash(self.world()) ^ self.hq.state_hash().rotate_left(1)
    }

    /// What HQ believes, which may be far from the truth.
    pub fn hq(&self) -> HqView {
        self.hq.view()
    }

    /// Every convoy that has been dispatched, in order.
    pub fn convoys(&self) -> Vec<ConvoyStatus> {
        convoy_status(self.world())
    }

    /// How far the escape has got.
    pub fn stage(&self) -> Stage {
        self.world().resource::<Round>().stage
    }

    /// How the escape stands, and what has been fired and stored.
    pub fn round(&self) -> RoundStatus {
        round::status(self.world())
    }

    /// Every vehicle and every person on foot, in order of creation.
    pub fn bodies(&self) -> Vec<Body> {
        view::bodies(self.world())
    }

    /// A vehicle or a person by name. A patrol's name gives its first active member.
    pub fn body(&self, name: &str) -> Option<Body> {
        view::body(self.world(), names::body(self.world(), name).ok()?)
    }

    /// Orders, states, messages and beliefs together.
    pub fn insight(&self) -> Insight {
        Insight {
            tick: self.tick(),
            bodies: self.bodies(),
            convoys: self.convoys(),
            courses: insight::courses(self.world()),
            messages: insight::messages(self.world()),
            hq: self.hq(),
            round: self.round(),
        }
    }

    #[doc(hidden)]
    pub fn figures(&self) -> Vec<Figure> {
        figure::figures(self.world())
    }

    #[doc(hidden)]
    pub fn pulse(&self) -> u64 {
        figure::pulse(self.world())
    }

    /// The count of entities in the field.
    pub fn entity_count(&self) -> usize {
        self.world().resource::<Directory>().count()
    }

    /// The force ledger.
    pub fn ledger(&self) -> Ledger {
        view::ledger(self.world())
    }

    /// What is wrong, if the budgets, the count of bodies, the waypoints, the cargo, the ammunition, the poses or the count of beliefs are.
    pub fn broken_invariant(&self) -> Option<String> {
        invariants::first_broken(self.world(), &self.hq)
    }

    #[doc(hidden)]
    pub fn broken_invariant_in_turn(&self) -> Option<String> {
        invariants::broken_in_turn(self.world(), &self.hq)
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

/// The digest of HQ's state alone, for this project's tests.
pub fn hq_state_hash(simulation: &Simulation) -> u64 {
    simulation.hq.state_hash()
}
