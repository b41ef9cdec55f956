//! Combs ground in line abreast. Units that comb to one point from near each other make one line.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, RegisterState, Seconds, Sense, Ticks};
use dragnet_forces::OnFoot;
use dragnet_map::samples;
use dragnet_movement::Gaits;
use dragnet_signals::Order;
use dragnet_units::{FinishWork, TravelOn, Worker, Workforce};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::lines::Lines;
use crate::schedule::HuntSystems;

/// Units join if they set off within this of each other.
const JOINING_M: f32 = 500.0;
/// Each man is sent this far ahead of the line, and on again once he is within that of his spot.
const BOUND_M: (f32, f32) = (60.0, 10.0);
/// A line that gets no further for this long breaks up, and walks the rest in file.
const STALLED: Seconds = Seconds(90.0);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Combing>("combing").add_systems(Sense, comb.in_set(HuntSystems::Comb));
}

/// Beside a unit: how near its line has got to the point, and when.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Combing {
    to: Vec2,
    left: f32,
    since: Ticks,
}

fn comb(
    (workforce, lines, gaits): (Workforce, Lines, Gaits),
    (bodies, progress): (Query<&OnFoot>, Query<&Combing>),
    mut commands: Commands,
) {
    for (to, mut units) in join(workforce.at_work(|it| matches!(it, Order::Comb { .. }))) {
        let from = units.iter().map(|it| it.goal).sum::<Vec2>() / units.len() as f32;
        let ahead = (to - from).normalize_or(Vec2::X);
        units.sort_by(|a, b| ahead.perp_dot(a.goal).total_cmp(&ahead.perp_dot(b.goal)));
        let men = units.iter().flat_map(|unit| unit.on_foot.iter().map(|&man| (man, unit.pace)));
        let men: Vec<_> = men
            .filter_map(|(man, pace)| Some((man, bodies.get(man).ok()?.at.xz(), pace)))
            .collect();
        // The line goes by its middle man, so that one straggler holds nobody up.
        let mut lefts: Vec<f32> = men.iter().map(|it| (to - it.1).dot(ahead)).collect();
        lefts.sort_by(f32::total_cmp);
        let left = lefts.get(lefts.len() / 2).copied().unwrap_or(0.0);

        let (now, is_formed) = (lines.clock.now(), men.iter().all(|it| lines.has_posted(it.0)));
        let known = progress.get(units[0].unit).ok().filter(|it| is_formed && it.to == to);
        let state = known.filter(|it| left > it.left - BOUND_M.1).copied();
        let state = state.unwrap_or(Combing { to, left, since: now });
        for Worker { unit, name, .. } in &units {
            commands.entity(*unit).insert(state);
            if left <= 2.0 * BOUND_M.1 {
                commands.trigger(GameEvent::UnitArrived {
                    who: (*name).to_owned(),
                    x: to.x,
                    z: to.y,
                });
                commands.trigger(FinishWork(*unit));
            } else if now - state.since >= STALLED.ticks() {
                commands.trigger(TravelOn(*unit, to));
            }
        }

        let is_free = |man, at: Vec2| {
            !lines.has_posted(man)
                || gaits.goal_of(man).is_none_or(|it| it.distance(at) <= BOUND_M.1)
        };
        if now - state.since < STALLED.ticks() && men.iter().any(|it| is_free(it.0, it.1)) {
            let next = to - ahead * (left - BOUND_M.0).max(0.0);
            let mut onward = [next].into_iter().chain(samples(next, to, BOUND_M.1));
            let middle = onward.find(|&it| lines.footpaths.is_dry(it)).unwrap_or(to);
            for (&(man, at, pace), spot) in men.iter().zip(lines.spots(middle, ahead, men.len())) {
                _ = is_free(man, at) && lines.send(man, (spot, pace), &mut commands);
            }
        }
    }
}

/// Each line, with the point that it combs to.
fn join<'a>(units: impl Iterator<Item = Worker<'a>>) -> Vec<(Vec2, Vec<Worker<'a>>)> {
    let mut lines = Vec::<(Vec2, Vec<Worker>)>::new();
    for unit in units {
        let Some(&Order::Comb { at }) = unit.order else { continue };
        let is_near = |other: &Worker| other.goal.distance(unit.goal) <= JOINING_M;
        match lines.iter_mut().find(|it| it.0 == at && it.1.iter().any(is_near)) {
            Some((_, line)) => line.push(unit),
            None => lines.push((at, vec![unit])),
        }
    }
    lines
}
