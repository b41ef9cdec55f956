//! Where a unit makes for, and how fast.

use dragnet_core::{Reason, Refusal, listed};
use dragnet_movement::{cheapest, rings};
use dragnet_signals::Order;
use glam::Vec2;

use crate::block::blocking_spot;
use crate::manner::{Manner, Work};
use crate::task::{Giver, Task};
use crate::turn::{Terrain, Turn};

/// A unit watches from no further than this from the point.
const VANTAGE_RINGS_M: [f32; 3] = [0.0, 15.0, 30.0];
/// In choosing a spot to watch from, a metre of height is worth this many of walking.
const HEIGHT_WORTH: f32 = 10.0;
const BLIND_COST: f32 = 1_000.0;
/// Riders get out this far before the point that they comb to, and a unit lights a point from that far.
const COMBING_M: f32 = 300.0;
const LIGHTING_M: f32 = 150.0;

/// The speed of those on foot. They run in a pursuit, and hurry wherever HQ sends them to hunt.
pub(crate) fn pace_of(turn: &Turn, task: &Task) -> f32 {
    let (manner, walk) = (Manner::of(&task.order), turn.terrain.field.patrol_speed);
    match task.giver {
        _ if manner.chases => turn.terrain.infantry.speed,
        Giver::Hq if manner.work != Work::Guard => walk * turn.rules.haste,
        _ => walk,
    }
}

/// The spot to make for, for one of an order's points.
pub(crate) fn goal_of(turn: &Turn, order: &Order, point: usize) -> Result<Vec2, Refusal> {
    let at = order.points().get(point).copied();
    let at = at.ok_or_else(|| Reason::Invalid.because("the order has no point"))?;
    let here = turn.party.position().unwrap_or(at);
    match order {
        _ if turn.party.flies() => Ok(at),
        Order::Comb { .. } if turn.party.drivable.is_empty() => Ok(here),
        Order::Comb { .. } => Ok(short_of(turn.terrain, (at, here), COMBING_M)),
        Order::Illuminate { .. } => Ok(short_of(turn.terrain, (at, here), LIGHTING_M)),
        Order::Block { .. } => blocking_spot(turn.terrain, at),
        Order::Watch { from: None, .. } => Ok(vantage(turn.terrain, at).unwrap_or(at)),
        Order::Custom { name, .. } if !turn.custom_orders.0.contains(name) => {
            let known = listed(&turn.custom_orders.0);
            Err(Reason::UnknownName
                .because(format!("no plugin has added the order {name:?}; allowed: {known}")))
        }
        _ => Ok(at),
    }
}

/// So far short of a point, or as much nearer to it as it takes to be out of the water.
fn short_of(terrain: &Terrain, (at, here): (Vec2, Vec2), metres: f32) -> Vec2 {
    let mut spots =
        [1.0, 0.75, 0.5, 0.25].into_iter().map(|share| at.move_towards(here, share * metres));
    spots.find(|&spot| spot == here || terrain.footpaths.can_stand_at(spot)).unwrap_or(at)
}

/// The highest spot beside a point that has a view of it.
fn vantage(terrain: &Terrain, over: Vec2) -> Option<Vec2> {
    let sight = terrain.vision.sight();
    let cost = |at: Vec2| {
        let blindness = if sight.are_in_view(at, over) { 0.0 } else { BLIND_COST };
        at.distance(over) + blindness - HEIGHT_WORTH * sight.map.on_top(at).y
    };
    cheapest(&terrain.footpaths, rings(over, &VANTAGE_RINGS_M), cost)
}
