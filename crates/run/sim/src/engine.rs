//! Builds, steps and saves a simulation.

use std::num::NonZeroUsize;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_convoy::Holds;
use dragnet_core::{
    Copied, GameEvent, Journal, JournalEntry, Reason, Refusal, Restored, Sections, Sense, Shape,
    SimWorld, Tick, WithParams, Workers, copy_world, restore_world, world_schema,
};
use dragnet_forces::{Places, Skill};
use dragnet_hq_protocol::Answer;
use dragnet_perception::Conditions;
use dragnet_physics::{PhysicsCache, restore_bodies};
use dragnet_radio::{Delivered, SendCommand};
use dragnet_signals::{Command, Directive};
use dragnet_units::{ReportStatus, take_command};
use dragnet_view::HqView;

use crate::action::{Act, Action};
use crate::command::{CommandPost, HqLines};
use crate::effort::Effort;
use crate::host::{FIELD, Resumed, check_all_is_registered, take_acts};
use crate::setup::Setup;
use crate::simulation::Simulation;
use crate::{perform, soundness};

/// It rises whenever the same inputs can lead to another run, or to another hash of it.
pub const SIMULATION_VERSION: u32 = 14;
/// What a run does to its simulation. It is a trait so that the `dragnet` library can leave it out.
pub trait Engine: Sized {
    fn new(setup: Setup) -> Self;
    /// The quick part of a save. The rest can be done on any thread.
    fn copy(&self) -> (Copied, PhysicsCache);
    fn save(&self) -> (Sections, PhysicsCache) {
        let (worlds, physics) = self.copy();
        (worlds.encode(), physics)
    }
    /// The shape of each section that `save` gives.
    fn schema(&self) -> Vec<(String, Shape)>;
    fn restore(setup: Setup, saved: &Sections, physics_cache: &[u8]) -> Result<Self, String>;
    /// Saves, and goes on from that save in new worlds.
    fn reload(&mut self) -> Result<(), String>;
    /// The run is the same with any number.
    fn set_threads(&mut self, threads: NonZeroUsize);
    /// Carries an action out now, between two ticks. A refusal is in the journal too.
    fn apply(&mut self, action: &Action) -> Result<(), Refusal>;
    /// Whether an action plans routes, and this tick has planned so many that it would be late.
    fn has_planned_enough_for(&self, action: &Action) -> bool;
    /// What an action comes to once each of its `OneOf`s has been drawn.
    fn choose<'a>(&mut self, action: &'a Action) -> Vec<&'a Action>;
    fn step(&mut self);
    /// What has happened since the last call.
    fn take_journal(&mut self) -> Vec<JournalEntry>;
    /// What has crossed HQ's border since the last call.
    fn take_hq_lines(&mut self) -> HqLines;
    /// Why the program that is HQ has failed, if it has.
    fn hq_fault(&self) -> Option<String>;
    /// Gives a replay what such a program said in the second to come, and what it then believed.
    fn play_back_hq(&mut self, answers: Vec<(u64, Answer)>, view: &HqView);
}

#[doc(hidden)]
impl Engine for Simulation {
    fn new(setup: Setup) -> Self {
        let (mut app, rules) = (App::empty(), &setup.rules);
        app.add_plugins((
            dragnet_core::plugin(setup.seed),
            dragnet_physics::plugin(setup.map.clone()),
        ));
        rules.insert_into(&mut app);
        app.insert_resource(Conditions(setup.eyesight()));
        app.add_plugins((
            dragnet_forces::plugin(setup.catalog.clone()),
            dragnet_driving::plugin(rules.driving, rules.sight.woods()),
            dragnet_radio::plugin(setup.coverage()),
        ));
        app.add_plugins((
            dragnet_movement::plugin,
            dragnet_perception::plugin,
            dragnet_combat::plugin,
        ));
        app.add_plugins((
            dragnet_journey::plugin,
            dragnet_units::plugin,
            dragnet_hunters::plugin,
            dragnet_convoy::plugin,
        ));
        app.insert_resource(Skill(rules.skill.at(setup.difficulty)));
        app.insert_resource(setup.mission()).add_plugins(dragnet_mission::plugin);
        setup.host.build(&mut app);
        let hq = CommandPost::new(&setup);
        app.insert_resource(Places(setup.places.clone()))
            .insert_resource(setup)
            .init_resource::<Effort>();
        Self { field: std::mem::take(app.main_mut()), hq }
    }

