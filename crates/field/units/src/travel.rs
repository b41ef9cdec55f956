//! Gets a unit to its goal: it drives as near as it can, and then its riders walk.

use dragnet_core::Seconds;
use dragnet_forces::locate;
use dragnet_journey::{
    Drive, ForgetClosures, GiveUpStalled, Goal, Land, OPENING_M, PullUp, RouteSearches, Searching,
    TakeStand, with_searches,
};
use dragnet_movement::Walk;
use dragnet_signals::Order;
use dragnet_view::OrderState;
use glam::Vec2;

use crate::dismounting::is_recall_due;
use crate::goal::pace_of;
use crate::manner::{Manner, Work};
use crate::party::Party;
use crate::riders::{call_back, get_riders_out, outside, riders_in};
use crate::roadside::roadside;
use crate::task::{Giver, Step, Task};
use crate::turn::Turn;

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
/// Starts for a task's goal, from whatever the unit was doing.
pub(crate) fn start_for_goal(turn: &mut Turn, task: Task) {
    let party = &turn.party;
    turn.intents.extend(party.vehicles.iter().map(|&it| ForgetClosures(it)));
    turn.intents.remove::<RouteSearches>(turn.entity);
    let starts_here = matches!(task.order, Order::Comb { .. } | Order::Illuminate { .. })
        && party.position() == Some(task.goal)
        && !party.on_foot.is_empty();
    let step = if party.flies() || starts_here {
        Step::UNTIL_TOLD
    } else if party.vehicles.is_empty() {
        // It waits for its own tick, so that many orders at once are not all planned on one.
        let delay = party.lookouts().next().map(|it| it.1.wait(turn.now)).unwrap_or_default();
        let walk = Walk::in_file(&party.on_foot, task.goal, pace_of(turn, &task));
        turn.intents.push(walk.after(delay));
        Step::Walking
    } else {
        Step::Routing { from: party.position().unwrap_or(task.goal) }
    };
    turn.intents.insert(turn.entity, Task { step, drives: 0, ..task });
}

/// The step that follows this one, which is the same while it lasts. `None` once the unit is as near as it can get.
pub(crate) fn go_on(turn: &mut Turn, task: &mut Task) -> Option<Step> {
    let (party, now, step) = (&turn.party, turn.now, task.step);
    match step {
        Step::Stopping { .. } if !party.has_stopped() => Some(step),
        Step::Routing { .. } | Step::Stopping { will_drive: true } => Some(set_off(turn, task)),
        Step::Stopping { will_drive: false } => go_on_foot(turn, task),
        Step::Boarding { until } => {
            let mut late = outside(party);
            if late.is_empty() || now >= until {
                task.drives = if late.is_empty() { task.drives } else { MAX_DRIVES };
                return Some(set_off(turn, task));
            }
            late.retain(|it| is_recall_due(now) && !party.scene.gaits.is_walking(it.0));
            call_back(turn, &late);
            Some(step)
        }
        Step::Driving { left, since, is_fetching } => {
            let open = party.drivable.iter().filter_map(|&it| party.scene.journeys.metres_left(it));
            match open.reduce(|a, b| a + b) {
                Some(metres) if !(left - HEADWAY_M.0..left + HEADWAY_M.1).contains(&metres) => {
                    return Some(Step::Driving { left: metres, since: now, is_fetching });
                }
                // Time in a queue that is getting on is no stall. Few stand long enough to be asked.
                Some(_)
                    if (now - since).0 >= turn.rules.stall_time.ticks().0 / 4
                        && party.scene.journeys.waits_its_turn(&party.drivable) =>
                {
                    return Some(Step::Driving { left, since: now, is_fetching });
                }
                Some(_) if now - since >= turn.rules.stall_time.ticks() => {
                    turn.intents.push(GiveUpStalled(party.drivable.clone()))
                }
                None if party.has_stopped() => return after_drive(turn, task, is_fetching),
                _ => {}
            }
            Some(step)
        }
        _ => party.is_walking().then_some(step),
    }
}

fn after_drive(turn: &mut Turn, task: &mut Task, is_fetching: bool) -> Option<Step> {
    let party = &turn.party;
    let mut orders = party.drivable.iter().filter_map(|&it| party.scene.journeys.order_for(it));
    if is_fetching {
        Some(start_boarding(turn))
    } else if orders.any(|it| matches!(it.1.state, OrderState::Released(_)))
        && !party.is_at(task.goal)
    {
        Some(set_off(turn, task))
    } else {
        go_on_foot(turn, task)
    }
}

