//! How far and how soon someone is noticed. Soldiers and bots go by it, and so does HQ when it plans.

use serde::{Deserialize, Serialize};

use crate::{Weather, Woods};

/// From the air, a man in a wood is seen at this share of the range.
pub const THROUGH_CANOPY: f32 = 0.22;
/// Men in a line are this many times as far apart as they could see a walker, but never out of earshot.
const LINE_GAP: f32 = 1.2;
const EARSHOT_M: f32 = 120.0;
const WALKING_SPEED: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Eyesight {
    /// The farthest that anyone is seen in this weather: on foot, and in a vehicle.
    pub range: f32,
    pub vehicle_range: f32,
    /// In degrees, from edge to edge.
    pub field_of_view: f32,
    pub woods: Woods,
    pub shares: Shares,
    pub weather: Weather,
}

/// What each thing multiplies a man's conspicuity by.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shares {
    pub crouched: f32,
    pub wood: f32,
    pub night: f32,
    /// What each metre a second adds to 1.
    pub motion: f32,
}

/// How someone shows at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    /// The share for how he stands or lies.
    pub posture: f32,
    pub speed: f32,
    pub is_in_wood: bool,
    /// From 0 at night to 1 by day. A lamp's beam raises it.
    pub light: f32,
}

impl Appearance {
    /// A man who stands still in the open by day.
    pub const PLAIN: Self = Self { posture: 1.0, speed: 0.0, is_in_wood: false, light: 1.0 };
}

impl Eyesight {
    /// How far off someone can be seen at best, on foot or in a vehicle.
    #[inline]
    pub fn range_for(&self, is_mounted: bool) -> f32 {
        if is_mounted { self.vehicle_range } else { self.range }
    }

    /// How much he stands out. At 0.5 he looks as a plain man would from twice as far.
    #[inline]
    pub fn conspicuity(&self, Appearance { posture, speed, is_in_wood, light }: Appearance) -> f32 {
        let Shares { wood, night, motion, .. } = self.shares;
        let cover = if is_in_wood { wood } else { 1.0 };
        posture * cover * (1.0 + motion * speed) * (1.0 - (1.0 - night) * (1.0 - light))
    }

    /// How far off a man who walks upright is seen.
    pub fn walker_reach(&self, light: f32, is_in_wood: bool) -> f32 {
        let walker = Appearance { posture: 1.0, speed: WALKING_SPEED, is_in_wood, light };
        let reach = self.reach(false, self.conspicuity(walker));
        if is_in_wood { reach.min(self.woods.depth) } else { reach }
    }

    /// The metres between men in line abreast. `wooded` is the share of their ground that is wood.
    pub fn line_gap(&self, light: f32, wooded: f32) -> f32 {
        let [open, wood] =
            [false, true].map(|it| (LINE_GAP * self.walker_reach(light, it)).min(EARSHOT_M));
        open + (wood - open) * wooded
    }

    /// How far off someone who stands out that much is seen.
    #[inline]
    pub fn reach(&self, is_mounted: bool, conspicuity: f32) -> f32 {
        self.range_for(is_mounted) * conspicuity.min(1.0)
    }
}