    fn copy(&self) -> (Copied, PhysicsCache) {
        let mut worlds = Copied::default();
        copy_world(self.world(), FIELD, &mut worlds);
        self.hq.own.copy(&mut worlds);
        (worlds, PhysicsCache::of(self.world()))
    }

    fn schema(&self) -> Vec<(String, Shape)> {
        [world_schema(self.world(), FIELD), self.hq.own.schema()].concat()
    }

    fn restore(mut setup: Setup, saved: &Sections, physics_cache: &[u8]) -> Result<Self, String> {
        let Resumed { host, state, migrated } = setup.host.for_save(saved)?;
        let saved = &*state;
        setup.host = host;
        let mut simulation = Self::new(setup);
        check_all_is_registered(simulation.world(), saved, &migrated)?;
        restore_world(simulation.field.world_mut(), FIELD, saved)?;
        soundness::check(simulation.world())?;
        simulation.hq.own.restore(saved)?;
        simulation.field.world_mut().act(Restored);
        if !restore_bodies(simulation.field.world_mut(), physics_cache) {
            tracing::warn!(
                "the save's physics state is of another version or unsound, so the run goes on nearly but not exactly as it would have"
            );
        }
        Ok(simulation)
    }

    fn reload(&mut self) -> Result<(), String> {
        let ((worlds, physics), setup) = (self.save(), self.world().resource::<Setup>().clone());
        let mut loaded = Self::restore(setup, &worlds, &physics.to_bytes())?;
        if loaded.state_hash() != self.state_hash() {
            return Err("it loads as another state than was saved".to_owned());
        }
        loaded.field.insert_resource(self.world().resource::<Workers>().clone());
        loaded.field.world_mut().resource_mut::<Journal>().extend(self.take_journal());
        loaded.hq.take_over_from(&mut self.hq);
        *self = loaded;
        Ok(())
    }

    fn set_threads(&mut self, threads: NonZeroUsize) {
        self.field.insert_resource(Workers::new(threads));
    }

    fn apply(&mut self, action: &Action) -> Result<(), Refusal> {
        tracing::debug!(tick = self.tick(), ?action, "applying");
        perform::apply(self.field.world_mut(), &mut self.hq, action)
    }

    fn has_planned_enough_for(&self, action: &Action) -> bool {
        self.world().resource::<Effort>().is_spent_for(action)
    }

    fn choose<'a>(&mut self, action: &'a Action) -> Vec<&'a Action> {
        perform::choose(self.field.world_mut(), action)
    }

    fn step(&mut self) {
        let world = self.field.world_mut();
        *world.resource_mut::<Effort>() = Effort::default();
        world.run_schedule(Sense);
        let Delivered { reports, commands: delivered } = std::mem::take(&mut *world.resource_mut());
        let (commands, events) = self.hq.step(world.now(), &reports);
        for command in commands {
            world.act(SendCommand(command));
        }
        world.resource_mut::<Journal>().extend(events);
        for (group, command) in delivered {
            let veto =
                self.hq.still_wants(world.now(), &command).then_some(()).ok_or(Reason::Vetoed);
            if let Err(reason) = veto.and_then(|()| obey(world, group, &command)) {
                let (order, to) = (command.directive.word().to_owned(), command.to);
                world.record(GameEvent::CommandIgnored {
                    command: command.id.0,
                    to,
                    order,
                    reason,
                });
            }
        }
        world.run_schedule(Tick);
        for Act(action) in take_acts(world) {
            perform::apply_for_plugin(world, &mut self.hq, &action);
        }
        world.clear_trackers();
    }

    fn take_journal(&mut self) -> Vec<JournalEntry> {
        self.field.world_mut().resource_mut::<Journal>().take()
    }

    fn take_hq_lines(&mut self) -> HqLines {
        self.hq.take_lines()
    }

    fn hq_fault(&self) -> Option<String> {
        self.hq.outside()?.fault().map(str::to_owned)
    }

    fn play_back_hq(&mut self, answers: Vec<(u64, Answer)>, view: &HqView) {
        if let Some(mut outside) = self.hq.outside() {
            outside.play_back(answers, view.clone());
        }
    }
}

/// Has the group that heard a command act on it, or says why it will not.
pub fn obey(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    let outcome = match command.directive {
        Directive::Hold { .. } | Directive::Resume { .. } => {
            world.with::<Holds, _>(|holds, intents| holds.obey(group, command, intents))
        }
        _ => take_command(world, group, command),
    };
    // HQ learns what came of it only from this status.
    world.act(ReportStatus(group));
    outcome
}
