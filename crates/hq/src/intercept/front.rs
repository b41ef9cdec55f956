//! How a unit stands while it looks, and what it would see of a man who passes.

use serde::{Deserialize, Serialize};

use crate::strategy::{Briefing, Country, Vec2};

/// The chance that a unit sees a guess that is in plain view. Guesses are rough, so it is not 1.
pub(super) const SURE: f32 = 0.9;
/// The chance falls to nothing over this last share of the range, or over so many metres round it.
const FADING: (f32, f32) = (0.25, 50.0);
/// What is left of the range against a man who lies flat as the light comes near, and the least that is.
const FLAT: (f32, f32) = (0.4, 30.0);
/// What is left of the chance when a beam goes round, and when he is under trees.
const SWEEPING: f32 = 0.75;
const UNDER_TREES: f32 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Sense {
    #[default]
    Torches,
    Unlit,
    Searchlight,
    Aloft,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Front {
    pub sense: Sense,
    /// From the middle of its line to one end, and the metres between its men.
    pub wing: Vec2,
    pub gap: f32,
}

/// A guess, as it goes by.
#[derive(Clone, Copy)]
pub(super) struct Passer {
    pub at: Vec2,
    pub speed: f32,
    pub is_mounted: bool,
    pub is_wary: bool,
}

impl Front {
    pub fn of(sense: Sense) -> Self {
        Self { sense, ..Self::default() }
    }

    pub fn line(sense: Sense, facing: Vec2, (men, gap): (usize, f32)) -> Self {
        Self { sense, wing: facing.perp() * gap * men.saturating_sub(1) as f32 / 2.0, gap }
    }

    /// No man on foot is seen further than this from any of it.
    pub fn furthest(&self, briefing: &Briefing, light: f32) -> f32 {
        let (eyesight, ranges) = (&briefing.eyesight, briefing.ranges);
        let runner = (1.5 * eyesight.walker_reach(light, false)).min(eyesight.range);
        FADING.1 / 2.0
            + match self.sense {
                Sense::Torches | Sense::Unlit => runner,
                Sense::Searchlight => runner.max(ranges.searchlight),
                Sense::Aloft => runner.max(ranges.aircraft_light),
            }
    }

    /// Where a straight path, as seen from its middle, comes nearest: the share of that path, and the point of the line.
    pub fn nearest(&self, (from, to): (Vec2, Vec2)) -> (f32, Vec2) {
        let step = to - from;
        let point = match self.wing.length_squared() {
            0.0 => Vec2::ZERO,
            squared => {
                let crossing = self.wing.perp_dot(from) / -self.wing.perp_dot(step);
                let at =
                    from + step * if crossing.is_nan() { 0.0 } else { crossing.clamp(0.0, 1.0) };
                self.wing * (at.dot(self.wing) / squared).clamp(-1.0, 1.0)
            }
        };
        (((point - from).dot(step) / step.length_squared().max(1.0)).clamp(0.0, 1.0), point)
    }

    /// That of seeing him from so far off, if nothing is in the way.
    pub fn chance(
        &self,
        (briefing, country): (&Briefing, &Country),
        passer: Passer,
        (away, light): (f32, f32),
    ) -> f32 {
        let (eyesight, ranges) = (&briefing.eyesight, briefing.ranges);
        let reach = |light| match passer.is_mounted {
            true => eyesight.vehicle_range,
            false => country.reach(eyesight, (passer.at, passer.speed), light),
        };
        let (range, share) = match self.sense {
            Sense::Searchlight if away > reach(light) => {
                (reach(1.0).min(ranges.searchlight), SWEEPING)
            }
            Sense::Aloft => {
                let is_covered = !passer.is_mounted && country.patches.cover(passer.at) > 0.5;
                (
                    reach(light).max(ranges.aircraft_light),
                    if is_covered { UNDER_TREES } else { 1.0 },
                )
            }
            _ => (reach(light), 1.0),
        };
        let lies_flat =
            passer.is_wary && !passer.is_mounted && light < 0.5 && self.sense != Sense::Unlit;
        let range = if lies_flat { (FLAT.0 * range).max(FLAT.1) } else { range };
        let fading = (FADING.0 * range).max(FADING.1);
        let edge = range + (fading - FADING.0 * range) / 2.0;
        let density = (2.0 * range / self.gap.max(1.0)).min(1.0);
        SURE * share * density * ((edge - away) / fading).clamp(0.0, 1.0)
    }
}
