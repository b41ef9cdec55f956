//! The other ways in which someone moves on foot, and what all ways have in common.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{AddView, RegisterState, StableId, Ticks};
use dragnet_forces::OnFoot;
use dragnet_physics::Controls;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::walking::Walking;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Steering>("steering").register_state::<Posed>("posed");
    app.register_state::<Approaching>("approaching").add_observer(halt).add_observer(face);
    app.add_observer(face_along).add_view::<Gaits>();
}

/// What a player is asking of his body. It lasts until he asks for something else.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Steering {
    /// A direction, whose length is the share of a run.
    pub walk: Vec2,
    /// With none, he faces the way that he goes.
    pub facing: Option<Vec2>,
    pub controls: Controls,
    /// The direction in which he holds the trigger down.
    pub fire: Option<Vec3>,
    /// What he made on foot on the last tick.
    pub speed: f32,
}

/// On someone whom a host's own controller moves.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Posed {
    pub time: Ticks,
    pub speed: f32,
}

/// On someone who is walking to a vehicle, to get in.
#[derive(Component, Serialize, Deserialize)]
pub struct Approaching(pub(crate) StableId);

/// Ends any walk, and any player's steering.
#[derive(Event, Debug, PartialEq)]
pub struct Halt(pub Entity);

/// Turns someone on foot where he stands.
#[derive(Event, Debug, PartialEq)]
pub struct Face {
    pub person: Entity,
    pub towards: Vec2,
    /// The radians to the right of that point.
    pub aside: f32,
}

/// The same, to a heading.
#[derive(Event, Debug, PartialEq)]
pub struct FaceAlong(pub Entity, pub Vec2);

impl Face {
    pub fn towards(person: Entity, towards: Vec2) -> Self {
        Self { person, towards, aside: 0.0 }
    }
}

/// Lets a system ask who is on the move.
#[derive(SystemParam)]
pub struct Gaits<'w, 's> {
    walks: Query<'w, 's, &'static Walking>,
    steerings: Query<'w, 's, &'static Steering>,
}

impl Gaits<'_, '_> {
    pub fn is_walking(&self, person: Entity) -> bool {
        self.walks.contains(person)
    }

    pub fn goal_of(&self, person: Entity) -> Option<Vec2> {
        self.walks.get(person).ok().map(|walk| walk.goal)
    }

    /// What he made on foot on the last tick.
    pub fn speed_of(&self, person: Entity) -> f32 {
        let steered = |_| self.steerings.get(person).map_or(0.0, |steering| steering.speed);
        self.walks.get(person).map_or_else(steered, |walking| walking.speed)
    }
}

fn halt(intent: On<Halt>, mut commands: Commands) {
    commands.entity(intent.0).remove::<(Walking, Approaching, Steering, Posed)>();
}

fn face_along(intent: On<FaceAlong>, mut bodies: Query<&mut OnFoot>) {
    bodies.get_mut(intent.0).into_iter().for_each(|mut body| body.heading = intent.1);
}

fn face(intent: On<Face>, mut bodies: Query<&mut OnFoot>) {
    if let Ok(mut body) = bodies.get_mut(intent.person) {
        let ahead = (intent.towards - body.at.xz()).normalize_or(body.heading);
        body.heading = Vec2::from_angle(intent.aside).rotate(ahead);
    }
}
