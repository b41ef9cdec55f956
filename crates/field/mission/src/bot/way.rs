//! A bot's way across country: through woods where he can, and wide of where he has seen the enemy.

use std::collections::VecDeque;

use dragnet_core::{Seconds, Ticks};
use dragnet_map::Cover;
use dragnet_movement::{Wayfinding, cheapest, rings};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::caution::safe_distance;
use super::senses::View;

/// At most this share of the distance is how far a bot bears off the straight line.
const LEAN: f32 = 0.3;
/// He strays this far from a point of his way, for cover.
const STRAYS_M: [f32; 5] = [0.0, -35.0, 35.0, -70.0, 70.0];
const OPEN_GROUND_COST_M: f32 = 100.0;
/// How wide he goes round where he last saw the enemy by day, and for how long.
pub(super) const BERTH_M: f32 = 380.0;
const MEMORY: Seconds = Seconds(180.0);
/// He plans his way anew for an enemy who has moved this far, but no oftener than that.
const MOVED_M: f32 = 80.0;
const RETHINK: Seconds = Seconds(10.0);
/// A bot thinks only at each glance, so he then does this many ticks' share of a search.
const SHARES: usize = 8;
const HIDING_RINGS_M: [f32; 4] = [12.0, 30.0, 60.0, 110.0];
const EXPOSED_COST_M: f32 = 400.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Way {
    goal: Option<Vec2>,
    points: VecDeque<Vec2>,
    /// The search for more points, and whether they lead to the goal or to a point on the way.
    finding: Option<(Wayfinding, bool)>,
    threat: Option<(Vec2, Ticks)>,
}

impl Way {
    pub fn avoid(&mut self, threat: Vec2, now: Ticks) {
        self.threat = Some((threat, now));
        self.forget();
    }

    /// Whether an enemy there calls for another way.
    pub fn is_news(&self, threat: Vec2, now: Ticks) -> bool {
        self.threat.is_none_or(|(known, since)| {
            now - since >= if known.distance(threat) > MOVED_M { RETHINK } else { MEMORY }.ticks()
        })
    }

    /// For when he has gone off it.
    pub fn forget(&mut self) {
        self.points.clear();
        self.finding = None;
    }

    pub fn has_arrived(&self) -> bool {
        self.goal.is_some() && self.points.is_empty() && self.finding.is_none()
    }

    /// The next point to walk to; `None` at the goal, and while he looks for his way. `lean` is from −1 to 1.
    pub fn next(
        &mut self,
        view: &View,
        at: Vec2,
        (goal, within): (Vec2, f32),
        lean: f32,
    ) -> Option<Vec2> {
        if at.distance(goal) <= within {
            self.forget();
            return None;
        }
        let is_new = self.goal.replace(goal) != Some(goal);
        let footpaths = &view.footpaths;
        if is_new || (self.points.is_empty() && self.finding.is_none()) {
            let planned = at.midpoint(goal) + (goal - at).perp() * lean * LEAN;
            let via = self.skirt(view, at, goal).or(is_new.then_some(planned));
            let via = via.filter(|&via| footpaths.is_dry(via));
            self.points.clear();
            self.finding = Some((Wayfinding::new(at, via.unwrap_or(goal)), via.is_none()));
        }
        for _ in 0..SHARES {
            let Some((wayfinding, is_last)) = &mut self.finding else { break };
            let Some(legs) = wayfinding.advance(footpaths) else { continue };
            self.points.extend(legs);
            let from = self.points.back().copied().unwrap_or(at);
            self.finding = (!*is_last).then(|| (Wayfinding::new(from, goal), true));
        }
        if self.finding.is_some() {
            return None;
        }
        let point = self.points.pop_front()?;
        if self.points.is_empty() {
            return Some(point);
        }
        let (across, terrain) =
            ((point - at).normalize_or_zero().perp(), view.sight().map.terrain());
        let cost = |spot: Vec2| {
            spot.distance(point)
                + if terrain.cover(spot) == Cover::Wood { 0.0 } else { OPEN_GROUND_COST_M }
        };
        cheapest(&view.footpaths, STRAYS_M.into_iter().map(|stray| point + across * stray), cost)
            .or(Some(point))
    }

    /// A point wide of the last threat, if that lies on the way and not at its end.
    fn skirt(&self, view: &View, at: Vec2, goal: Vec2) -> Option<Vec2> {
        let (threat, _) = self.threat.filter(|(_, seen)| view.now() - *seen < MEMORY.ticks())?;
        let rules = &view.rules;
        // In the dark he need not go so wide.
        let in_this_light = safe_distance(view, threat, 1.0, rules.bot_speed) + MOVED_M;
        let berth = if rules.bots_keep_low { in_this_light.min(BERTH_M) } else { BERTH_M };
        let ahead = (goal - at).normalize_or_zero();
        let (along, aside) = ((threat - at).dot(ahead), ahead.perp_dot(threat - at));
        (along > 0.0 && aside.abs() < berth && threat.distance(goal) > berth)
            .then(|| threat - ahead.perp() * berth.copysign(aside))
    }
}

/// The nearest spot out of a threat's sight. With none near, the one that is farthest from it.
pub(super) fn hiding_place(view: &View, at: Vec2, threat: Vec2) -> Vec2 {
    let cost = |spot: Vec2| {
        let gained = spot.distance(threat) - at.distance(threat);
        match view.sight().are_in_view(spot, threat) {
            true => EXPOSED_COST_M - gained,
            false => spot.distance(at) - gained / 2.0,
        }
    };
    cheapest(&view.footpaths, rings(at, &HIDING_RINGS_M), cost).unwrap_or(at)
}
