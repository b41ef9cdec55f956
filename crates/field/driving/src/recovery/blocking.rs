//! Turns a vehicle across the road, settling for a smaller angle at each try.

use super::state::{Purpose, Recovery, Scene};
use crate::Activity;
use crate::cab::{Decision, THOUGHT_S};
use crate::manoeuvre::Planner;
use crate::pedals::CREEP_SPEED;

/// The least angle to the road that each try at blocking it settles for.
const BLOCKING_RAD: [f32; 4] = [1.35, 1.1, 0.8, 0.4];

impl Recovery {
    /// One thought of a driver who is to block the road. Where he cannot, he parks as he stands.
    pub fn swing_across(&mut self, scene: &Scene, news: &mut Option<&'static str>) -> Decision {
        let Scene { cab, near, park_at, .. } = *scene;
        let stand = |activity| Decision::stand(activity, cab.steer);
        self.keep_time(cab);
        if let Some(activity) = self.go_on_planning(scene, news) {
            return stand(activity);
        }
        let tries = self.failures;
        if let Some(decision) = self.carry_on(scene) {
            self.pulled = decision.pull.map_or(0.0, |_| self.pulled + THOUGHT_S);
            self.gear = decision.pull.unwrap_or(self.gear);
            return decision;
        }
        // A manoeuvre that is driven to its end clears the count.
        self.is_settled |= self.failures < tries;
        let angle = BLOCKING_RAD.get(self.failures as usize).filter(|_| !self.is_settled);
        let Some(&angle) = angle else { return stand(Activity::Parked) };
        if cab.speed().abs() < CREEP_SPEED / 2.0 {
            self.failures += 1;
            self.begin_planning(Planner::across(cab, near, park_at, angle), Purpose::Block);
        }
        stand(Activity::Blocking)
    }
}
