//! All that a plan goes by, beside the vehicles that it is for.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_driving::DrivingRules;
use dragnet_map::Map;
use dragnet_physics::{Ground, SceneryShapes};

use crate::rules::ConvoyRules;

#[derive(Clone, Copy)]
pub struct Land<'a> {
    pub map: &'a Map,
    pub(crate) scenery: &'a SceneryShapes,
    pub(crate) driving: &'a DrivingRules,
    pub(crate) convoy: &'a ConvoyRules,
}

/// Gives a system its [`Land`].
#[derive(SystemParam)]
pub struct Atlas<'w> {
    ground: Res<'w, Ground>,
    scenery: Res<'w, SceneryShapes>,
    driving: Res<'w, DrivingRules>,
    convoy: Res<'w, ConvoyRules>,
}

impl Atlas<'_> {
    pub fn land(&self) -> Land<'_> {
        let Self { ground, scenery, driving, convoy } = self;
        Land { map: &ground.0, scenery, driving, convoy }
    }
}

impl<'a> Land<'a> {
    pub fn of(world: &'a World) -> Self {
        let (Ground(map), scenery) = (world.resource(), world.resource());
        Self { map, scenery, driving: world.resource(), convoy: world.resource() }
    }
}
