//! Vehicles and people as they truly are.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// What a [`Body`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// A vehicle or a wreck.
    Vehicle,
    /// A person, living or not.
    Person,
    /// A helicopter: the mission's, or one that searches.
    Aircraft,
    /// A tracking dog.
    Dog,
    /// A flare in the air. Only a figure is one.
    Flare,
}

/// One vehicle or person, as it truly is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The name that scripts and the journal use.
    pub name: String,
    /// Vehicle or person.
    pub kind: BodyKind,
    /// The ground under its middle.
    pub position: [f32; 3],
    /// The unit vector that it faces along, as x and z.
    pub heading: [f32; 2],
    /// The length of its velocity.
    pub speed: f32,
    /// The Y part of its up axis.
    pub upright: f32,
    /// The metres that it has travelled.
    pub odometer: f64,
    /// What it is doing, or why it stands.
    pub state: String,
    /// How many it carries of each item, by catalog name.
    pub items: BTreeMap<String, u32>,
    /// From 1, unhurt, down to 0.
    pub health: f32,
    /// The rounds for its weapon, in that and in magazines; `None` if it has no weapon.
    pub rounds: Option<u32>,
    /// That of a person on foot.
    #[serde(default)]
    pub stance: Option<Stance>,
}

/// Whether a person lives and is free.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Life {
    /// Alive and free.
    Active,
    /// Wounded, and able to do nothing until he comes round.
    Unconscious,
    /// A prisoner, and able to do nothing.
    Captured,
    /// The body stays in the world.
    Dead,
    /// He has got away, and is out of play.
    Escaped,
}

/// How high someone on foot holds himself. A lower stance is slower, and harder to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stance {
    /// He can run.
    #[default]
    Standing,
    /// A low wall hides him.
    Crouched,
    /// He crawls.
    Prone,
}
