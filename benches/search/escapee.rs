//! Leads the man who is hunted along his route. He reacts only to what a player would be shown.

use std::collections::VecDeque;

use dragnet_forces::FieldRules;
use dragnet_sim::{BodyKind, Engine, Figure, Position, Simulation, Stance, builders, probe};
use glam::Vec2;

use crate::habits::{Habit, Habits};
use crate::route::Stop;

pub const NAME: &str = "him";
/// He reacts to a hunter within the first of these, and to a flare or a helicopter within the second.
const WARY_M: (f32, f32) = (160.0, 260.0);
/// He lies flat for hunters no longer than this at a time, and then crawls on.
const PATIENCE_S: f64 = 90.0;
const SIDESTEP_M: f32 = 60.0;
/// Nobody so near his goal is worth reacting to.
const GUARDED_M: f32 = 60.0;

pub struct Escapee {
    habits: Habits,
    route: VecDeque<Stop>,
    goal: Vec2,
    has_turned: bool,
    rests_until: f64,
    /// Since when he has had something to be wary of.
    wary_since: Option<f64>,
    heading_for: Option<Vec2>,
    stance: Stance,
}

pub fn plan_view([x, _, z]: [f32; 3]) -> Vec2 {
    Vec2::new(x, z)
}

impl Escapee {
    pub fn new(habits: Habits, route: Vec<Stop>, goal: Vec2) -> Self {
        Self {
            habits,
            route: route.into(),
            goal,
            has_turned: false,
            // He stands for a moment, so that the sentry is sure to notice him.
            rests_until: 1.0,
            wary_since: None,
            heading_for: None,
            stance: Stance::Standing,
        }
    }

    /// Call it once a second. `hunters` are the figures of all who are after him, and of their flares.
    pub fn act(
        &mut self,
        sim: &mut Simulation,
        (at, is_walking): (Vec2, bool),
        hunters: &[&Figure],
    ) {
        let (now, habits) = (sim.seconds(), self.habits);
        let speed = habits.get(if self.has_turned { Habit::Speed } else { Habit::FirstSpeed });
        probe::internals(sim).resource_mut::<FieldRules>().escapee_speed = speed;
        self.pass_stops((at, is_walking), speed, now);

        let (hunter, is_light_near) = self.notice(sim, at, hunters);
        self.wary_since =
            (hunter.is_some() || is_light_near).then(|| self.wary_since.unwrap_or(now));
        let is_patient = self.wary_since.is_some_and(|since| now - since < PATIENCE_S);
        let is_flat = is_light_near || (hunter.is_some() && habits.get(Habit::Reacts) == 1.0);
        let is_resting = now < self.rests_until;
        let stance = match at.distance(self.goal) {
            _ if is_flat || (is_resting && self.has_turned) => Stance::Prone,
            left if left < habits.get(Habit::Crawls) => Stance::Prone,
            left if left < habits.get(Habit::Crouches) => Stance::Crouched,
            _ => Stance::Standing,
        };
        if std::mem::replace(&mut self.stance, stance) != stance {
            _ = sim.apply(&builders::Stance::new(NAME, stance).build());
        }

        let next = self.route.front().map_or(self.goal, |stop| stop.at);
        let in_the_way = hunter.filter(|it| is_patient && (it - at).dot(next - at) > 0.0);
        let to = match in_the_way {
            _ if is_resting || (is_flat && is_patient) => None,
            Some(hunter) if habits.get(Habit::Reacts) == 2.0 => {
                let across = (hunter - at).normalize_or_zero().perp();
                let aside = at + across * across.dot(next - at).signum() * SIDESTEP_M;
                self.heading_for
                    .filter(|it| is_walking && it.distance(aside) < SIDESTEP_M / 2.0)
                    .or(Some(aside))
            }
            _ => Some(next),
        };
        if std::mem::replace(&mut self.heading_for, to) != to || (to.is_some() && !is_walking) {
            let to = to.unwrap_or(at);
            _ = sim.apply(&builders::Walk::new(NAME, Position::Xz(to.x, to.y)).build());
        }
    }

    /// He gives up a point that he has walked as near to as he can.
    fn pass_stops(&mut self, (at, is_walking): (Vec2, bool), speed: f32, now: f64) {
        let is_passed = |stop: &mut Stop| {
            stop.at.distance(at) <= speed || (!is_walking && self.heading_for == Some(stop.at))
        };
        while let Some(stop) = self.route.pop_front_if(is_passed) {
            if stop.is_turn {
                self.has_turned = true;
                self.rests_until = now + f64::from(self.habits.get(Habit::Pause));
            }
        }
    }

    /// The nearest hunter on the ground that he minds, and whether he minds a light in the air.
    fn notice(&self, sim: &Simulation, at: Vec2, hunters: &[&Figure]) -> (Option<Vec2>, bool) {
        let place = |figure: &Figure| plan_view(figure.pose.position);
        let is_aloft = |it: &Figure| {
            it.identity.kind == BodyKind::Flare
                || (it.identity.kind == BodyKind::Aircraft && it.looks.has_light)
        };
        let minds = |figure: &&&Figure| match is_aloft(figure) {
            true => {
                self.habits.get(Habit::FlatInLight) > 0.0 && place(figure).distance(at) <= WARY_M.1
            }
            false => {
                self.habits.get(Habit::Reacts) > 0.0
                    && place(figure).distance(at) <= WARY_M.0
                    && place(figure).distance(self.goal) > GUARDED_M
            }
        };
        let near: Vec<_> = hunters.iter().filter(minds).collect();
        let on_the_ground = || near.iter().filter(|it| !is_aloft(it));
        let seen = match on_the_ground().next() {
            Some(_) => probe::seen_by_escapees(sim, on_the_ground().map(|it| it.identity.id)),
            None => Vec::new(),
        };
        let seen = on_the_ground().filter(|it| seen.contains(&it.identity.id)).map(|it| place(it));
        let nearest = seen.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        (nearest, near.iter().any(|it| is_aloft(it)))
    }
}
