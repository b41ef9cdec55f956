//! Gets a unit to its goal: it drives as near as it can, and then its riders walk.

use bevy_ecs::prelude::*;
use dragnet_core::{Seconds, SimWorld, TICKS_PER_SECOND};
use dragnet_forces::{FieldRules, locate};
use dragnet_journey::{
    Closures, Drive, Goal, OPENING_M, RouteSearches, Searching, drop_stand, give_up_stalled,
    metres_left, order_for, pull_up, with_searches,
};
use dragnet_movement::{Walking, walk_in_file, walk_in_file_after};
use dragnet_perception::{Cadence, GLANCE};
use dragnet_view::OrderState;
use glam::Vec2;

use crate::manner::{Manner, Work, pace_of};
use crate::party::{Party, is_near};
use crate::riders::{call_back, get_riders_in, get_riders_out, outside, riders_in, roadside};
use crate::rules::UnitRules;
use crate::task::{Giver, Step, Task};

/// After this many drives for one goal, it walks.
const MAX_DRIVES: u8 = 5;
/// Driving this much nearer is headway. Being that much further off again is a detour.
const HEADWAY_M: (f32, f32) = (10.0, 100.0);
/// A way on foot is about this many times as long as the straight line.
const WINDING: f32 = 1.2;
const BOARDING_S: f32 = 15.0;
/// Riders get out and walk rather than be driven for this much longer than twice their walk.
const PATIENCE_S: f32 = 300.0;
/// Riders who must get out anyway do so at once, for a walk as short as this that beats the drive.
const STROLL_S: f32 = 45.0;
/// Vehicles come to fetch only riders who are at least this far off.
const FETCH_M: f32 = 150.0;
/// The course that a roadblock needs ahead of it, to turn across and to open.
const BLOCK_ROOM_M: f32 = 2.0 * OPENING_M;
/// Someone who is not on his way back to his vehicle is called again this often.
const RECALL_TICKS: u64 = 5 * TICKS_PER_SECOND;

/// Starts for the task's goal, from whatever the unit was doing.
pub(crate) fn start_for_goal(world: &mut World, party: &Party, task: &mut Task) {
    task.drives = 0;
    party.vehicles.iter().for_each(|&it| _ = world.entity_mut(it).remove::<Closures>());
    world.entity_mut(party.unit).remove::<RouteSearches>();
    // It waits for its own tick, so that many orders at once are not all planned on one.
    task.step = match party.vehicles.is_empty() {
        true => {
            let cadence = party.groups.first().and_then(|&group| world.get::<Cadence>(group));
            let delay = cadence.map(|it| it.wait(world.now())).unwrap_or_default();
            let way = (task.goal, pace_of(world, task));
            walk_in_file_after(world, &party.on_foot(world), way, delay);
            Step::Walking
        }
        false => Step::Routing { from: party.position(world).unwrap_or(task.goal) },
    };
}

/// The step that follows this one, which is the same while it lasts. `None` once the unit is as near as it can get.
pub(crate) fn go_on(world: &mut World, party: &Party, task: &mut Task) -> Option<Step> {
    let (now, step) = (world.now(), task.step);
    match step {
        Step::Routing { .. } => Some(set_off(world, party, task)),
        Step::Stopping { .. } if !party.has_stopped(world) => Some(step),
        Step::Stopping { will_drive: true } => Some(set_off(world, party, task)),
        Step::Stopping { will_drive: false } => go_on_foot(world, party, task),
        Step::Boarding { until } => {
            get_riders_in(world, party);
            let mut late = outside(world, party);
            if late.is_empty() || now >= until {
                task.drives = if late.is_empty() { task.drives } else { MAX_DRIVES };
                return Some(set_off(world, party, task));
            }
            late.retain(|it| {
                now.0 % RECALL_TICKS < GLANCE.0 && world.get::<Walking>(it.0).is_none()
            });
            call_back(world, &late);
            Some(step)
        }
        Step::Driving { left, since, is_fetching } => {
            let open = party.drivable.iter().filter_map(|&it| metres_left(world, it));
            match open.reduce(|a, b| a + b) {
                Some(metres) if !(left - HEADWAY_M.0..left + HEADWAY_M.1).contains(&metres) => {
                    return Some(Step::Driving { left: metres, since: now, is_fetching });
                }
                Some(_) if now - since >= world.resource::<UnitRules>().stall_time.ticks() => {
                    give_up_stalled(world, &party.drivable);
                }
                None if party.has_stopped(world) => {
                    return after_drive(world, party, task, is_fetching);
                }
                _ => {}
            }
            Some(step)
        }
        _ => party.is_walking(world).then_some(step),
    }
}

fn after_drive(
    world: &mut World,
    party: &Party,
    task: &mut Task,
    is_fetching: bool,
) -> Option<Step> {
    let has_failed = |&it: &Entity| {
        order_for(world, it).is_some_and(|it| matches!(it.1.state, OrderState::Released(_)))
    };
    if is_fetching {
        Some(start_boarding(world, party))
    } else if party.drivable.iter().any(has_failed) && !party.is_at(world, task.goal) {
        Some(set_off(world, party, task))
    } else {
        go_on_foot(world, party, task)
    }
}

fn set_off(world: &mut World, party: &Party, task: &mut Task) -> Step {
    let from = match task.step {
        Step::Routing { from } => from,
        _ => party.position(world).unwrap_or(task.goal),
    };
    let choose = |world: &mut World, searches: &mut RouteSearches| {
        choose_way(world, party, task, (from, searches))
    };
    with_searches(world, party.unit, choose).unwrap_or(Step::Routing { from })
}