fn set_off(turn: &mut Turn, task: &mut Task) -> Step {
    let here = turn.party.position().unwrap_or(task.goal);
    let from = if let Step::Routing { from } = task.step { from } else { here };
    let (party, land, pace) = (&turn.party, turn.terrain.atlas.land(), pace_of(turn, task));
    let plan = |searches: &mut _| plan_drives((party, land), task, (from, pace), searches);
    let (drive, fetch) =
        match with_searches((turn.entity, turn.searches.take()), (land.map, turn.intents), plan) {
            Ok(Some(drives)) => drives,
            Ok(None) => return stop(turn, false),
            Err(Searching) => return Step::Routing { from },
        };
    let walk_back = furthest_from_his_vehicle(party).map(|apart| apart * WINDING / pace);
    let times = Times {
        walk: here.distance(task.goal) * WINDING / pace,
        ride: drive.seconds + drive.end.distance(task.goal) * WINDING / pace,
        gathering: fetch.as_ref().map(|fetch| fetch.1).or(walk_back),
    };
    let has_riders = party.drivable.iter().any(|&it| !riders_in(party, it).is_empty());
    match (choose_way(times, Manner::of(&task.order), has_riders), fetch) {
        (Way::Walk, _) => stop(turn, false),
        (Way::Gather, None) => start_boarding(turn),
        (Way::Gather, Some((fetch, _))) => {
            let meeting = roadside(turn.terrain, fetch.end, 1).pop().unwrap_or(fetch.end);
            let men: Vec<_> = outside(party).into_iter().map(|it| it.0).collect();
            turn.intents.push(Walk::in_file(&men, meeting, pace));
            start_driving(turn, task, fetch, true)
        }
        (Way::Ride, _) if drive.must_stop_first => stop(turn, true),
        (Way::Ride, _) => {
            // Those whose vehicle is lost follow on foot.
            let lost = party.vehicles.iter().copied().filter(|it| !party.drivable.contains(it));
            get_riders_out(turn, lost.collect());
            turn.intents.push(Walk::in_file(&turn.party.on_foot, task.goal, pace));
            start_driving(turn, task, drive, false)
        }
    }
}

/// A drive to the goal. Then one towards riders who are far off, with the seconds until they meet,
/// if that is sooner than their walk back.
type Drives = (Drive, Option<(Drive, f32)>);

fn plan_drives(
    (party, land): (&Party, Land),
    task: &Task,
    (from, pace): (Vec2, f32),
    searches: &mut RouteSearches,
) -> Result<Option<Drives>, Searching> {
    let mut plan =
        |goal| Drive::plan((&party.scene.journeys, land), &party.drivable, goal, searches);
    let is_block = Manner::of(&task.order).work == Work::Block;
    let goal = Goal {
        at: task.goal,
        leaves_road: !is_block && task.giver != Giver::Nobody,
        room_beyond: if is_block { BLOCK_ROOM_M } else { 0.0 },
    };
    let Some(drive) = (task.drives < MAX_DRIVES).then(|| plan(goal)).transpose()?.flatten() else {
        return Ok(None);
    };
    let Some(apart) = furthest_from_his_vehicle(party).filter(|&apart| apart >= FETCH_M) else {
        return Ok(Some((drive, None)));
    };
    let fetch = plan(Goal { at: from, leaves_road: false, room_beyond: 0.0 })?.and_then(|fetch| {
        let seconds = fetch.seconds.max(fetch.end.distance(from) * WINDING / pace);
        (!fetch.must_stop_first && seconds + BOARDING_S < apart * WINDING / pace)
            .then_some((fetch, seconds))
    });
    Ok(Some((drive, fetch)))
}

/// In seconds.
#[derive(Clone, Copy)]
struct Times {
    walk: f32,
    /// With the walk from where the vehicles park.
    ride: f32,
    /// Until those who are outside are back at their vehicles, if any are.
    gathering: Option<f32>,
}

#[derive(Debug, PartialEq)]
enum Way {
    Walk,
    Gather,
    Ride,
}

