//! A unit, and who and what is in it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Directory, RegisterState, SimWorld, StableId, Ticks};
use dragnet_forces::{CrewOf, Forces, members_of};
use dragnet_signals::{AlertLevel, CommandId, Order, Sweep};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::rules::UnitRules;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Unit>("unit").register_state::<InUnit>("in_unit");
    app.register_state::<Assigned>("assigned");
}

/// On a patrol's group, beside a journey, or on an entity of its own.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    /// `None` for a patrol.
    pub formation: Option<String>,
    /// From the lead back.
    pub(crate) groups: Vec<StableId>,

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
    /// For a reserve, the level from which HQ may call it.
    #[serde(default)]
    pub(crate) reserve: Option<AlertLevel>,
}

/// On each of a unit's groups. It is no relationship, since a patrol's would be to itself.
#[derive(Component, Serialize, Deserialize)]
pub struct InUnit(pub(crate) StableId);

/// On a unit that another plugin leads. It takes no orders, and each of its groups reports for itself.
#[derive(Component, Serialize, Deserialize)]
pub struct Assigned;

/// Lets a system find a group's unit.
#[derive(SystemParam)]
pub struct Units<'w, 's> {
    links: Query<'w, 's, &'static InUnit>,
    units: Query<'w, 's, (&'static Unit, Has<Assigned>)>,
    directory: Res<'w, Directory>,
}

impl Units<'_, '_> {
    pub fn of(&self, group: Entity) -> Option<&Unit> {
        self.find(group).map(|found| found.0)
    }

    /// Whether its unit is [`Assigned`].
    pub fn reports_for_itself(&self, group: Entity) -> bool {
        self.find(group).is_some_and(|found| found.1)
    }

    fn find(&self, group: Entity) -> Option<(&Unit, bool)> {
        self.units.get(self.directory.entity(self.links.get(group).ok()?.0)?).ok()
    }
}

impl Unit {
    /// How far from its post it goes when it has no order.
    pub(crate) fn idle_radius(&self, rules: &UnitRules) -> f32 {
        if self.formation.is_some() { rules.idle_road_radius } else { rules.idle_radius }
    }

    /// Whether it has anything to go back to after a task.
    pub(crate) fn has_own_duty(&self, rules: &UnitRules) -> bool {
        self.standing_order.is_some() || self.idle_radius(rules) > 0.0
    }

    pub(crate) fn groups_in(&self, forces: &impl Forces) -> impl Iterator<Item = Entity> {
        self.groups.iter().filter_map(|&group| forces.find(group))
    }
}

/// Living or not, in order of ID.
pub fn people_of(forces: &impl Forces, unit: &Unit) -> Vec<Entity> {
    let mut people: Vec<_> = unit.groups_in(forces).flat_map(|it| members_of(forces, it)).collect();
    people.sort_by_cached_key(|&person| forces.id(person));
    people
}

pub fn vehicles_of(forces: &impl Forces, unit: &Unit) -> Vec<Entity> {
    unit.groups_in(forces).filter_map(|group| Some(forces.read::<CrewOf>(group)?.0)).collect()
}

/// Where an assigned unit has the same name as another, the other is meant.
pub fn find_unit(world: &World, name: &str) -> Option<Entity> {
    let named = world.each_that::<Unit>(|unit| unit.name == name).map(|found| found.0);
    named.min_by_key(|&unit| world.get::<Assigned>(unit).is_some())
}

pub fn unit_of(world: &World, group: Entity) -> Option<(Entity, &Unit)> {
    let entity = world.entity_of(world.get::<InUnit>(group)?.0)?;
    Some((entity, world.get(entity)?))
}
