//! What a plugin is built with.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_ecs::system::ScheduleSystem;
use dragnet_core::{
    Directory, FieldSystems, HOSTS_STATE, RegisterState, Sense, SimWorld, StableId, Tick,
    TickSystems,
};
use dragnet_units::CustomOrders;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Where in a tick a system runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// The clock has advanced, and nobody has moved yet.
    First,
    /// People on foot have moved.
    Move,
    /// Units have taken their next steps. The systems of an order go here.
    Decide,
    /// Soldiers have looked and listened. Nobody has fired or reported yet.
    Sense,
    /// This tick's rounds have flown.
    Fight,
    /// The round has been judged, and all that will be reported waits for the radio.
    Report,
    /// Radios have delivered, HQ has had its turn, and drivers have their orders. No vehicle has moved yet.
    Drive,
    /// Vehicles have moved, and all else in the tick is done.
    Last,
}

/// The systems of one call, by its number. Each call's follow the last's, so no order is left to chance.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Added(Step, usize);

/// Adds a plugin's systems and state to the simulation.
pub struct TickApp<'a> {
    app: &'a mut App,
    plugin: &'static str,
    added: Vec<Step>,
}

impl<'a> TickApp<'a> {
    pub(super) fn new(app: &'a mut App) -> Self {
        Self { app, plugin: "", added: Vec::new() }
    }

    pub(super) fn for_plugin(&mut self, plugin: &'static str) -> &mut Self {
        self.plugin = plugin;
        self
    }

    /// They run at every tick, in the order given, and after those that were added to that step before.
    pub fn add_systems<M>(
        &mut self,
        step: Step,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let own = Added(step, self.added.len());
        let within = |after, before| (Sense.intern(), own.clone().after(after).before(before));
        let between = |schedule, after, before| (schedule, own.clone().after(after).before(before));
        let (schedule, mut place) = match step {
            Step::First => between(Sense.intern(), TickSystems::Clock, TickSystems::People),
            Step::Move => within(FieldSystems::Cross, FieldSystems::Enlist),
            Step::Decide => within(FieldSystems::Dismount, FieldSystems::Turns),
            Step::Sense => within(FieldSystems::Look, FieldSystems::Tell),
            Step::Fight => within(FieldSystems::Fire, FieldSystems::Grapple),
            Step::Report => between(Sense.intern(), TickSystems::Field, TickSystems::Radio),
            Step::Drive => between(Tick.intern(), TickSystems::Orders, TickSystems::Physics),
            Step::Last => (Tick.intern(), own.clone().after(TickSystems::Remember)),
        };
        if let Some(earlier) = self.added.iter().rposition(|&it| it == step) {
            place = place.after(Added(step, earlier));
        }
        self.added.push(step);
        self.app.configure_sets(schedule, place).add_systems(schedule, systems.chain().in_set(own));
        self
    }

    /// Has a component hashed and saved under a name. An entity that gets one also gets a [`StableId`].
    ///
    /// Call it before any entity has that component.
    pub fn register_component<C>(&mut self, name: &str) -> &mut Self
    where
        C: Component + Serialize + DeserializeOwned,
    {
        let section = self.section(name);
        self.app.register_state::<C>(&section).add_observer(give_id::<C>);
        self
    }

    /// Adds a resource, which is hashed and saved under a name.
    pub fn insert_resource<R>(&mut self, name: &str, resource: R) -> &mut Self
    where
        R: Resource + Serialize + DeserializeOwned,
    {
        let section = self.section(name);
        self.app.insert_state_resource(&section, resource);
        self
    }

    /// Lets a script give the order `Custom(name, position)`. A unit drives or walks there as for any
    /// order, and is then among those that [`Units::at_work`](super::Units::at_work) lists.
    pub fn add_order(&mut self, name: &str) -> &mut Self {
        self.app.world_mut().resource_mut::<CustomOrders>().0.insert(name.to_owned());
        self
    }

    /// Spawns an entity of registered components, with which a run starts. A resumed run has its save's instead.
    pub fn spawn(&mut self, bundle: impl Bundle) -> &mut Self {
        self.app.world_mut().spawn_with_id(bundle);
        self
    }

    fn section(&self, name: &str) -> String {
        format!("{HOSTS_STATE}{}/{name}", self.plugin)
    }
}

/// Only an entity that has an ID is saved.
fn give_id<C: Component>(added: On<Add, C>, mut commands: Commands) {
    commands.entity(added.entity).queue_silenced(|mut entity: EntityWorldMut| {
        if !entity.contains::<StableId>() {
            let id = entity.resource_mut::<Directory>().issue();
            entity.insert(id);
        }
    });
}
