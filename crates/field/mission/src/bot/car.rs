//! Bots take a car that nobody guards, drive most of the way together, and walk the rest.

use bevy_ecs::prelude::*;
use dragnet_core::{Seconds, StableId, TICKS_PER_SECOND};
use dragnet_forces::{
    Forces, OnFoot, SeatedIn, Side, Vehicle, driver_of, free_seat, is_active, is_escapee,
    is_serving, is_stopped, locate, occupants_of,
};
use dragnet_movement::{GetOut, board};
use dragnet_perception::top_of;
use dragnet_physics::Condition;
use glam::{Vec3, Vec3Swizzles};

use super::memory::{Bot, Doing, Ride};
use super::moment::Moment;
use super::way::Goal;
use crate::trip::{DriveTo, EndTrip};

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

/// The nearest car in sight that he could take or join, and where it is.
pub(super) fn find(
    &Moment { view, senses, .. }: &Moment,
    goal: &Goal,
    searched: &mut Vec<StableId>,
) -> Option<(Doing, Vec3)> {
    let roster = &view.around.roster;
    let is_worth_it = view.rules.bots_drive
        && senses.threat.is_none()
        && goal.at.xz().distance(senses.at()) > WORTHWHILE_M;
    // To look through every vehicle once a second is enough.
    (is_worth_it && view.now().0.is_multiple_of(TICKS_PER_SECOND)).then_some(())?;
    let (sight, eyes) = (view.sight(), senses.eyes.all_round());
    let cars =
        roster.sorted(roster.all::<Vehicle>().map(|it| it.0)).into_iter().filter_map(|car| {
            let id = roster.id(car).filter(|id| !searched.contains(id))?;
            let range = sight.range_for(roster, car, false).min(NEARBY_M);
            let is_fit = eyes.see(sight, top_of(roster, car)? + Vec3::Y, range)
                && is_stopped(roster, car)
                && roster.read(car) == Some(&Condition::Sound)
                && free_seat(roster, car).is_some()
                && !occupants_of(roster, car).any(|it| is_serving(roster, it));
            is_fit.then_some((id, locate(roster, car)?.0))
        });
    let (car, at) = cars.min_by(|a, b| a.1.distance(eyes.at).total_cmp(&b.1.distance(eyes.at)))?;
    searched.push(car);
    Some((Doing::Riding(Ride { car, since: view.now(), has_set_off: false }), at))
}

impl Bot {
    /// Says whether he is still on his way to it, or has got in.
    pub(super) fn go_to_car(&mut self, moment: &mut Moment, ride: Ride) -> bool {
        let Moment { view, senses, person, .. } = *moment;
        let roster = moment.roster();
        let Some(car) = roster.find(ride.car).filter(|&car| is_stopped(roster, car)) else {
            return false;
        };
        if moment.is_walking {
            return true;
        }
        self.doing = Doing::Riding(Ride { since: view.now(), ..ride });
        let is_beside =
            locate(roster, car).is_some_and(|(at, _)| at.distance(senses.eyes.at) < 10.0);
        is_beside
            && board(
                (roster, &view.around.field, view.footpaths.solids()),
                (person, car),
                moment.intents,
            )
            .is_ok()
    }

    /// A bot whom a script has put in a vehicle is left to the script.
    pub(super) fn ride(&mut self, moment: &mut Moment, goal: Option<&Goal>) {
        let Moment { brief, senses, person, now, .. } = *moment;
        let roster = moment.roster();
        let (Doing::Riding(mut ride), Some(&SeatedIn(car))) = (self.doing, roster.read(person))
        else {
            return;
        };
        self.fight(moment, None, false);
        if !is_stopped(roster, car) {
            ride.since = now;
        }
        let driver =
            driver_of(roster, car).filter(|&it| is_active(roster, it) && is_escapee(roster, it));
        let to = goal.map(|goal| goal.at.xz()).filter(|to| to.distance(senses.at()) > SHORT_OF_M);
        let heading = locate(roster, car).unwrap_or_default().1;
        let is_stopped_by_enemy = senses.threat.map(|it| it - senses.at()).is_some_and(|towards| {
            let is_ahead = towards.normalize_or_zero().dot(heading) > AHEAD_COSINE;
            if is_stopped(roster, car) {
                towards.length() < ENEMY_M
            } else {
                is_ahead && towards.length() > ENEMY_M
            }
        });
        let mut is_over = driver.is_none()
            || to.is_none()
            || roster.read(car) != Some(&Condition::Sound)
            || now - ride.since > STUCK.ticks()
            || (is_stopped_by_enemy && (ride.has_set_off || driver != Some(person)));
        let is_coming = |&comrade: &Entity| {
            let body = roster.read::<OnFoot>(comrade).filter(|_| is_active(roster, comrade));
            body.is_some_and(|it| it.at.xz().distance(senses.at()) < NEARBY_M)
        };
        let has_gathered = !roster.side(Side::Escapees).iter().any(is_coming)
            || free_seat(roster, car).is_none()
            || now - ride.since >= GATHERING.ticks();
        if let Some(to) = to.filter(|_| driver == Some(person) && !ride.has_set_off && has_gathered)
        {
            let trip = DriveTo::plan((&brief.journeys, brief.atlas.land()), person, to);
            is_over |= trip.is_err();
            moment.intents.extend(trip.ok());
            (ride.since, ride.has_set_off) = (now, true);
        }
        self.doing = Doing::Riding(ride);
        if is_over && is_stopped(roster, car) {
            moment.intents.push(GetOut(person));
            self.doing = Doing::Travelling;
        } else if is_over && driver == Some(person) {
            moment.intents.push(EndTrip(car));
        }
    }
}
