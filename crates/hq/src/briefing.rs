//! All that HQ knows before any report.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_map::{Eyesight, Map};
use dragnet_signals::core::{Seconds, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{AlertRules, BeliefRules, HoldRules, SearchRules, SupplyRules};

/// All that HQ knows before any report.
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
    pub ranges: Ranges,
    pub belief: BeliefRules,
    pub search: SearchRules,
    pub alert: AlertRules,
    pub hold: HoldRules,
    pub supply: SupplyRules,
    pub base_radius: f32,
    /// Whether even an open objective gives its guard up, rather than leave nobody to hunt.
    pub lends_last_guard: bool,
}

/// In metres a second.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Speeds {
    /// Of a unit on foot that HQ has sent to hunt, and to pursue.
    pub hunting: f32,
    pub pursuing: f32,
    pub driving: f32,
    pub flying: f32,
    /// Of a man who runs.
    pub fleeing: f32,
}

/// How far each aid reaches, in metres.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ranges {
    pub searchlight: f32,
    /// The radius that a flare lights, and a helicopter's lamp.
    pub flare: f32,
    pub aircraft_light: f32,
    pub scent: f32,
}

impl Briefing {
    /// From 0 at night to 1 by day.
    pub fn daylight(&self, time: Ticks) -> f32 {
        self.eyesight.weather.daylight(time.seconds())
    }

    pub fn is_dark(&self, time: Ticks) -> bool {
        self.eyesight.weather.is_dark(time.seconds())
    }

    /// How far off a man is seen who walks in the open.
    pub fn sight_at(&self, time: Ticks) -> f32 {
        self.eyesight.walker_reach(self.daylight(time), false)
    }
}

/// One place of one of the mission's objectives.
#[derive(Clone, Debug)]
pub struct Objective {
    pub name: String,
    pub at: Vec2,
    /// How likely it looks before anyone is seen.
    pub threat: f32,
    /// Escapees come to these in order of stage, from 0 up.
    pub stage: u8,
    /// The index of its objective in the mission, which its alternatives share.
    pub goal: usize,
    /// The goals that are done before this one is.
    pub follows: Vec<usize>,
    /// Whether a helicopter may land here.
    pub is_landing_site: bool,
    pub proof: Proof,
}

/// What shows that an objective has been done, beside its alarm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proof {
    None,
    /// It asks only that someone gets within `radius` of it, and `stays` says whether for a while.
    Reached {
        radius: f32,
        stays: bool,
    },
    /// So many wrecks there.
    Wrecks(usize),
}

impl Objective {
    /// A place of a mission's first and only objective.
    pub fn first(name: &str, at: Vec2, threat: f32) -> Self {
        let (name, follows) = (name.to_owned(), Vec::new());
        Self {
            name,
            at,
            threat,
            stage: 0,
            goal: 0,
            follows,
            is_landing_site: false,
            proof: Proof::None,
        }
    }
}
