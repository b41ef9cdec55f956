//! A roadblock: where it stands, and when it opens.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Reason, Refusal, Seconds};
use dragnet_driving::{Activity, Driver, Intent};
use dragnet_forces::{driver_of, is_serving};
use dragnet_journey::{Stand, TakeStand, is_passable, path_through};
use dragnet_map::RoadPoint;
use glam::{Vec2, Vec3Swizzles};

use crate::party::Party;
use crate::task::Gate;
use crate::turn::{Terrain, Turn};

/// How far from its point a road is looked for, and how far along that a better spot.
const ROAD_REACH_M: f32 = 100.0;
const SHIFT_M: f32 = 50.0;
/// A truck can pass a parked one on a road of this width.
const TWO_LANES_M: f32 = 5.5;
/// What a spot gains or loses, in metres of shifting.
const HEMMED_SIDE_WORTH: f32 = 25.0;
const NO_ROADSIDE_COST: f32 = 15.0;
const NARROW_COST: f32 = 120.0;
/// The strip beside the road by which a car would go round: how far out it is, and half its length.
const BYPASS_M: (f32, f32) = (4.0, 12.0);
/// It opens for a vehicle whose course comes this near it, from that far before until that far past.
const PASSING_M: f32 = 8.0;
const WARNING_M: (f32, f32) = (300.0, 25.0);
/// It closes this long after the last one.
const LINGER: Seconds = Seconds(4.0);

/// On the road nearest a point: where that is hardest to leave, and wide enough to open.
pub(crate) fn blocking_spot(terrain: &Terrain, point: Vec2) -> Result<Vec2, Refusal> {
    let land = terrain.atlas.land();
    let map = land.map;
    let nearest = map.spots_near(point, ROAD_REACH_M).min_by(|a, b| a.1.total_cmp(&b.1));
    let (spot, _) = nearest.ok_or_else(|| {
        let (x, z) = (point.x + 0.0, point.y + 0.0);
        Reason::NoRoad.because(format!("no road is within {ROAD_REACH_M} m of ({x:.0}, {z:.0})"))
    })?;
    let (middle, (path, _)) =
        (map.road_point(spot).at.xz(), path_through(map, spot, (SHIFT_M, SHIFT_M)));
    let cost = |pair: &[RoadPoint]| {
        let (at, along) = (pair[0].at.xz(), (pair[1].at - pair[0].at).xz().normalize_or_zero());
        let beside =
            [-1.0, 1.0].map(|side| at + along.perp() * side * (pair[0].width / 2.0 + BYPASS_M.0));
        let reach = along * BYPASS_M.1;
        let hemmed =
            beside.iter().filter(|&&it| !is_passable(land, it - reach, it + reach)).count();
        let has_roadside = beside.iter().any(|&it| terrain.footpaths.can_stand_at(it));
        let cost = at.distance(middle) - hemmed as f32 * HEMMED_SIDE_WORTH
            + if has_roadside { 0.0 } else { NO_ROADSIDE_COST }
            + if pair[0].width < TWO_LANES_M { NARROW_COST } else { 0.0 };
        (cost, at)
    };
    Ok(path.windows(2).map(cost).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle, |best| best.1))
}

/// How the block stands after one more glance.
pub(crate) fn keep_block(turn: &mut Turn, goal: Vec2, gate: Gate) -> Gate {
    let (blocker, at) = blocker(&turn.party, goal);
    match gate {
        _ if blocker.is_some() && is_own_traffic_coming(&turn.party, at) => {
            lift_block(turn, goal, gate);
            Gate::Open { until: turn.now + LINGER.ticks() }
        }
        Gate::Open { until } if until <= turn.now => {
            turn.intents.extend(blocker.map(|vehicle| TakeStand(vehicle, Some(Stand::Across))));
            Gate::Closing
        }
        Gate::Closing if blocker.is_none_or(|it| turn.party.scene.journeys.is_parked(it)) => {
            turn.intents.push(GameEvent::BlockSet {
                who: turn.unit.name.clone(),
                x: at.x,
                z: at.y,
            });
            Gate::Closed
        }
        _ => gate,
    }
}

pub(crate) fn lift_block(turn: &mut Turn, goal: Vec2, gate: Gate) {
    let (blocker, at) = blocker(&turn.party, goal);
    if gate == Gate::Closed {
        turn.intents.push(GameEvent::BlockLifted { who: turn.unit.name.clone(), x: at.x, z: at.y });
    }
    let across =
        blocker.filter(|&it| turn.party.scene.journeys.stand_of(it) == Some(Stand::Across));
    turn.intents.extend(across.map(|vehicle| TakeStand(vehicle, Some(Stand::Open))));
}

/// The foremost of its vehicles that are at the spot, and where the block is.
fn blocker(party: &Party, goal: Vec2) -> (Option<Entity>, Vec2) {
    let (journeys, vehicles) = (&party.scene.journeys, || party.drivable.iter().copied());
    let progress = |it| journeys.driver(it).map_or(0.0, Driver::progress);
    let there = vehicles().filter(|&it| party.is_near(it, goal));
    let foremost = there.max_by(|&a, &b| progress(a).total_cmp(&progress(b)));
    let blocker = vehicles().find(|&it| journeys.stand_of(it).is_some()).or(foremost);
    (blocker, blocker.and_then(|it| party.locate(it)).unwrap_or(goal))
}

fn is_own_traffic_coming(party: &Party, block: Vec2) -> bool {
    let (journeys, roster) = (&party.scene.journeys, party.roster());
    let will_pass = |vehicle: Entity, driver: &Driver| {
        let Intent::Drive { park_at } = driver.intent() else { return None };
        let line = journeys.course_of(vehicle)?.line();
        let ahead = driver.progress() - WARNING_M.1..park_at.min(driver.progress() + WARNING_M.0);
        let is_own = driver_of(roster, vehicle).is_some_and(|it| is_serving(roster, it));
        (is_own && !ahead.is_empty() && line.project_within(block, ahead).away <= PASSING_M)
            .then_some(())
    };
    journeys.drivers().any(|(vehicle, driver)| {
        driver.activity() != Activity::Parked
            && !party.vehicles.contains(&vehicle)
            && journeys.stand_of(vehicle).is_none()
            && will_pass(vehicle, driver).is_some()
    })
}
