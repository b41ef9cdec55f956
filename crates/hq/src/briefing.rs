//! All that HQ knows before any report.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_map::{Eyesight, Map};
use dragnet_signals::core::Seconds;
use glam::Vec2;

use crate::{BeliefRules, HoldRules, SearchRules, SupplyRules};

#[derive(Resource, Clone)]
pub struct Briefing {
    pub map: Arc<Map>,
    pub places: BTreeMap<String, Vec2>,
    /// Every place that escapees may have to reach.
    pub objectives: Vec<Objective>,
    pub air_time: Seconds,
    pub sighting_interval: Seconds,
    pub status_interval: Seconds,
    /// How long a unit keeps to an order that needs renewing.
    pub return_time: Seconds,
    /// Whether a radio on the ground there has a path to HQ, when nobody jams it.
    pub radio_reaches: Arc<dyn Fn(Vec2) -> bool + Send + Sync>,
    pub eyesight: Eyesight,
    pub speeds: Speeds,
    pub belief: BeliefRules,
    pub search: SearchRules,
    pub hold: HoldRules,
    pub supply: SupplyRules,
    pub base_radius: f32,
}

/// In metres a second.
#[derive(Clone, Copy, Debug)]
pub struct Speeds {
    /// Of a unit on foot that HQ has sent to hunt, and to pursue.
    pub hunting: f32,
    pub pursuing: f32,
    pub driving: f32,
    /// Of a man who runs.
    pub fleeing: f32,
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub name: String,
    pub at: Vec2,
    /// How likely it looks before anyone is seen.
    pub threat: f32,
    /// Escapees must reach one objective of each stage, from 0 up.
    pub stage: u8,
}

impl Objective {
    /// First the radio and then the helicopter, where there are such places.
    pub fn of_the_plot(places: &BTreeMap<String, Vec2>, rules: &SearchRules) -> Vec<Self> {
        let plot =
            [("radio_station", rules.radio_station_threat), ("helipad", rules.helipad_threat)];
        let known =
            plot.into_iter().filter_map(|(name, threat)| Some((name, *places.get(name)?, threat)));
        known
            .zip(0..)
            .map(|((name, at, threat), stage)| Self { name: name.to_owned(), at, threat, stage })
            .collect()
    }
}