/// It changes nothing until it has all the routes that it needs.
fn choose_way(
    world: &mut World,
    party: &Party,
    task: &mut Task,
    (from, searches): (Vec2, &mut RouteSearches),
) -> Result<Step, Searching> {
    let manner = Manner::of(&task.order);
    let (pace, is_block) = (pace_of(world, task), manner.work == Work::Block);
    let goal = Goal {
        at: task.goal,
        leaves_road: !is_block && task.giver != Giver::Nobody,
        room_beyond: if is_block { BLOCK_ROOM_M } else { 0.0 },
    };
    let drive =
        (task.drives < MAX_DRIVES).then(|| Drive::plan(world, &party.drivable, goal, searches));
    let Some(drive) = drive.transpose()?.flatten() else { return Ok(stop(world, party, false)) };
    let on_foot = |from: Vec2, to: Vec2| from.distance(to) * WINDING / pace;
    let walk = on_foot(party.position(world).unwrap_or(task.goal), task.goal);
    let ride = drive.seconds + on_foot(drive.end, task.goal);
    let has_riders = party.drivable.iter().any(|&it| !riders_in(world, party, it).is_empty());
    let is_a_stroll = manner.needs_riders && walk < ride.min(STROLL_S);
    Ok(if let Some(apart) = furthest_from_his_vehicle(world, party) {
        let fetch = plan_fetch(world, party, (from, apart, pace), searches)?;
        let gathering = fetch.as_ref().map_or(apart * WINDING / pace, |fetch| fetch.1);
        match fetch {
            _ if walk < gathering + BOARDING_S + ride && !is_block => stop(world, party, false),
            Some((fetch, _)) => {
                let meeting = roadside(world, fetch.end, 1).pop().unwrap_or(fetch.end);
                let men: Vec<_> = outside(world, party).into_iter().map(|it| it.0).collect();
                walk_in_file(world, &men, meeting, pace);
                start_driving(world, task, fetch, true)
            }
            None => start_boarding(world, party),
        }
    } else if has_riders && !is_block && (ride > 2.0 * walk + PATIENCE_S || is_a_stroll) {
        stop(world, party, false)
    } else if drive.must_stop_first {
        stop(world, party, true)
    } else {
        // Those whose vehicle is lost follow on foot.
        let lost: Vec<_> =
            party.vehicles.iter().copied().filter(|it| !party.drivable.contains(it)).collect();
        get_riders_out(world, party, &lost);
        walk_in_file(world, &party.on_foot(world), task.goal, pace);
        start_driving(world, task, drive, false)
    })
}

fn furthest_from_his_vehicle(world: &World, party: &Party) -> Option<f32> {
    let apart = |(man, vehicle)| Some(locate(world, man)?.0.distance(locate(world, vehicle)?.0));
    outside(world, party).into_iter().filter_map(apart).reduce(f32::max)
}

/// A drive towards riders who are far off, and the seconds until they meet, if that is sooner than their walk back.
fn plan_fetch(
    world: &World,
    party: &Party,
    (at, apart, pace): (Vec2, f32, f32),
    searches: &mut RouteSearches,
) -> Result<Option<(Drive, f32)>, Searching> {
    let goal = Goal { at, leaves_road: false, room_beyond: 0.0 };
    let drive = (apart >= FETCH_M).then(|| Drive::plan(world, &party.drivable, goal, searches));
    Ok(drive.transpose()?.flatten().and_then(|drive| {
        let seconds = drive.seconds.max(drive.end.distance(at) * WINDING / pace);
        (!drive.must_stop_first && seconds + BOARDING_S < apart * WINDING / pace)
            .then_some((drive, seconds))
    }))
}

fn start_driving(world: &mut World, task: &mut Task, drive: Drive, is_fetching: bool) -> Step {
    task.drives += 1;
    drive.start(world);
    Step::Driving { left: f32::MAX, since: world.now(), is_fetching }
}

fn start_boarding(world: &mut World, party: &Party) -> Step {
    for &vehicle in &party.drivable {
        pull_up(world, vehicle);
        drop_stand(world, vehicle);
    }
    call_back(world, &outside(world, party));
    let apart = furthest_from_his_vehicle(world, party).unwrap_or(0.0);
    let walk =
        Seconds(f64::from(2.0 * WINDING * apart / world.resource::<FieldRules>().patrol_speed));
    Step::Boarding {
        until: world.now() + walk.ticks() + world.resource::<UnitRules>().stall_time.ticks(),
    }
}

fn stop(world: &mut World, party: &Party, will_drive: bool) -> Step {
    party.drivable.iter().for_each(|&vehicle| pull_up(world, vehicle));
    Step::Stopping { will_drive }
}

/// Sends the riders the rest of the way, if they are needed.
fn go_on_foot(world: &mut World, party: &Party, task: &Task) -> Option<Step> {
    let manner = Manner::of(&task.order);
    let is_there = party.drivable.iter().any(|&vehicle| is_near(world, vehicle, task.goal));
    let is_idling = task.giver == Giver::Nobody && !party.drivable.is_empty();
    let are_all_in = outside(world, party).is_empty();
    if are_all_in && (is_idling || (is_there && !manner.needs_riders)) {
        return None;
    }
    get_riders_out(world, party, &party.vehicles);
    let walkers = party.on_foot(world);
    let is_beside_it = is_there && are_all_in && manner.work == Work::Block;
    (!walkers.is_empty() && !is_beside_it).then(|| {
        walk_in_file(world, &walkers, task.goal, pace_of(world, task));
        Step::Walking
    })
}
