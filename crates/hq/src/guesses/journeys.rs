//! Draws one guess: what a man who was seen there, going that way, might do.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::Vec2;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::approach::come_in;
use super::batch::{GUARDED_M, Guess, Sources};
use super::drives::drive;
use super::traveller::{LONGEST_S, Traveller};
use crate::country::Country;
use crate::{Belief, Briefing, Doctrine, Draws};

/// Below this speed, his heading says nothing.
const STANDING_SPEED: f32 = 0.5;
/// His speed is taken to have been measured over this long.
const SPEED_OVER_S: f32 = 10.0;
/// How often he keeps about the speed that he was seen at.
const KEEPS_SPEED: f64 = 0.75;
/// As shares of a run: from a stroll up, the slower the likelier.
const PACES: Range<f32> = 0.3..1.0;
/// How often a man who was in a vehicle stays in it.
const DRIVES_ON: f64 = 0.85;
/// A heading that is further than this from the line to an objective is not for it.
const ASTRAY_RAD: f32 = 0.4;
/// He picks his hiding place from this many spots, within this of him.
const HIDEOUTS: usize = 6;
const HIDEOUT_M: f32 = 450.0;
/// How long he stays at an objective before he goes on to the next.
const STAY_S: f32 = 20.0;
/// How often he goes on at another pace after his first leg, and how often he hides from lights.
const CHANGES_PACE: f64 = 0.4;
const WARY: f64 = 0.4;
/// The work of a guess, beside that of its path.
const OVERHEAD_STEPS: usize = 600;

#[derive(Clone, Copy)]
enum Intent {
    /// Along his heading, until the ground ends.
    Onward,
    /// To an objective, by the shortest way.
    Direct,
    /// To an objective, through cover.
    Covert,
    /// To an objective, after a leg to one side or on along his heading.
    Roundabout,
    /// To an objective, after a sharp turn to one side, and perhaps a rest.
    Sidestep,
    /// Away from whoever saw him, and then to an objective.
    Flee,
    Hide,
    Wander,
}

/// The odds of each intent. Where there is no objective, he goes on as he was going in its place.
const INTENTS: [(Intent, f32); 8] = [
    (Intent::Onward, 4.0),
    (Intent::Direct, 14.0),
    (Intent::Covert, 8.0),
    (Intent::Roundabout, 20.0),
    (Intent::Sidestep, 30.0),
    (Intent::Flee, 5.0),
    (Intent::Hide, 14.0),
    (Intent::Wander, 5.0),
];

struct Journey<'a> {
    traveller: Traveller<'a>,
    briefing: &'a Briefing,
    doctrine: &'a Doctrine,
    belief: &'a Belief,
    draws: &'a mut Draws,
    /// `None` if nobody saw which way he went.
    heading: Option<Vec2>,
    arrives: f32,
    due: Option<f32>,
}

/// With the steps of work that it took.
pub(super) fn draw_guess(
    belief: &Belief,
    Sources { briefing, doctrine, country, .. }: Sources,
    draws: &mut Draws,
) -> (Guess, usize) {
    let velocity = belief.velocity.filter(|velocity| velocity.length() >= STANDING_SPEED);
    let (run, share) = (briefing.speeds.fleeing, draws.random::<f32>());
    // What he made there was slowed by any slope.
    let on_the_level = velocity.map(|it| {
        let effort = country.patches.effort(belief.seen.at - it * SPEED_OVER_S, belief.seen.at);
        effort.map_or(it.length(), |effort| effort / SPEED_OVER_S)
    });
    let is_telling = |speed: &f32| !belief.is_mounted && *speed >= run * PACES.start / 1.5;
    let speed = match on_the_level.filter(|it| is_telling(it) && draws.random_bool(KEEPS_SPEED)) {
        Some(speed) => (speed * (0.88 + 0.24 * share)).min(run),
        None => run * (PACES.start + (PACES.end - PACES.start) * share * share.sqrt()),
    };
    let traveller =
        Traveller::new(country, starting_point(belief, country, draws), speed.max(STANDING_SPEED));
    let heading = velocity.map(Vec2::normalize);
    let mut journey = Journey {
        traveller,
        briefing,
        doctrine,
        belief,
        draws,
        heading,
        arrives: f32::MAX,
        due: None,
    };
    let objective = journey.pick_objective();
    let has_driven_there =
        belief.is_mounted && journey.draws.random_bool(DRIVES_ON) && journey.drive(objective);
    let dismounts = journey.traveller.track.seconds();
    journey.walk(has_driven_there, objective);
    let Journey { traveller, arrives, due, draws, .. } = journey;
    let is_wary = draws.random_bool(WARY);
    (
        Guess { track: traveller.track, weight: 1.0, dismounts, arrives, due, is_wary },
        traveller.steps + OVERHEAD_STEPS,
    )
}

