//! Seeing nothing is evidence: a guess that would have been seen loses weight.

use dragnet_signals::Look;
use dragnet_signals::core::Ticks;
use rand::RngExt;

use super::batch::{Batch, Guess, Sources};
use crate::Draws;

/// What is left of a guess's weight after one look that had it in plain view.
const OVERLOOKED: f32 = 0.35;
/// A guess as light as this is not worth another line of sight.
const SPENT: f32 = 0.01;
/// A lighter guess is dropped or raised to this weight, by a lot that keeps the sum on average.
const LEAST_WEIGHT: f32 = 0.4;
/// A guess is no more exact than this, so one that is nearer counts as in plain view.
const CLOSE_M: f32 = 25.0;
/// The work of placing a guess, and of one line of sight for each metre of it.
const PLACING_STEPS: usize = 10;
const SIGHT_STEPS_PER_M: f32 = 12.0;
const STEPS_AT_A_TIME: usize = 30_000;

impl Batch {
    /// Goes on with its next trail, and says how many steps that took.
    pub(super) fn weigh(&mut self, sources: Sources, draws: &mut Draws) -> usize {
        let Sources { briefing, trails, .. } = sources;
        // Until the next sighting was due, he may have been in sight without HQ knowing.
        let (looks, lost) =
            (trails.looks(self.next_trail), self.since + briefing.sighting_interval.ticks());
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
                if guess.weight >= LEAST_WEIGHT
                    || draws.random::<f32>() * LEAST_WEIGHT < guess.weight
                {
                    (guess.weight, self.next_guess) =
                        (guess.weight.max(LEAST_WEIGHT), self.next_guess + 1);
                } else {
                    self.guesses.swap_remove(self.next_guess);
                }
            }
        }
        (self.next_trail, self.next_guess) = (trails.after(self.next_trail), 0);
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
    if !is_mounted && away > country.reach(eyesight, (at, speed), light)
        || away > CLOSE_M && !look.arcs.hold(at - look.at)
    {
        return 2 * PLACING_STEPS;
    }
    if away <= CLOSE_M || country.is_clear(&briefing.map, eyesight, [look.at, at]) {
        guess.weight *= OVERLOOKED;
    }
    PLACING_STEPS + (away * SIGHT_STEPS_PER_M) as usize
}
