//! A unit, and who and what is in it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld, StableId, Ticks};
use dragnet_forces::{CrewOf, members_of};
use dragnet_signals::{CommandId, Order, Sweep};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::rules::UnitRules;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Unit>("unit").register_state::<InUnit>("in_unit");
}

/// On a patrol's group, on a convoy, or on an entity of its own.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    /// `None` for a patrol.
    pub formation: Option<String>,
    /// From the lead back.
    pub(crate) groups: Vec<StableId>,
    /// While it is, each crew reports for itself, and takes only holds and resumes.
    pub is_convoy: bool,
    /// Whether HQ must leave it alone.
    pub(crate) stays: bool,
    /// Whether it patrols round its post when it has no order.
    pub(crate) roams: bool,
    /// It is noted at the unit's first glance.
    pub(crate) post: Option<Vec2>,
    pub(crate) standing_order: Option<Order>,
    /// The last that it took up, and whether HQ has yet to let it go.
    pub(crate) command: CommandId,
    pub(crate) is_tasked: bool,
    pub(crate) swept: Option<Sweep>,
    /// With no task, or one that HQ has failed to renew, it finds itself one at this time.
    pub(crate) rests_until: Ticks,
}

/// On each of a unit's groups. It is no relationship, since a patrol's would be to itself.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct InUnit(pub StableId);

impl Unit {
    /// How far from its post it goes when it has no order.
    pub(crate) fn idle_radius(&self, rules: &UnitRules) -> f32 {
        if self.formation.is_some() { rules.idle_road_radius } else { rules.idle_radius }
    }

    /// Whether it has anything to go back to after a task.
    pub(crate) fn has_own_duty(&self, rules: &UnitRules) -> bool {
        self.standing_order.is_some() || self.idle_radius(rules) > 0.0
    }

    pub(crate) fn groups_in(&self, world: &World) -> impl Iterator<Item = Entity> {
        self.groups.iter().filter_map(|&group| world.entity_of(group))
    }
}

pub fn unit_of(world: &World, group: Entity) -> Option<(Entity, &Unit)> {
    let entity = world.entity_of(world.get::<InUnit>(group)?.0)?;
    Some((entity, world.get(entity)?))
}

/// A patrol may have the name of a convoy's source, and then it is the one that is meant.
pub fn find_unit(world: &World, name: &str) -> Option<Entity> {
    let named = world.each_that::<Unit>(|unit| unit.name == name);
    named.min_by_key(|(_, unit)| unit.is_convoy).map(|found| found.0)
}

/// Living or not, in order of ID.
pub fn people_of(world: &World, unit: &Unit) -> Vec<Entity> {
    let mut people: Vec<_> = unit.groups_in(world).flat_map(|it| members_of(world, it)).collect();
    people.sort_by_cached_key(|&person| world.id_of(person));
    people
}

pub fn vehicles_of(world: &World, unit: &Unit) -> Vec<Entity> {
    unit.groups_in(world).filter_map(|group| Some(world.get::<CrewOf>(group)?.0)).collect()
}