/// A sound may have come from any dry ground within its spread.
fn starting_point(belief: &Belief, country: &Country, draws: &mut Draws) -> Vec2 {
    let mut scatter = || {
        let [turn, share]: [f32; 2] = draws.random();
        belief.seen.at + Vec2::from_angle(turn * TAU) * belief.spread * share
    };
    let mut tries = (0..HIDEOUTS).take_while(|_| belief.spread > 0.0).map(|_| scatter());
    tries.find(|&at| country.patches.is_dry(at)).unwrap_or(belief.seen.at)
}

impl Journey<'_> {
    /// An early objective is likelier than a late one, and one that he is heading for likelier still.
    fn pick_objective(&mut self) -> Option<usize> {
        let (objectives, at, heading) =
            (&self.briefing.objectives, self.traveller.at(), self.heading);
        let first_stage = self.doctrine.first_stage(self.briefing);
        let odds = |&index: &usize| {
            let objective = &objectives[index];
            let ahead =
                heading.map_or(0.0, |it| it.dot((objective.at - at).normalize_or_zero()).max(0.0));
            let squared = ahead * ahead;
            objective.threat / f32::from(1 + 2 * (objective.stage - first_stage))
                * (1.0 + squared + 2.0 * squared * squared * squared * squared)
        };
        let live: Vec<usize> = self.doctrine.live(self.briefing).map(|it| it.0).collect();
        live.choose_weighted(self.draws, odds).ok().copied()
    }

    /// A man who was seen heading elsewhere is less likely to be going straight to the objective.
    fn pick_intent(&mut self, to_objective: Option<Vec2>) -> Intent {
        let is_astray = self
            .heading
            .zip(to_objective)
            .is_some_and(|(heading, left)| heading.angle_to(left).abs() > ASTRAY_RAD);
        let odds = |&(intent, odds): &(Intent, f32)| match intent {
            Intent::Direct | Intent::Covert if is_astray => odds / 2.5,
            _ => odds,
        };
        INTENTS.choose_weighted(self.draws, odds).map_or(Intent::Wander, |it| it.0)
    }

    fn walk(&mut self, is_nearly_there: bool, objective: Option<usize>) {
        let onward = self.heading.unwrap_or_else(|| self.veer(Vec2::X, PI));
        let left = objective.map(|it| self.briefing.objectives[it].at - self.traveller.at());
        let intent = self.pick_intent(left);
        let is_covert = match (if is_nearly_there { Intent::Direct } else { intent }, left) {
            (Intent::Onward, _)
            | (Intent::Direct | Intent::Covert | Intent::Roundabout | Intent::Sidestep, None) => {
                self.keep_going(onward);
                false
            }
            (Intent::Direct, _) => false,
            (Intent::Covert, _) => true,
            (Intent::Roundabout, Some(left)) => {
                let keeps_heading = self.heading.is_some() && self.draws.random_bool(0.7);
                let heading = match keeps_heading {
                    true => self.veer(onward, 0.15),
                    false => self.veer(left.normalize_or(onward), 1.3),
                };
                let metres = self.draws.random_range(0.05..0.8) * left.length().min(3000.0);
                self.traveller.walk_on(heading, metres);
                self.draws.random_bool(0.2)
            }
            (Intent::Sidestep, Some(left)) => {
                let ahead = self.heading.unwrap_or(left.normalize_or(onward));
                self.traveller
                    .walk_on(ahead, self.draws.random_range(0.0..0.3) * left.length().min(3000.0));
                let turn = self.draws.random_range(0.5..2.3)
                    * if self.draws.random() { 1.0 } else { -1.0 };
                self.traveller.walk_on(
                    Vec2::from_angle(turn).rotate(ahead),
                    self.draws.random_range(200.0..1200.0),
                );
                if self.draws.random_bool(0.35) {
                    self.traveller.track.wait(self.draws.random_range(30.0..500.0));
                }
                self.draws.random_bool(0.4)
            }
            (Intent::Flee, _) => {
                let away = self.belief.seen_from.map(|from| self.belief.seen.at - from);
                let heading = self.veer(away.unwrap_or(onward).normalize_or(onward), 0.8);
                let metres = self.draws.random_range(100.0..800.0);
                self.traveller.walk_on(heading, metres);
                self.draws.random_bool(0.5)
            }
            (Intent::Hide, _) => {
                // He first gets clear of where he was seen.
                let heading = self.veer(onward, 0.6);
                self.traveller.walk_on(heading, self.draws.random_range(0.0..HIDEOUT_M));
                self.hide();
                self.draws.random_bool(0.5)
            }
            (Intent::Wander, _) => return self.wander(),
        };
        if self.draws.random_bool(CHANGES_PACE) {
            self.traveller.speed = self.briefing.speeds.fleeing * self.draws.random_range(PACES);
        }
        match objective {
            Some(objective) => self.make_for(objective, is_covert),
            None => self.wander(),
        }
    }

    fn drive(&mut self, objective: Option<usize>) -> bool {
        let onward = self.heading.unwrap_or_else(|| self.veer(Vec2::X, PI));
        let by_road = drive(&mut self.traveller, (onward, objective), self.draws);
        self.heading = self.heading.filter(|_| by_road.is_none());
        by_road == Some(true)
    }

    /// A heading that is up to so many radians off.
    fn veer(&mut self, heading: Vec2, most: f32) -> Vec2 {
        Vec2::from_angle(self.draws.random_range(-most..most)).rotate(heading)
    }

    fn keep_going(&mut self, heading: Vec2) {
        let spread = if self.draws.random_bool(0.6) { 0.08 } else { 0.6 };
        let heading = self.veer(heading, spread);
        self.traveller.walk_on(heading, self.traveller.speed * LONGEST_S);
    }

    fn wander(&mut self) {
        for _ in 0..6 {
            let (heading, metres) = (self.veer(Vec2::X, PI), self.draws.random_range(100.0..900.0));
            self.traveller.walk_on(heading, metres);
            self.traveller.track.wait(self.draws.random_range(0.0..120.0));
        }
    }

    /// In the best cover of a few spots, for a while or for good.
    fn hide(&mut self) {
        let (from, patches) = (self.traveller.at(), &self.traveller.country.patches);
        let reach = HIDEOUT_M * self.draws.random_range(0.1..1.3);
        let spot = |_| {
            from + Vec2::from_angle(self.draws.random_range(0.0..TAU))
                * reach
                * self.draws.random::<f32>().sqrt()
        };
        let mut spots: Vec<Vec2> = (0..HIDEOUTS).map(spot).collect();
        spots.sort_by(|a, b| patches.cover(*b).total_cmp(&patches.cover(*a)));
        _ = spots.into_iter().any(|spot| self.traveller.walk_straight_to(spot));
        // A short wait is likelier than a long one.
        let share: f32 = self.draws.random();
        self.traveller.track.wait(30.0 + LONGEST_S * share * share);
    }

    /// To an objective, and on to one of each later stage.
    fn make_for(&mut self, objective: usize, is_covert: bool) {
        let (goal, approach) =
            (&self.briefing.objectives[objective], &self.traveller.country.approaches[objective]);
        let way = if is_covert { &approach.through_cover } else { &approach.on_foot };
        if !come_in(&mut self.traveller, (way, goal.at), is_covert, self.draws) {
            return;
        }
        self.due = self.due.or(approach.is_heard.then(|| self.traveller.track.seconds()));
        self.arrives = self.arrives.min(self.first_in_sight_of(goal.at));
        self.traveller.track.wait(STAY_S);
        let objectives = self.doctrine.live(self.briefing);
        let next: Vec<usize> =
            objectives.filter(|it| it.1.stage == goal.stage + 1).map(|it| it.0).collect();
        if let Some(&next) = next.choose(self.draws) {
            self.make_for(next, is_covert);
        }
    }

    /// About when the track, which ends at a point, last came within sight of it.
    fn first_in_sight_of(&self, at: Vec2) -> f32 {
        let (track, range) = (
            &self.traveller.track,
            (1.2 * self.briefing.sight_at(self.belief.seen.time)).max(GUARDED_M),
        );
        let mut earlier = (0..=track.seconds() as u32).rev().step_by(10).map(|it| it as f32);
        earlier.find(|&seconds| track.at(seconds).distance(at) > range).unwrap_or(0.0)
    }
}
