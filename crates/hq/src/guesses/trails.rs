//! Seeing nothing is evidence: where units have looked, and what that does to guesses.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use dragnet_signals::core::{Clock, Seconds, SimWorld, Ticks};
use dragnet_signals::{Look, Status};
use serde::{Deserialize, Serialize};

use super::{Batch, Sources};
use crate::country::Country;
use crate::units::Unit;
use crate::{Belief, Briefing};

/// What is left of a guess's weight after one look that had it in plain view.
const OVERLOOKED: f32 = 0.35;
/// A guess as light as this is not worth another line of sight.
const SPENT: f32 = 0.01;
/// A guess is no more exact than this, so one that is nearer counts as in plain view.
const CLOSE_M: f32 = 25.0;
/// A report may wait this long for the radio, so its belief may need trails from before it came.
const LATEST_REPORT: Seconds = Seconds(60.0);
const MOST_TRAILS: usize = 4096;
/// The work of placing a guess, and of one line of sight for each metre of it.
const PLACING_STEPS: usize = 10;
const SIGHT_STEPS_PER_M: f32 = 8.0;

/// The looks of one status, and when it was delivered.
type Trail = (Ticks, Vec<Look>);

/// Trails are numbered in order of delivery.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct Trails {
    dropped: u64,
    kept: VecDeque<Trail>,
}

impl Trails {
    /// The number that the next will get.
    pub fn end(&self) -> u64 {
        self.dropped.saturating_add(self.kept.len() as u64)
    }

    pub fn first_since(&self, time: Ticks) -> u64 {
        self.dropped.saturating_add(self.kept.partition_point(|trail| trail.0 < time) as u64)
    }

    /// The looks of the first trail that is kept from a number on. The number is moved past it.
    pub fn take_next(&self, number: &mut u64) -> &[Look] {
        let index = number.saturating_sub(self.dropped);
        *number = (*number).max(self.dropped).saturating_add(1);
        self.kept.get(index as usize).map_or(&[], |trail| &trail.1)
    }
}

/// Call it before the status itself is noted, since looks that the last one had count only once.
pub(crate) fn note_looks(world: &mut World, from: &str, status: &Status) {
    let known =
        world.labelled(from).and_then(|unit| world.get::<Unit>(unit)).map(|unit| unit.0.time);
    let looks: Vec<Look> =
        status.looks.iter().copied().filter(|look| Some(look.time) > known).collect();
    if !looks.is_empty() && world.contains_resource::<Country>() {
        let now = world.now();
        world.resource_mut::<Trails>().kept.push_back((now, looks));
    }
}

pub(super) fn forget_old_trails(
    beliefs: Query<&Belief>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut trails: ResMut<Trails>,
) {
    let actionable = beliefs.iter().filter(|it| it.is_actionable(clock.now(), &briefing.belief));
    let oldest =
        actionable.map(|it| it.seen.time).fold(clock.now() - LATEST_REPORT.ticks(), Ticks::min);
    let old = trails.kept.partition_point(|trail| trail.0 < oldest);
    let old = old.max(trails.kept.len().saturating_sub(MOST_TRAILS));
    trails.kept.drain(..old);
    trails.dropped = trails.dropped.saturating_add(old as u64);
}

/// Lowers the weight of each guess that would have been seen, and says how many steps that took.
pub(super) fn weigh(
    batch: &mut Batch,
    looks: &[Look],
    Sources { briefing, country, .. }: Sources,
) -> usize {
    let (eyesight, mut steps) = (&briefing.eyesight, looks.len());
    let furthest = eyesight.range.max(eyesight.vehicle_range);
    // Until the next sighting was due, he may have been in sight without HQ knowing.
    for look in
        looks.iter().filter(|look| look.time > batch.since + briefing.sighting_interval.ticks())
    {
        let age = (look.time - batch.since).seconds() as f32;
        if look.at.distance(batch.origin) > batch.top_speed * age + furthest {
            continue;
        }
        for guess in batch.guesses.iter_mut().filter(|guess| guess.weight > SPENT) {
            let at = guess.track.at(age);
            let away = at.distance(look.at);
            steps += PLACING_STEPS;
            if away <= CLOSE_M {
                guess.weight *= OVERLOOKED;
            } else if away <= eyesight.range_for(age < guess.dismounts)
                && look.arcs.hold(at - look.at)
            {
                steps += (away * SIGHT_STEPS_PER_M) as usize;
                if country.is_clear(&briefing.map, eyesight, [look.at, at]) {
                    guess.weight *= OVERLOOKED;
                }
            }
        }
    }
    steps
}
