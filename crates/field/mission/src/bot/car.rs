//! Bots take a car that nobody guards, drive most of the way together, and walk the rest.

use bevy_ecs::prelude::*;
use dragnet_core::{Seconds, SimWorld, StableId, Ticks};
use dragnet_forces::{
    Occupants, OnFoot, SeatedIn, Vehicle, driver_of, free_seat, is_active, is_escapee, is_serving,
    is_stopped, locate,
};
use dragnet_movement::{Walking, board, get_out};
use dragnet_perception::{Sight, top_of};
use dragnet_physics::Condition;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::goal::Goal;
use super::senses::Senses;
use super::{Bot, Doing};
use crate::trip::pull_up;
use crate::{RoundRules, drive_to};

/// A car is worth it for a goal that is this far off, if it stands within that.
const WORTHWHILE_M: f32 = 1500.0;
const NEARBY_M: f32 = 150.0;
/// They get out this far from their goal, where guards will not hear the engine.
const SHORT_OF_M: f32 = 400.0;
/// They stop for an enemy who is ahead and further than this. Past a nearer one they drive on, if they can.
const ENEMY_M: f32 = 150.0;
const AHEAD_COSINE: f32 = 0.7;
/// The driver waits this long for the others. Anyone gets out of a car that has stood for that long.
const GATHERING: Seconds = Seconds(30.0);
const STUCK: Seconds = Seconds(45.0);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Ride {
    car: StableId,
    /// When he got in, or it last moved.
    since: Ticks,
    has_set_off: bool,
}

/// The nearest car in sight that he could take or join, and where it is.
pub(super) fn find(
    world: &World,
    senses: &Senses,
    goal: &Goal,
    searched: &mut Vec<StableId>,
) -> Option<(Doing, Vec3)> {
    let is_worth_it = world.resource::<RoundRules>().bots_drive
        && senses.threat.is_none()
        && goal.at.xz().distance(senses.at()) > WORTHWHILE_M;
    // To look through every vehicle once a second is enough.
    (is_worth_it && world.now().0.is_multiple_of(dragnet_core::TICKS_PER_SECOND)).then_some(())?;
    let (sight, eyes) = (Sight::of(world), senses.eyes.all_round());
    let cars = world.each::<Vehicle>().filter_map(|(car, _)| {
        let id = world.id_of(car).filter(|id| !searched.contains(id))?;
        let range = sight.range_for(world, car, false).min(NEARBY_M);
        let is_fit = eyes.see(sight, top_of(world, car)? + Vec3::Y, range)
            && is_stopped(world, car)
            && world.get(car) == Some(&Condition::Sound)
            && free_seat(world, car).is_some()
            && !world.related::<Occupants>(car).any(|it| is_serving(world, it));
        is_fit.then_some((id, locate(world, car)?.0))
    });
    let (car, at) = cars.min_by(|a, b| a.1.distance(eyes.at).total_cmp(&b.1.distance(eyes.at)))?;
    searched.push(car);
    Some((Doing::Riding(Ride { car, since: world.now(), has_set_off: false }), at))
}

impl Bot {
    /// Says whether he is still on his way to it, or has got in.
    pub(super) fn go_to_car(&mut self, world: &mut World, senses: &Senses, ride: Ride) -> bool {
        let person = senses.eyes.person;
        let Some(car) = world.entity_of(ride.car).filter(|&car| is_stopped(world, car)) else {
            return false;
        };
        if world.get::<Walking>(person).is_some() {
            return true;
        }
        self.doing = Doing::Riding(Ride { since: world.now(), ..ride });
        let is_beside =
            locate(world, car).is_some_and(|(at, _)| at.distance(senses.eyes.at) < 10.0);
        is_beside && board(world, person, car).is_ok()
    }

    /// A bot whom a script has put in a vehicle is left to the script.
    pub(super) fn ride(
        &mut self,
        world: &mut World,
        senses: &Senses,
        goal: Option<&Goal>,
        team: &[Entity],
    ) {
        let (person, now) = (senses.eyes.person, world.now());
        let (Doing::Riding(mut ride), Some(&SeatedIn(car))) = (self.doing, world.get(person))
        else {
            return;
        };
        self.fight(world, senses, None, false);
        if !is_stopped(world, car) {
            ride.since = now;
        }
        let driver =
            driver_of(world, car).filter(|&it| is_active(world, it) && is_escapee(world, it));
        let to = goal.map(|goal| goal.at.xz()).filter(|to| to.distance(senses.at()) > SHORT_OF_M);
        let heading = locate(world, car).unwrap_or_default().1;
        let is_stopped_by_enemy = senses.threat.map(|it| it - senses.at()).is_some_and(|towards| {
            let is_ahead = towards.normalize_or_zero().dot(heading) > AHEAD_COSINE;
            if is_stopped(world, car) {
                towards.length() < ENEMY_M
            } else {
                is_ahead && towards.length() > ENEMY_M
            }
        });
        let mut is_over = driver.is_none()
            || to.is_none()
            || world.get(car) != Some(&Condition::Sound)
            || now - ride.since > STUCK.ticks()
            || (is_stopped_by_enemy && (ride.has_set_off || driver != Some(person)));
        let is_coming = |&comrade: &Entity| {
            let body = world.get::<OnFoot>(comrade).filter(|_| is_active(world, comrade));
            body.is_some_and(|it| it.at.xz().distance(senses.at()) < NEARBY_M)
        };
        let has_gathered = !team.iter().any(is_coming)
            || free_seat(world, car).is_none()
            || now - ride.since >= GATHERING.ticks();
        if let Some(to) = to.filter(|_| driver == Some(person) && !ride.has_set_off && has_gathered)
        {
            is_over |= drive_to(world, person, to).is_err();
            (ride.since, ride.has_set_off) = (now, true);
        }
        self.doing = Doing::Riding(ride);
        if is_over && is_stopped(world, car) {
            get_out(world, person);
            self.doing = Doing::Travelling;
        } else if is_over && driver == Some(person) {
            pull_up(world, car);
        }
    }
}
