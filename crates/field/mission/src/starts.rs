//! Finds a spot to put a player where no soldier is upon him at once.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::Clock;
use dragnet_forces::{Roster, Side, is_serving};
use dragnet_map::STANDING_EYES_M;
use dragnet_movement::{Errand, Footpaths, Means, rings};
use dragnet_perception::{Eyes, Vision};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::rules::RoundRules;

/// As shares of how far he may be moved.
const RINGS: [f32; 8] = [0.07, 0.15, 0.23, 0.33, 0.47, 0.63, 0.8, 0.997];
/// Whatever is between, a soldier this near could be on him in moments, and a dog would smell him.
const REACH_M: f32 = 65.0;
/// A walk back to the usual start is tried from so many spots, each for at most that many steps.
const WALKS: (usize, u32) = (8, 3_000);

#[derive(SystemParam)]
pub struct Starts<'w, 's> {
    roster: Roster<'w, 's>,
    vision: Vision<'w>,
    footpaths: Res<'w, Footpaths>,
    clock: Res<'w, Clock>,
    rules: Res<'w, RoundRules>,
}

impl Starts<'_, '_> {
    /// `start` if it is safe, or else the nearest safe spot within `safe_range` that can be walked to it from.
    /// A spot that only the dark hides comes second, and with none he takes the one furthest from any soldier.
    pub fn near(&self, start: Vec3) -> Vec3 {
        let (roster, sight) = (&self.roster, self.vision.sight());
        let soldiers = roster.side(Side::Hq).into_iter().filter(|&it| is_serving(roster, it));
        let eyes: Vec<_> =
            soldiers.filter_map(|it| Eyes::of(roster, it)).map(Eyes::all_round).collect();
        let daylight = sight.eyesight.weather.daylight(self.clock.now().seconds());
        let ranges = [1.0, daylight].map(|light| sight.eyesight.walker_reach(light, false));
        let danger = |at: Vec3| {
            let nearest = eyes.iter().map(|it| it.at.distance(at)).fold(f32::MAX, f32::min);
            let is_seen = |&range: &f32| {
                eyes.iter().any(|it| it.see(sight, at + Vec3::Y * STANDING_EYES_M, range))
            };
            match if nearest <= REACH_M {
                3
            } else {
                ranges.iter().filter(|it| is_seen(it)).count()
            } {
                grade @ ..2 => (grade, 0),
                grade => (grade, -(nearest as i32)),
            }
        };
        let present = danger(start);
        if present.0 == 0 || self.rules.safe_range == 0.0 {
            return start;
        }
        let is_firm = |&at: &Vec2| self.footpaths.can_stand_at(at) && self.footpaths.is_dry(at);
        let radii = RINGS.map(|it| it * self.rules.safe_range);
        let spots = rings(start.xz(), &radii).filter(is_firm).map(|at| sight.map.on_top(at));
        let mut safer: Vec<_> =
            spots.map(|at| (danger(at), at)).filter(|it| it.0 < present).collect();
        safer.sort_by_key(|it| it.0);
        let has_way = |&at: &Vec3| {
            let errand = Errand { within: 5.0, ..Errand::new(at, start.xz(), Means::Force) };
            // A search that takes longer has found that he is not shut in.
            self.footpaths.way(errand, WALKS.1).is_none_or(|it| it.arrives)
        };
        safer.into_iter().map(|it| it.1).take(WALKS.0).find(has_way).unwrap_or(start)
    }
}
