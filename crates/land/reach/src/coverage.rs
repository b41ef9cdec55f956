//! Where a radio can reach HQ.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_map::{Cover, Map, Mast};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::loss::Profile;
use crate::rules::RadioRules;

pub const MAX_MASTS: usize = 256;
const PROFILE_STEP_M: f32 = 50.0;
/// More than any path across a map takes. A radio may be far off it.
const MAX_PROFILE_STEPS: u32 = 10_000;
const SHORTEST_PATH_M: f32 = 10.0;
const ALARM_ANTENNA_M: f32 = 10.0;

/// It follows from the setup alone, and so is no state.
#[derive(Resource, Clone, Debug)]
pub struct Coverage {
    pub map: Arc<Map>,
    pub rules: RadioRules,
    /// HQ's own antenna and the masts that have a chain to it: in the clear, and under jamming.
    relays: [Vec<Mast>; 2],
}

impl Coverage {
    pub fn new(map: Arc<Map>, rules: RadioRules, hq: Vec2, masts: &[Mast]) -> Self {
        let mut coverage = Self { map, rules, relays: Default::default() };
        coverage.relays = [false, true].map(|is_jammed| {
            let (mut linked, mut apart) =
                (vec![Mast { at: hq, height: rules.hq_antenna_height }], masts.to_vec());
            let mut next = 0;
            while let Some(&relay) = linked.get(next) {
                linked
                    .extend(apart.extract_if(.., |mast| coverage.closes(relay, *mast, is_jammed)));
                next += 1;
            }
            linked
        });
        coverage
    }

    /// Whether a radio carried on the ground here has a path to HQ.
    pub fn reaches(&self, at: Vec2, is_jammed: bool) -> bool {
        self.has_path(Mast { at, height: self.rules.antenna_height }, is_jammed)
    }

    /// Whether two such radios hear each other, with no relay.
    pub fn links(&self, one: Vec2, other: Vec2, is_jammed: bool) -> bool {
        let [one, other] = [one, other].map(|at| Mast { at, height: self.rules.antenna_height });
        self.closes(one, other, is_jammed)
    }

    /// Whether one in an aircraft has a path to HQ.
    pub fn reaches_aloft(&self, at: Vec3, is_jammed: bool) -> bool {
        let above = at.y - self.map.terrain().height(at.xz()).max(0.0);
        self.has_path(Mast { at: at.xz(), height: above.max(self.rules.antenna_height) }, is_jammed)
    }

    /// The same for a fixed radio, whose antenna is on a pole.
    pub fn reaches_alarm(&self, at: Vec2, is_jammed: bool) -> bool {
        self.has_path(
            Mast { at, height: ALARM_ANTENNA_M.max(self.rules.antenna_height) },
            is_jammed,
        )
    }

    fn has_path(&self, from: Mast, is_jammed: bool) -> bool {
        let mut relays = self.relays[usize::from(is_jammed)].clone();
        let away = |relay: &Mast| relay.at.distance_squared(from.at);
        relays.sort_by(|a, b| away(a).total_cmp(&away(b)));
        relays.into_iter().any(|relay| self.closes(relay, from, is_jammed))
    }

    fn closes(&self, from: Mast, to: Mast, is_jammed: bool) -> bool {
        let (terrain, rules) = (self.map.terrain(), &self.rules);
        let length = from.at.distance(to.at).max(SHORTEST_PATH_M);
        let budget = rules.link_budget_db - if is_jammed { rules.jamming_db } else { 0.0 };
        let antennas_m = [from.height, to.height].map(f64::from);
        let steps = ((length / PROFILE_STEP_M).ceil() as u32).clamp(2, MAX_PROFILE_STEPS);
        let ground = |step: u32| {
            let at = from.at.lerp(to.at, step as f32 / steps as f32);
            let is_wood = (1..steps).contains(&step) && terrain.cover(at) == Cover::Wood;
            let height = if terrain.is_sea(at) { 0.0 } else { terrain.height(at) };
            f64::from(height + if is_wood { rules.wood_height } else { 0.0 })
        };
        let profile = Profile {
            frequency_mhz: rules.frequency_mhz,
            length_km: f64::from(length) / 1000.0,
            ground_m: (0..=steps).map(ground).collect(),
            antennas_m,
        };
        profile.total_loss() <= budget
    }
}
