//! The guesses that one plan goes by, and how many of them a course would bring into sight.

use serde::{Deserialize, Serialize};

use super::course::Course;
use super::front::{Passer, SURE, Sense};
use super::passing::{Passing, Sieve};
use crate::strategy::{Belief, Briefing, Country, Knowledge, Seconds, StableId, Ticks, Vec2};

/// A plan looks ahead by so many moments, so many seconds apart.
pub(super) const MOMENTS: usize = 40;
pub(super) const MOMENT_S: f32 = 30.0;
/// Its last so many moments show the end of each journey, even of one that is over only later.
const LAST_STRETCH: usize = 8;
/// With more guesses than this, a plan takes a sample of them.
const MOST_GUESSES: usize = 512;
/// A sighting is worth half as much this many seconds later.
const HALVING_S: f32 = 3000.0;
/// What a sighting is worth once he has got within sight of an objective, which is the guards' business.
const TOO_LATE: f32 = 0.1;
/// The chance that a man who is seen later, where an earlier one could have got to, is someone else.
const SOMEONE_ELSE: f32 = 0.2;
/// The work of a line of sight.
const SIGHT_STEPS: usize = 70;
/// That of finding where a mark passes a unit.
const PASSING_STEPS: usize = 15;
const WELL_SEEN: f32 = 0.9 * SURE;

#[derive(Serialize, Deserialize)]
pub(super) struct Quarry {
    pub begun: Ticks,
    pub marks: Vec<Mark>,
    /// For each moment, where each mark is.
    pub places: Vec<Vec<Vec2>>,
}

/// One guess.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Mark {
    pub belief: StableId,
    /// Those of one belief add up to its confidence.
    pub weight: f32,
    /// The seconds into the plan from which he is on foot, and from which he has been in sight of an objective.
    pub dismounts: f32,
    pub arrives: f32,
    pub is_wary: bool,
}

/// The marks that a course may find, by index.
pub(super) type Catch = Vec<(u16, Find)>;

/// The chance of finding one mark, and what that is worth by the time it happens.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Find {
    pub chance: f32,
    pub worth: f32,
}

impl Find {
    /// That of two units together.
    pub fn or(self, other: Self) -> Self {
        let chance = 1.0 - (1.0 - self.chance) * (1.0 - other.chance);
        let both = self.chance * self.worth + other.adds_to(self);
        Self { chance, worth: both / chance.max(f32::MIN_POSITIVE) }
    }

    /// All of its worth if the others miss him, and otherwise only what it is sooner by.
    pub fn adds_to(self, others: Self) -> f32 {
        self.chance * (self.worth - others.chance * others.worth.min(self.worth))
    }
}

/// A belief's confidence, or a share of that if whoever has been seen since could well be the same man.
fn importance(knowledge: &Knowledge, belief: &Belief) -> f32 {
    let briefing = knowledge.briefing;
    let could_be_him = |later: &Belief| {
        let seconds = (later.seen.time - belief.seen.time).seconds() as f32;
        later.seen.time > belief.seen.time
            && later.heads >= belief.heads.max(1)
            && later.seen.at.distance(belief.seen.at) <= briefing.speeds.fleeing * seconds
    };
    let is_explained = knowledge.known_beliefs.iter().any(|it| could_be_him(it.belief));
    belief.confidence(knowledge.now, &briefing.belief)
        * if is_explained { SOMEONE_ELSE } else { 1.0 }
}

impl Quarry {
    pub fn of(knowledge: &Knowledge) -> Self {
        let now = knowledge.now;
        let batches: Vec<_> = knowledge
            .known_beliefs
            .iter()
            .filter_map(|known| {
                Some(((known.id, importance(knowledge, known.belief)), known.guesses?))
            })
            .collect();
        let count: usize = batches.iter().map(|it| it.1.guesses.len()).sum();
        let stride = batches.iter().map(|it| it.0.1).sum::<f32>() / MOST_GUESSES as f32;
        let mut quarry =
            Self { begun: now, marks: Vec::new(), places: vec![Vec::new(); MOMENTS + 1] };
        let mut owed = stride / 2.0;
        for ((belief, confidence), batch) in batches {
            let (age, scale) =
                ((now - batch.since).seconds() as f32, confidence / batch.total_weight());
            for guess in &batch.guesses {
                owed += guess.weight * scale;
                let weight = if count <= MOST_GUESSES {
                    guess.weight * scale
                } else {
                    (owed / stride).floor() * stride
                };
                owed -= weight;
                if weight > 0.0 {
                    // However late he comes, a unit that waits at an objective will meet him there.
                    let late = Some(guess.arrives - age - Self::seconds_to(MOMENTS - 1));
                    let late = late.filter(|_| guess.arrives < f32::MAX).unwrap_or(0.0).max(0.0);
                    quarry.marks.push(Mark {
                        belief,
                        weight,
                        dismounts: guess.dismounts - age,
                        arrives: (guess.arrives - age - late).min(Self::seconds_to(MOMENTS)),
                        is_wary: guess.is_wary,
                    });
                    for (moment, places) in quarry.places.iter_mut().enumerate() {
                        let skipped = if moment + LAST_STRETCH >= MOMENTS { late } else { 0.0 };
                        places.push(guess.track.at(age + skipped + Self::seconds_to(moment)));
                    }
                }
            }
        }
        quarry
    }

