//! The guesses that one plan goes by, and how many of them a course would bring into sight.

use serde::{Deserialize, Serialize};

use super::course::Course;
use crate::strategy::{Country, Eyesight, Knowledge, StableId, TICKS_PER_SECOND, Ticks, Vec2};

/// A plan looks ahead by so many moments, so many seconds apart.
pub(super) const MOMENTS: usize = 32;
const MOMENT_S: u64 = 25;
/// With more guesses than this, a plan takes a sample of them.
const MOST_GUESSES: usize = 512;
/// A sighting is worth half as much this many seconds later.
const HALVING_S: f32 = 900.0;
/// What a sighting is worth once he has got within sight of an objective, which is the guards' business.
const TOO_LATE: f32 = 0.1;
/// The chance that a unit sees a guess that is in plain view. Guesses are rough, so it is not 1.
const SURE: f32 = 0.8;
/// The chance falls to nothing over this last share of the range.
const FADING: f32 = 0.25;
/// The work of a line of sight.
const SIGHT_STEPS: usize = 70;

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
    /// The first moments at which he is on foot, and at which he has been in sight of an objective.
    pub dismounts: u8,
    pub arrives: u8,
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

impl Quarry {
    pub fn of(knowledge: &Knowledge) -> Self {
        let (now, rules) = (knowledge.now, &knowledge.briefing.belief);
        let batches: Vec<_> = knowledge
            .known_beliefs
            .iter()
            .filter_map(|known| {
                Some(((known.id, known.belief.confidence(now, rules)), known.guesses?))
            })
            .collect();
        let count: usize = batches.iter().map(|it| it.1.guesses.len()).sum();
        let stride = batches.iter().map(|it| it.0.1).sum::<f32>() / MOST_GUESSES as f32;
        let mut quarry = Self { begun: now, marks: Vec::new(), places: vec![Vec::new(); MOMENTS] };
        let mut owed = stride / 2.0;
        for ((belief, confidence), batch) in batches {
            let (age, scale) =
                ((now - batch.since).seconds() as f32, confidence / batch.total_weight());
            let moment = |seconds: f32| {
                ((seconds - age) / MOMENT_S as f32 + 0.5).clamp(0.0, MOMENTS as f32) as u8
            };
            for guess in &batch.guesses {
                owed += guess.weight * scale;
                let weight = if count <= MOST_GUESSES {
                    guess.weight * scale
                } else {
                    (owed / stride).floor() * stride
                };
                owed -= weight;
                if weight > 0.0 {
                    quarry.marks.push(Mark {
                        belief,
                        weight,
                        dismounts: moment(guess.dismounts),
                        arrives: moment(guess.arrives),
                    });
                    for (moment, places) in quarry.places.iter_mut().enumerate() {
                        places.push(guess.track.at(age + Self::seconds_to(moment)));
                    }
                }
            }
        }
        quarry
    }

    /// From the plan's beginning.
    pub fn seconds_to(moment: usize) -> f32 {
        (moment as f32 + 0.5) * MOMENT_S as f32
    }

    pub fn place(&self, mark: usize, moment: usize) -> Option<Vec2> {
        self.places.get(moment)?.get(mark).copied()
    }

    /// With the steps of work that it took.
    pub fn catch_of(
        &self,
        course: &Course,
        country: &Country,
        eyesight: &Eyesight,
    ) -> (Catch, usize) {
        let (mut best, mut steps) = (vec![Find::default(); self.marks.len()], 0);
        let is_any_mounted = self.marks.iter().any(|mark| mark.dismounts > 0);
        let furthest = eyesight.range.max(eyesight.range_for(is_any_mounted));
        let half_view = libm::cosf(eyesight.field_of_view.min(360.0).to_radians() / 2.0);
        for (moment, places) in self.places.iter().enumerate() {
            let seconds = Self::seconds_to(moment);
            let time = self.begun + Ticks((seconds * TICKS_PER_SECOND as f32) as u64);
            let (at, facing, fresh) =
                (course.at(time), course.facing(time), libm::exp2f(-seconds / HALVING_S));
            steps += places.len();
            let light = eyesight.weather.daylight(time.seconds());
            let marks = places.iter().zip(&self.marks).zip(&mut best).enumerate();
            for (index, ((&place, mark), best)) in marks {
                if place.distance_squared(at) > furthest * furthest {
                    continue;
                }
                let next = self.place(index, moment + 1).unwrap_or(place);
                let range = match moment < usize::from(mark.dismounts) {
                    true => eyesight.vehicle_range,
                    false => country.reach(
                        eyesight,
                        (place, place.distance(next) / MOMENT_S as f32),
                        light,
                    ),
                };
                let away = place.distance(at);
                let worth =
                    if moment < usize::from(mark.arrives) { fresh } else { fresh * TOO_LATE };
                let most = SURE * ((range - away) / (FADING * range)).min(1.0);
                // A line of sight is dear, so it is traced only if it could make a difference.
                let could_matter = most * worth > 1.1 * best.chance * best.worth;
                if could_matter && facing.is_none_or(|it| it.dot(place - at) >= half_view * away) {
                    steps += SIGHT_STEPS;
                    let chance = most * country.patches.view(at, place, eyesight.woods);
                    if chance * worth > best.chance * best.worth {
                        *best = Find { chance, worth };
                    }
                }
            }
        }
        ((0..=u16::MAX).zip(best).filter(|it| it.1.chance > 0.0).collect(), steps)
    }
}
