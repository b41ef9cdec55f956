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

/// Units join if they are within this of each other.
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

/// A unit, with its men on foot and where each is.
type Section<'a> = (Worker<'a>, Vec<(Entity, Vec2)>);

fn comb(
    (workforce, lines, gaits): (Workforce, Lines, Gaits),
    (bodies, progress): (Query<&OnFoot>, Query<&Combing>),
    mut commands: Commands,
) {
    let mut sections = Vec::new();
    for unit in workforce.at_work(|it| matches!(it, Order::Comb { .. })).filter(|it| !it.flies) {
        let Some(&Order::Comb { at }) = unit.order else { continue };
        let men: Vec<_> = unit
            .on_foot
            .iter()
            .filter_map(|&it| Some((it, bodies.get(it).ok()?.at.xz())))
            .collect();
        match men.is_empty() {
            true if unit.goal == at => finish(&unit, at, &mut commands),
            true => commands.trigger(TravelOn(unit.unit, at)),
            false => sections.push((at, (unit, men))),
        }
    }
    for (to, mut sections) in join(sections) {
        let from = sections.iter().map(|it| it.0.goal).sum::<Vec2>() / sections.len() as f32;
        let ahead = (to - from).normalize_or(Vec2::X);
        sections.sort_by(|a, b| ahead.perp_dot(a.0.goal).total_cmp(&ahead.perp_dot(b.0.goal)));
        // The line waits for its last unit. That goes by its middle man, so one straggler holds nobody up.
        let left_for = |(_, men): &Section| {
            let mut lefts: Vec<f32> = men.iter().map(|it| (to - it.1).dot(ahead)).collect();
            lefts.sort_by(f32::total_cmp);
            lefts[lefts.len() / 2]
        };
        let left = sections.iter().map(left_for).fold(f32::MIN, f32::max);
        let men: Vec<_> = sections
            .iter()
            .flat_map(|it| it.1.iter().map(|&(man, at)| (man, at, it.0.pace)))
            .collect();

        let (now, is_formed) = (lines.clock.now(), men.iter().all(|it| lines.has_posted(it.0)));
        let known = progress.get(sections[0].0.unit).ok().filter(|it| is_formed && it.to == to);
        let state = known.filter(|it| left > it.left - BOUND_M.1).copied();
        let state = state.unwrap_or(Combing { to, left, since: now });
        let is_stalled = now - state.since >= STALLED.ticks();
        for (unit, _) in &sections {
            commands.entity(unit.unit).insert(state);
            if left <= 2.0 * BOUND_M.1 {
                finish(unit, to, &mut commands);
            } else if is_stalled {
                commands.trigger(TravelOn(unit.unit, to));
            }
        }

        let is_free = |man, at: Vec2| {
            !lines.has_posted(man)
                || gaits.goal_of(man).is_none_or(|it| it.distance(at) <= BOUND_M.1)
        };
        if !is_stalled && men.iter().any(|it| is_free(it.0, it.1)) {
            let next = to - ahead * (left - BOUND_M.0).max(0.0);
            let mut onward = [next].into_iter().chain(samples(next, to, BOUND_M.1));
            let middle = onward.find(|&it| lines.footpaths.is_dry(it)).unwrap_or(to);
            for (&(man, at, pace), spot) in men.iter().zip(lines.spots(middle, ahead, men.len())) {
                // Nobody walks back to get into line.
                let spot = spot + ahead * (at - spot).dot(ahead).max(0.0);
                _ = is_free(man, at) && lines.send(man, (spot, pace), &mut commands);
            }
        }
    }
}

fn finish(unit: &Worker, at: Vec2, commands: &mut Commands) {
    commands.trigger(GameEvent::UnitArrived { who: unit.name.to_owned(), x: at.x, z: at.y });
    commands.trigger(FinishWork(unit.unit));
}

/// Each line, with the point that it combs to.
fn join<'a>(sections: Vec<(Vec2, Section<'a>)>) -> Vec<(Vec2, Vec<Section<'a>>)> {
    let mut lines = Vec::<(Vec2, Vec<Section>)>::new();
    for (to, section) in sections {
        let is_near =
            |other: &Section| other.1.iter().any(|it| it.1.distance(section.1[0].1) <= JOINING_M);
        match lines.iter_mut().find(|it| it.0 == to && it.1.iter().any(is_near)) {
            Some((_, line)) => line.push(section),
            None => lines.push((to, vec![section])),
        }
    }
    lines
}