fn choose_way(Times { walk, ride, gathering }: Times, manner: Manner, has_riders: bool) -> Way {
    let (may_walk, is_a_stroll) =
        (manner.work != Work::Block, manner.needs_riders && walk < ride.min(STROLL_S));
    match gathering {
        Some(gathering) if may_walk && walk < gathering + BOARDING_S + ride => Way::Walk,
        Some(_) => Way::Gather,
        None if may_walk && has_riders && (ride > 2.0 * walk + PATIENCE_S || is_a_stroll) => {
            Way::Walk
        }
        None => Way::Ride,
    }
}

fn furthest_from_his_vehicle(party: &Party) -> Option<f32> {
    let at = |entity| Some(locate(party.roster(), entity)?.0);
    outside(party)
        .into_iter()
        .filter_map(|(man, vehicle)| Some(at(man)?.distance(at(vehicle)?)))
        .reduce(f32::max)
}

fn start_driving(turn: &mut Turn, task: &mut Task, drive: Drive, is_fetching: bool) -> Step {
    task.drives += 1;
    turn.intents.push(drive);
    Step::Driving { left: f32::MAX, since: turn.now, is_fetching }
}

fn start_boarding(turn: &mut Turn) -> Step {
    for &vehicle in &turn.party.drivable {
        turn.intents.push(PullUp(vehicle));
        turn.intents.push(TakeStand(vehicle, None));
    }
    call_back(turn, &outside(&turn.party));
    let apart = furthest_from_his_vehicle(&turn.party).unwrap_or(0.0);
    let walk = Seconds(f64::from(2.0 * WINDING * apart / turn.terrain.field.patrol_speed));
    Step::Boarding { until: turn.now + walk.ticks() + turn.rules.stall_time.ticks() }
}

fn stop(turn: &mut Turn, will_drive: bool) -> Step {
    turn.intents.extend(turn.party.drivable.iter().map(|&vehicle| PullUp(vehicle)));
    Step::Stopping { will_drive }
}

/// Sends the riders the rest of the way, if they are needed.
fn go_on_foot(turn: &mut Turn, task: &Task) -> Option<Step> {
    let (party, manner) = (&turn.party, Manner::of(&task.order));
    let is_there = party.drivable.iter().any(|&vehicle| party.is_near(vehicle, task.goal));
    let is_idling = task.giver == Giver::Nobody && !party.drivable.is_empty();
    let are_all_in = outside(party).is_empty();
    if are_all_in && (is_idling || (is_there && !manner.needs_riders)) {
        return None;
    }
    get_riders_out(turn, party.vehicles.clone());
    let is_beside_it = is_there && are_all_in && manner.work == Work::Block;
    (!turn.party.on_foot.is_empty() && !is_beside_it).then(|| {
        turn.intents.push(Walk::in_file(&turn.party.on_foot, task.goal, pace_of(turn, task)));
        Step::Walking
    })
}

#[cfg(test)]
mod tests {
    use dragnet_signals::Order;

    use super::*;

    const SEARCH: Order = Order::Search { at: Vec2::ZERO };
    const BLOCK: Order = Order::Block { at: Vec2::ZERO };

    fn way(order: &Order, walk: f32, ride: f32, gathering: Option<f32>) -> Way {
        choose_way(Times { walk, ride, gathering }, Manner::of(order), true)
    }

    #[test]
    fn riders_walk_a_few_steps_or_across_a_long_way_round_and_otherwise_ride() {
        assert_eq!(way(&SEARCH, 30.0, 40.0, None), Way::Walk);
        assert_eq!(way(&SEARCH, 200.0, 800.0, None), Way::Walk);
        assert_eq!(way(&SEARCH, 200.0, 600.0, None), Way::Ride);
    }

    #[test]
    fn riders_who_are_out_go_back_only_if_that_is_quicker() {
        assert_eq!(way(&SEARCH, 200.0, 100.0, Some(60.0)), Way::Gather);
        assert_eq!(way(&SEARCH, 200.0, 100.0, Some(120.0)), Way::Walk);
    }

    #[test]
    fn a_roadblock_always_brings_its_vehicles() {
        assert_eq!(way(&BLOCK, 10.0, 900.0, None), Way::Ride);
        assert_eq!(way(&BLOCK, 10.0, 900.0, Some(500.0)), Way::Gather);
    }
}
