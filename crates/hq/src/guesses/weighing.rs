//! Seeing nothing is evidence: a guess that would have been seen loses weight.

use dragnet_signals::core::Ticks;
use dragnet_signals::{Aid, Look};
use rand::RngExt;

use super::batch::{Batch, Guess, Sources};
use crate::Draws;

/// What is left of a guess's weight after one look that had it in plain view.
const OVERLOOKED: f32 = 0.35;
/// The same for one that may have lain flat as the lights came near, and for one that is overdue by so long.
const OVERLOOKED_LYING: f32 = 0.75;
const OVERDUE: f32 = 0.08;
const GRACE_S: f32 = 60.0;
/// A guess as light as this is not worth another line of sight.
const SPENT: f32 = 0.002;
/// A lighter guess is dropped or raised to this weight, by a lot that keeps the sum on average.
const LEAST_WEIGHT: f32 = 0.4;
/// A guess is no more exact than this, so one that is nearer counts as in plain view.
const CLOSE_M: f32 = 25.0;
/// The work of placing a guess, and of one line of sight for each metre of it.
const PLACING_STEPS: usize = 10;
const SIGHT_STEPS_PER_M: f32 = 12.0;
const STEPS_AT_A_TIME: usize = 30_000;

impl Guess {
    fn survives(&mut self, draws: &mut Draws) -> bool {
        let survives =
            self.weight >= LEAST_WEIGHT || draws.random::<f32>() * LEAST_WEIGHT < self.weight;
        self.weight = self.weight.max(LEAST_WEIGHT);
        survives
    }
}

impl Batch {
    /// Had he got to an objective, its guard or its alarm would probably have said so by now.
    pub(super) fn doubt_the_overdue(&mut self, now: Ticks, draws: &mut Draws) {
        let (age, is_weighing) = ((now - self.since).seconds() as f32, self.next_guess > 0);
        self.guesses.retain_mut(|guess| {
            is_weighing || guess.due.take_if(|due| *due + GRACE_S <= age).is_none() || {
                guess.weight *= OVERDUE;
                guess.survives(draws)
            }
        });
    }

    /// Goes on with the looks of the next status, and says how many steps that took.
    pub(super) fn weigh(&mut self, sources: Sources, draws: &mut Draws) -> usize {
        let Sources { briefing, past, .. } = sources;
        // Until the next sighting was due, he may have been in sight without HQ knowing.
        let (looks, lost) =
            (past.looks(self.next_trail), self.since + briefing.sighting_interval.ticks());
        let looks = &looks[looks.partition_point(|look| look.time <= lost)..];
        let mut steps = PLACING_STEPS;
        if let (Some(first), Some(last)) = (looks.first(), looks.last()) {
            // No look can have seen a guess that ended up further than this from the last.
            let spread = looks.iter().map(|look| look.at.distance(last.at)).fold(0.0, f32::max);
            let range = briefing.eyesight.range.max(briefing.eyesight.range_for(self.is_mounted));
            let reach = spread + range + self.top_speed * (last.time - first.time).seconds() as f32;
            let (since, age) = (self.since, (last.time - self.since).seconds() as f32);
            let is_in_reach = last.at.distance(self.origin) <= self.top_speed * age + reach;
            while let Some(guess) = self.guesses.get_mut(self.next_guess).filter(|_| is_in_reach) {
                if steps >= STEPS_AT_A_TIME {
                    return steps;
                }
                steps += PLACING_STEPS;
                if guess.track.at(age).distance_squared(last.at) <= reach * reach {
                    steps += looks
                        .iter()
                        .map(|look| lighten(guess, (look, since), sources))
                        .sum::<usize>();
                }
                if guess.survives(draws) {
                    self.next_guess += 1;
                } else {
                    self.guesses.swap_remove(self.next_guess);
                }
            }
        }
        (self.next_trail, self.next_guess) = (past.after(self.next_trail), 0);
        steps
    }
}

fn lighten(
    guess: &mut Guess,
    (look, since): (&Look, Ticks),
    Sources { briefing, country, .. }: Sources,
) -> usize {
    let age = (look.time - since).seconds() as f32;
    let (at, eyesight) = (guess.track.at(age), &briefing.eyesight);
    let away = at.distance(look.at);
    let is_mounted = age < guess.dismounts;
    if guess.weight <= SPENT || away > eyesight.range_for(is_mounted) {
        return PLACING_STEPS;
    }
    let (speed, light) =
        (guess.track.at(age + 1.0).distance(at), eyesight.weather.daylight(look.time.seconds()));
    let is_in_wood = country.patches.cover(at) > 0.5;
    let reach = |light| {
        if is_mounted {
            eyesight.vehicle_range
        } else {
            country.reach(eyesight, (at, speed), light)
        }
    };
    let (range, needs_a_view) = match look.aid {
        Aid::None => (reach(light), away > CLOSE_M),
        Aid::Beam(range) => (reach(1.0).min(range), true),
        Aid::Overhead(_) if is_in_wood => (0.0, false),
        Aid::Overhead(range) | Aid::Scent(range) => (range, false),
    };
    if away > range || (needs_a_view && !look.arcs.contains(at - look.at)) {
        return 2 * PLACING_STEPS;
    }
    if !needs_a_view || country.is_clear(&briefing.map, eyesight, [look.at, at]) {
        let may_be_flat =
            guess.is_wary && light < 0.5 && away > CLOSE_M && !matches!(look.aid, Aid::Scent(_));
        guess.weight *= if may_be_flat { OVERLOOKED_LYING } else { OVERLOOKED };
    }
    PLACING_STEPS + if needs_a_view { (away * SIGHT_STEPS_PER_M) as usize } else { PLACING_STEPS }
}
