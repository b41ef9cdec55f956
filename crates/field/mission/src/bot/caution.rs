//! How a bot meets an enemy whom he need not fight. He judges by the same model of sight as the enemy's eyes.

use dragnet_map::{Appearance, Cover};
use dragnet_perception::Sight;
use glam::Vec2;

use super::senses::{Senses, View};

/// He keeps this many times as far off as he could be seen from, and this much more.
const MARGIN: f32 = 1.15;
const MARGIN_M: f32 = 15.0;
/// Someone who has been noticed is still seen from twice as far, and he cannot tell whether he has been.
const LYING_MARGIN: f32 = 1.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Caution {
    None,
    /// Go on upright, and wide of him.
    Skirt,
    /// The same, crouched.
    Creep,
    LieLow(Vec2),
    Run(Vec2),
}

impl Caution {
    pub fn against(view: &View, senses: &Senses) -> Self {
        let (sight, rules, at) = (view.sight(), &view.rules, senses.at());
        let found_by = senses.shot_from.or(senses.challenged_from);
        let Some(threat) = senses.threat.or(found_by) else { return Self::None };
        if found_by.is_some() {
            return Self::Run(threat);
        }
        let is_safe =
            |posture, speed| threat.distance(at) > safe_distance(view, at, posture, speed);
        let crouch_speed = view.around.field.crouch_speed;
        if is_safe(1.0, rules.bot_speed)
            || (senses.seen.is_empty() && !sight.are_in_view(at, threat))
        {
            Self::Skirt
        } else if is_safe(sight.rules.crouched_share, crouch_speed) {
            Self::Creep
        } else if is_safe(sight.rules.prone_share * LYING_MARGIN, 0.0) {
            Self::LieLow(threat)
        } else {
            Self::Run(threat)
        }
    }
}

/// How far off he must be not to be seen, in this light and cover.
pub(super) fn safe_distance(view: &View, at: Vec2, posture: f32, speed: f32) -> f32 {
    let (Sight { map, rules, eyesight, .. }, seconds) = (view.sight(), view.now().seconds());
    let (is_in_wood, light) =
        (map.terrain().cover(at) == Cover::Wood, eyesight.weather.daylight(seconds));
    let reach = |light| {
        eyesight
            .reach(false, eyesight.conspicuity(Appearance { posture, speed, is_in_wood, light }))
    };
    let lamps = rules.torch_range.max(rules.headlight_range);
    let in_a_beam = if eyesight.weather.is_dark(seconds) { reach(1.0).min(lamps) } else { 0.0 };
    MARGIN * reach(light).max(in_a_beam) + MARGIN_M
}
