//! A belief, and the pure rules about it. Nothing here changes with time but by being asked later.

use bevy_ecs::prelude::*;
use dragnet_signals::Observation;
use dragnet_signals::core::{Seconds, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::BeliefRules;

/// A sound within this long and this far of a sighting tells nothing new.
const SAME_FIGHT: (Seconds, f32) = (Seconds(60.0), 400.0);

/// Where an escapee is thought to be. Only a delivered report makes or changes one.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
#[component(immutable)]
pub struct Belief {
    pub seen: Observation,
    /// How sure it was when it was seen.
    pub sureness: f32,
    pub is_mounted: bool,
    pub velocity: Option<Vec2>,
    /// The radio message that it came by.
    pub report: u64,
    /// The most escapees that were seen together, less those since stopped. A clue alone has none.
    pub heads: usize,
    /// Where those who saw him last said that they were.
    pub seen_from: Option<Vec2>,
    /// How far out the position of a sound may be. It is 0 for anything that was seen.
    pub spread: f32,
}

/// On a belief: where its own position was searched.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Checked(pub Vec2);

pub fn confidence(sureness: f32, age: Ticks, half_life: Seconds) -> f32 {
    (f64::from(sureness) * libm::exp2(-age.seconds() / half_life.0)) as f32
}

pub fn radius(floor: f32, growth: f32, age: Ticks) -> f32 {
    // Whole millimetres, so that a boundary falls on the tick that the figures say.
    let millimetres = |metres: f32| (f64::from(metres) * 1000.0).round();
    ((millimetres(floor) + millimetres(growth) * age.seconds()) / 1000.0) as f32
}

impl Belief {
    pub fn confidence(&self, now: Ticks, rules: &BeliefRules) -> f32 {
        confidence(self.sureness, now - self.seen.time, rules.half_life)
    }

    pub fn radius(&self, now: Ticks, rules: &BeliefRules) -> f32 {
        let growth = if self.is_mounted { rules.mounted_growth } else { rules.growth };
        radius(rules.min_radius.max(self.spread), growth, now - self.seen.time)
    }

    pub fn is_actionable(&self, now: Ticks, rules: &BeliefRules) -> bool {
        !self.is_closed()
            && self.radius(now, rules) <= rules.max_radius
            && self.confidence(now, rules) >= rules.min_confidence
    }

    /// Whether all whom it was about are dead or taken.
    pub fn is_closed(&self) -> bool {
        self.sureness == 0.0 && self.heads == 0
    }

    /// Whether `lead` is about the same target: inside this one's radius, or where he could just have got to.
    pub fn accounts_for(&self, lead: &Self, now: Ticks, rules: &BeliefRules) -> bool {
        let (away, apart) = (self.seen.at.distance(lead.seen.at), self.time_apart(lead));
        let could_cover = apart < rules.merge_time.ticks()
            && away <= self.top_speed(lead, rules) * apart.seconds() as f32;
        // Shots near a man who has just been seen are his, or are fired at him.
        let is_same_fight = lead.is_sound() && !self.is_sound() && apart < SAME_FIGHT.0.ticks();
        let slack = lead.spread + if is_same_fight { SAME_FIGHT.1 } else { 0.0 };
        away <= self.radius(now, rules) + slack || (could_cover && lead.sureness >= self.sureness)
    }

    /// Whether this takes the place of a belief that accounts for it. A weak lead does only from nearby.
    pub fn supersedes(&self, held: &Self, now: Ticks, rules: &BeliefRules) -> bool {
        let is_stronger = self.confidence(now, rules) >= held.confidence(now, rules);
        let is_nearby = !self.is_sound() && self.seen.at.distance(held.seen.at) <= rules.nearby;
        // The shots that stopped him are reported after he is.
        let is_echo =
            self.is_sound() && held.is_closed() && self.time_apart(held) < SAME_FIGHT.0.ticks();
        self.seen.time > held.seen.time && (is_stronger || is_nearby) && !is_echo
    }

    /// The same belief with a newer observation, if that is recent enough to continue it.
    pub fn continued_by(&self, lead: &Self, rules: &BeliefRules) -> Option<Self> {
        let apart = self.time_apart(lead);
        let velocity = (lead.seen.at - self.seen.at) / apart.seconds() as f32;
        (apart < rules.merge_time.ticks() && !self.is_closed()).then(|| Self {
            heads: lead.heads.max(self.heads),
            sureness: lead.sureness.max(self.confidence(lead.seen.time, rules)),
            velocity: (!self.is_sound() && !lead.is_sound())
                .then(|| velocity.clamp_length_max(self.top_speed(lead, rules))),
            ..*lead
        })
    }

    fn is_sound(&self) -> bool {
        self.spread > 0.0
    }

    pub(crate) fn time_apart(&self, other: &Self) -> Ticks {
        self.seen.time.max(other.seen.time) - self.seen.time.min(other.seen.time)
    }

    fn top_speed(&self, other: &Self, rules: &BeliefRules) -> f32 {
        if self.is_mounted || other.is_mounted { rules.mounted_speed } else { rules.foot_speed }
    }
}
