//! Lets a plugin lead the work of units that are on its own order.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{GameEvent, Reason};
use dragnet_forces::{FieldRules, OnFoot};
use dragnet_movement::{Face, Walk, Walking};
use dragnet_physics::Ground;
use dragnet_signals::Order;
use dragnet_units::{FinishWork, Worker, Workforce};
use glam::Vec3Swizzles;

/// A system parameter: the units that are at work on a plugin's orders, and what they can be told.
#[derive(SystemParam)]
pub struct Units<'w, 's> {
    workforce: Workforce<'w, 's>,
    bodies: Query<'w, 's, (Entity, &'static OnFoot, Has<Walking>)>,
    ground: Res<'w, Ground>,
    rules: Res<'w, FieldRules>,
    commands: Commands<'w, 's>,
}

/// A unit that has got to its order's point. It is good for this tick alone.
#[derive(Clone, Debug)]
pub struct AtWork {
    /// The unit's name.
    pub name: String,
    /// The order's point, as x and z.
    pub point: [f32; 2],
    /// Those on foot, in order of creation. Drivers and gunners stay aboard.
    pub soldiers: Vec<Soldier>,
    unit: Entity,
}

/// One of a unit's people on foot.
#[derive(Clone, Copy, Debug)]
pub struct Soldier {
    /// Where he is, as x and z.
    pub at: [f32; 2],
    /// Whether he is on his way somewhere.
    pub is_walking: bool,
    person: Entity,
}

impl Units<'_, '_> {
    /// In order of creation. A unit is left out while it reacts to a shot, a sound or an escapee.
    pub fn at_work(&self, order: &str) -> Vec<AtWork> {
        let soldier = |(person, body, is_walking): (_, &OnFoot, _)| Soldier {
            at: body.at.xz().into(),
            is_walking,
            person,
        };
        let describe = |Worker { unit, name, goal, on_foot, .. }| {
            let soldiers = self.bodies.iter_many(on_foot).map(soldier).collect();
            AtWork { name: name.to_owned(), point: goal.into(), soldiers, unit }
        };
        self.workforce
            .at_work(|it| matches!(it, Order::Custom { name, .. } if name == order))
            .map(describe)
            .collect()
    }

    /// Sends him to x and z at a patrol's pace, or as near as there is a way. A point off the map is refused.
    pub fn walk(&mut self, soldier: Soldier, to: [f32; 2]) {
        if self.is_on_map("Walk", to) {
            self.commands.trigger(Walk::to(soldier.person, to.into(), self.rules.patrol_speed));
        }
    }

    /// Turns him towards x and z. A point off the map is refused.
    pub fn face(&mut self, soldier: Soldier, towards: [f32; 2]) {
        if self.is_on_map("Face", towards) {
            self.commands.trigger(Face::towards(soldier.person, towards.into()));
        }
    }

    /// Ends its order. If that was HQ's, it reports the point as searched.
    pub fn finish(&mut self, unit: &AtWork) {
        self.commands.trigger(FinishWork(unit.unit));
    }

    fn is_on_map(&mut self, action: &str, [x, z]: [f32; 2]) -> bool {
        let is_on_map = self.ground.0.contains([x, z].into());
        if !is_on_map {
            let (action, detail) = (action.to_owned(), format!("({x}, {z}) is off the map"));
            self.commands.trigger(GameEvent::ActionRefused {
                action,
                who: None,
                reason: Reason::Invalid,
                detail,
            });
        }
        is_on_map
    }
}