    /// From the plan's beginning.
    pub fn seconds_to(moment: usize) -> f32 {
        moment as f32 * MOMENT_S
    }

    pub fn time_at(&self, seconds: f32) -> Ticks {
        self.begun + Seconds(seconds.max(0.0).into()).ticks()
    }

    /// Where a mark is, so many seconds into the plan.
    pub fn place(&self, mark: usize, seconds: f32) -> Option<Vec2> {
        let moments = (seconds / MOMENT_S).clamp(0.0, MOMENTS as f32);
        let at = |moment: f32| self.places.get(moment as usize)?.get(mark).copied();
        Some(at(moments.floor())?.lerp(at(moments.ceil())?, moments.fract()))
    }

    /// What it is worth to see a mark at some second.
    pub fn worth(mark: &Mark, seconds: f32) -> f32 {
        libm::exp2f(-seconds / HALVING_S) * if seconds < mark.arrives { 1.0 } else { TOO_LATE }
    }

    /// With the steps of work that it took. Between two moments, the unit and each mark go straight.
    pub fn catch_of(
        &self,
        course: &Course,
        briefing: &Briefing,
        country: &Country,
    ) -> (Catch, usize) {
        let (mut best, mut steps, eyesight) =
            (vec![Find::default(); self.marks.len()], 0, &briefing.eyesight);
        let half_view = libm::cosf(eyesight.field_of_view.min(360.0).to_radians() / 2.0);
        let mut sieve = Sieve::new(self.marks.len());
        let drives_until = self.marks.iter().map(|mark| mark.dismounts).fold(0.0, f32::max);
        for (moment, places) in
            self.places.windows(2).enumerate().filter(|it| it.0 + LAST_STRETCH + 1 != MOMENTS)
        {
            let seconds = Self::seconds_to(moment);
            let [first, time, last] =
                [0.0, 0.5, 1.0].map(|share| self.time_at(seconds + share * MOMENT_S));
            let (from, to, front, light) =
                (course.at(first), course.at(last), course.front(time), briefing.daylight(time));
            let facing =
                course.facing(time).filter(|_| front.sense != Sense::Aloft && front.gap == 0.0);
            let (furthest, top_speed) = match seconds < drives_until {
                true => (eyesight.vehicle_range, briefing.belief.mounted_speed),
                false => (front.furthest(briefing, light), briefing.speeds.fleeing),
            };
            let reach = furthest + top_speed * MOMENT_S;
            let (middle, reach) =
                (from.midpoint(to), reach + front.wing.length() + from.distance(to) / 2.0);
            let passing =
                Passing { from, to, middle, reach, range: furthest + front.wing.length() };
            let near = sieve.sift(&passing, [&places[0], &places[1]]);
            steps += self.marks.len() + near * PASSING_STEPS;
            while let Some(index) = sieve.next_close() {
                let (start, end) = (places[0][index], places[1][index]);
                let (mark, best) = (&self.marks[index], &mut best[index]);
                let (share, point) = front.nearest((start - from, end - to));
                let (eyes, at, seconds) = (
                    from.lerp(to, share) + point,
                    start.lerp(end, share),
                    seconds + share * MOMENT_S,
                );
                if eyes.distance_squared(at) > furthest * furthest {
                    continue;
                }
                let (speed, is_mounted) =
                    (start.distance(end) / MOMENT_S, seconds < mark.dismounts);
                let (passer, away) =
                    (Passer { at, speed, is_mounted, is_wary: mark.is_wary }, eyes.distance(at));
                let most = front.chance((briefing, country), passer, (away, light));
                // A line of sight is dear, so it is traced only if it could make a difference.
                if most <= 1.1 * best.chance
                    || facing
                        .is_some_and(|it| it.dot(start - from) < half_view * start.distance(from))
                {
                    continue;
                }
                steps += SIGHT_STEPS;
                let view = if front.sense == Sense::Aloft {
                    1.0
                } else {
                    country.patches.view(eyes, at, eyesight.woods)
                };
                let find = Find { chance: most * view, worth: Self::worth(mark, seconds) };
                if find.chance * find.worth > best.chance * best.worth {
                    *best = find;
                    // What has been seen well already is worth no more later.
                    if find.chance >= WELL_SEEN {
                        sieve.strike_off(index);
                    }
                }
            }
        }
        ((0..=u16::MAX).zip(best).filter(|it| it.1.chance > 0.0).collect(), steps)
    }
}
