//! One unit's turn to decide. It changes its own state, and asks for all else by intents.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Intents, RandomStreams, SimCommands, Ticks};
use dragnet_forces::{FieldRules, InfantryRules};
use dragnet_journey::{Atlas, RouteSearches};
use dragnet_movement::Footpaths;
use dragnet_perception::Vision;

use crate::party::{Parties, Party};
use crate::rules::UnitRules;
use crate::task::{CustomOrders, Giver, Task};
use crate::unit::Unit;

/// The lie of the land, and the rules of those who move over it.
#[derive(SystemParam)]
pub struct Terrain<'w> {
    pub atlas: Atlas<'w>,
    pub footpaths: Res<'w, Footpaths>,
    pub vision: Vision<'w>,
    pub field: Res<'w, FieldRules>,
    pub infantry: Res<'w, InfantryRules>,
}

type Own<'a> = (&'a mut Unit, Option<&'a Task>, Option<&'a mut RouteSearches>);

/// Lets a system give units their turns.
#[derive(SystemParam)]
pub(crate) struct Turns<'w, 's> {
    units: Query<'w, 's, Own<'static>>,
    parties: Parties<'w, 's>,
    terrain: Terrain<'w>,
    custom_orders: Res<'w, CustomOrders>,
    streams: ResMut<'w, RandomStreams>,
    commands: Commands<'w, 's>,
}

pub(crate) struct Turn<'a> {
    pub entity: Entity,
    pub unit: &'a mut Unit,
    /// As it was when the turn began.
    pub task: Option<&'a Task>,
    pub searches: Option<&'a mut RouteSearches>,
    pub party: Party<'a>,
    pub terrain: &'a Terrain<'a>,
    pub rules: &'a UnitRules,
    pub custom_orders: &'a CustomOrders,
    pub streams: &'a mut RandomStreams,
    pub now: Ticks,
    pub intents: &'a mut Intents,
}

impl Turns<'_, '_> {
    pub fn task_of(&self, unit: Entity) -> Option<&Task> {
        self.units.get(unit).ok()?.1
    }

    pub fn take<T>(&mut self, entity: Entity, decide: impl FnOnce(&mut Turn) -> T) -> Option<T> {
        let Self { units, parties, terrain, custom_orders, streams, commands } = self;
        let (unit, task, searches) = units.get_mut(entity).ok()?;
        let (unit, searches) = (unit.into_inner(), searches.map(Mut::into_inner));
        let (party, rules, now) = (Party::of(parties, unit), &parties.rules, parties.clock.now());
        Some(commands.decide(|intents| {
            decide(&mut Turn {
                entity,
                unit,
                task,
                searches,
                party,
                terrain,
                rules,
                custom_orders,
                streams,
                now,
                intents,
            })
        }))
    }
}

impl Turn<'_> {
    /// Whether HQ has failed to renew its task.
    pub fn has_lapsed(&self) -> bool {
        let needs_renewing = |task: &Task| task.giver == Giver::Hq && task.order.needs_renewing();
        self.task.is_some_and(needs_renewing) && self.unit.rests_until <= self.now
    }
}
