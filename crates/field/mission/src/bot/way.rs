//! A bot's way across country: through woods where he can, and wide of where he has seen the enemy.

use std::collections::VecDeque;

use dragnet_core::{Seconds, StableId, Ticks};
use dragnet_map::Cover;
use dragnet_movement::{Errand, Footpaths, Means, Wayfinding, cheapest, rings};
use glam::{Vec2, Vec3, Vec3Swizzles};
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
const SHARES: usize = 5;
/// He tries again after this long for a place that he found no way to, or got as near to as he could.
const RETRY: Seconds = Seconds(30.0);
/// He sets off for a place that he cannot reach only to get this much nearer.
const HEADWAY_M: f32 = 100.0;
const HIDING_RINGS_M: [f32; 4] = [12.0, 30.0, 60.0, 110.0];
const EXPOSED_COST_M: f32 = 400.0;

/// Where he is bound.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub objective: usize,
    pub at: Vec3,
    /// How near he must get.
    pub within: f32,
    /// How near will do, where he can get no nearer.
    pub reach: f32,
    /// Whether it is someone or something, which must be reached on its own level.
    pub is_exact: bool,
    /// What he is to shoot at, since no charge can be set on it.
    pub quarry: Option<StableId>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Way {
    goal: Option<Vec2>,
    points: VecDeque<Vec2>,
    /// The search for more points, and whether they lead to the goal or to a point on the way.
    finding: Option<(Wayfinding, bool)>,
    threat: Option<(Vec2, Ticks)>,
    /// The places that he found no way to, and when.
    shut_off: Vec<(Vec2, Ticks)>,
    /// Where he was when he last looked for the way to this goal, and when.
    last_try: Option<(Vec2, Ticks)>,
}

impl Way {
    pub fn avoid(&mut self, threat: Vec2, now: Ticks) {
        (self.threat, self.last_try) = (Some((threat, now)), None);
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
        self.last_try.take_if(|_| !self.points.is_empty() || self.finding.is_some());
        self.points.clear();
        self.finding = None;
    }

    pub fn has_arrived(&self) -> bool {
        self.goal.is_some() && self.points.is_empty() && self.finding.is_none()
    }

    /// When he last found no way to a place, unless he has found one since.
    pub fn shut_off_since(&self, place: Vec2) -> Option<Ticks> {
        self.shut_off.iter().find(|it| it.0 == place).map(|it| it.1)
    }

    /// The next point to walk to; `None` at the goal, and while he looks for his way. `lean` is from −1 to 1.
    pub fn next(&mut self, view: &View, at: Vec3, goal: &Goal, lean: f32) -> Option<Vec2> {
        let (footpaths, to) = (&view.footpaths, goal.at.xz());
        let is_near = at.xz().distance(to) <= goal.within;
        if is_near && (goal.within > goal.reach || footpaths.solids().is_in_reach(at, goal.at)) {
            self.forget();
            return None;
        }
        let is_new = self.goal.replace(to) != Some(to);
        if is_new || (self.points.is_empty() && self.finding.is_none()) {
            self.plan(view, at, goal, is_new.then_some(lean));
        }
        self.search(view, at, goal);
        if self.finding.is_some() {
            return None;
        }
        let point = self.points.pop_front()?;
        if self.points.is_empty() || footpaths.is_at_a_crossing(point) {
            return Some(point);
        }
        let (across, terrain) =
            ((point - at.xz()).normalize_or_zero().perp(), view.sight().map.terrain());
        let cost = |spot: Vec2| {
            spot.distance(point)
                + if terrain.cover(spot) == Cover::Wood { 0.0 } else { OPEN_GROUND_COST_M }
        };
        let strays = STRAYS_M.into_iter().map(|stray| point + across * stray);
        let near = strays
            .filter(|&spot| cost(spot) <= cost(point) && footpaths.is_straight_walk(point, spot));
        cheapest(footpaths, near, cost).or(Some(point))
    }

    /// Does a `part` of the search that his next glance will ask for.
    pub fn work_ahead(&self, footpaths: &Footpaths, part: f32) {
        if let Some((wayfinding, _)) = &self.finding {
            wayfinding.work_ahead(footpaths, SHARES, part);
        }
    }

    /// He has a `lean` for a goal that is new.
    fn plan(&mut self, view: &View, at: Vec3, goal: &Goal, lean: Option<f32>) {
        let (from, to, now) = (at.xz(), goal.at.xz(), view.now());
        self.forget();
        let has_not_moved =
            self.last_try.filter(|it| lean.is_none() && it.0.distance(from) < 1.0).map(|it| it.1);
        if has_not_moved
            .max(self.shut_off_since(to))
            .is_some_and(|since| now - since < RETRY.ticks())
        {
            return;
        }
        let planned = lean.map(|lean| from.midpoint(to) + (to - from).perp() * lean * LEAN);
        let via = self.skirt(view, from, to).or(planned).filter(|&via| view.footpaths.is_dry(via));
        let errand = via.map_or(errand_to(at, goal), |via| Errand {
            within: 10.0,
            ..Errand::new(at, via, Means::Hands)
        });
        (self.finding, self.last_try) =
            (Some((Wayfinding::new(errand), via.is_none())), Some((from, now)));
    }

    /// A point on the way is left out if it cannot be reached.
    fn search(&mut self, view: &View, at: Vec3, goal: &Goal) {
        let (footpaths, to) = (&view.footpaths, goal.at.xz());
        for _ in 0..SHARES {
            let Some((wayfinding, is_last)) = &mut self.finding else { break };
            let (Some(way), is_last) = (wayfinding.advance(footpaths), *is_last) else { continue };
            let makes_headway = way
                .legs
                .last()
                .is_some_and(|end| end.distance(to) + HEADWAY_M < at.xz().distance(to));
            if is_last {
                self.shut_off.retain(|it| it.0 != to && view.now() - it.1 < MEMORY.ticks());
                self.shut_off.extend((!way.arrives).then_some((to, view.now())));
            }
            if way.arrives || (is_last && makes_headway) {
                self.points.extend(way.legs);
            } else if is_last {
                self.points.clear();
            }
            let from = self.points.back().map_or(at, |&it| footpaths.map().on_top(it));
            self.finding = (!is_last).then(|| (Wayfinding::new(errand_to(from, goal)), true));
        }
    }

    /// A point wide of the last threat, if that lies on the way and not at its end.
    fn skirt(&self, view: &View, at: Vec2, goal: Vec2) -> Option<Vec2> {
        let (threat, _) = self.threat.filter(|(_, seen)| view.now() - *seen < MEMORY.ticks())?;
        let rules = &view.rules;
        // In the dark he need not go so wide.
        let in_this_light = safe_distance(view, threat, 1.0, rules.bot_speed) + MOVED_M;
        let berth = in_this_light.min(BERTH_M);
        let ahead = (goal - at).normalize_or_zero();
        let (along, aside) = ((threat - at).dot(ahead), ahead.perp_dot(threat - at));
        (along > 0.0 && aside.abs() < berth && threat.distance(goal) > berth)
            .then(|| threat - ahead.perp() * berth.copysign(aside))
    }
}

fn errand_to(from: Vec3, goal: &Goal) -> Errand {
    let heights = [Some(from.y), goal.is_exact.then_some(goal.at.y)];
    Errand { heights, within: goal.reach, ..Errand::new(from, goal.at.xz(), Means::Force) }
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
