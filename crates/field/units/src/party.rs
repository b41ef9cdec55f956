//! What a unit has to carry an order out with, at this moment.

use bevy_ecs::prelude::*;
use dragnet_forces::{Boarding, OnFoot, is_serving, is_stopped, locate};
use dragnet_journey::{is_drivable, order_for};
use dragnet_movement::Walking;
use dragnet_perception::Lookout;
use glam::{Vec2, Vec3Swizzles};

use crate::rules::UnitRules;
use crate::unit::{Unit, people_of, vehicles_of};

pub(crate) struct Party {
    pub unit: Entity,
    pub groups: Vec<Entity>,
    /// Those who are alive, free and in no player's hands, in order of ID.
    pub people: Vec<Entity>,
    pub vehicles: Vec<Entity>,
    /// Those of its vehicles that it can send somewhere.
    pub drivable: Vec<Entity>,
}

impl Party {
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let unit = world.get::<Unit>(entity)?;
        let (mut people, vehicles) = (people_of(world, unit), vehicles_of(world, unit));
        people.retain(|&person| is_serving(world, person));
        let can_go = |&it: &Entity| order_for(world, it).is_some_and(|it| is_drivable(world, it.1));
        let drivable = vehicles.iter().copied().filter(can_go).collect();
        Some(Self {
            unit: entity,
            groups: unit.groups_in(world).collect(),
            people,
            vehicles,
            drivable,
        })
    }

    pub fn name(&self, world: &World) -> String {
        world.get::<Unit>(self.unit).map(|unit| unit.name.clone()).unwrap_or_default()
    }

    pub fn on_foot(&self, world: &World) -> Vec<Entity> {
        let is_afoot =
            |&it: &Entity| world.get::<OnFoot>(it).is_some() && world.get::<Boarding>(it).is_none();
        self.people.iter().copied().filter(is_afoot).collect()
    }

    /// Where its first man on foot is, or else its first vehicle that has anyone in it.
    pub fn position(&self, world: &World) -> Option<Vec2> {
        let first = self.on_foot(world).first().or(self.people.first()).copied()?;
        Some(locate(world, first)?.0.xz())
    }

    pub fn is_at(&self, world: &World, point: Vec2) -> bool {
        self.people.iter().any(|&person| is_near(world, person, point))
    }

    pub fn is_walking(&self, world: &World) -> bool {
        self.people.iter().any(|&person| world.get::<Walking>(person).is_some())
    }

    /// Whether riders could get out. With nothing left to drive, that is from any of its vehicles.
    pub fn has_stopped(&self, world: &World) -> bool {
        let moving = if self.drivable.is_empty() { &self.people } else { &self.drivable };
        moving.iter().all(|&it| is_stopped(world, it))
    }

    /// Where an escapee was last seen, by any of it that is watching one.
    pub fn watched(&self, world: &World) -> Option<Vec2> {
        self.groups.iter().find_map(|&group| world.get::<Lookout>(group)?.watched())
    }
}

/// Whether a person or a vehicle counts as being at a point.
pub(crate) fn is_near(world: &World, entity: Entity, point: Vec2) -> bool {
    let radius = world.resource::<UnitRules>().arrival_radius;
    locate(world, entity).is_some_and(|(at, _)| at.xz().distance(point) <= radius)
}
