//! The way that an escapee means to go. It shares no path code and no random stream with HQ's guesses.

use std::collections::BTreeMap;

use dragnet_map::{Cover, Frontier, Map};
use glam::{IVec2, Vec2};

use crate::habits::{Habit, Habits};
use crate::layout::is_dry;

/// He goes straight on this far, so that the sentry sees a heading.
const FIRST_LEG_M: f32 = 150.0;
/// He comes round an objective this far out, in steps of so many degrees.
const ROUND: (f32, f32) = (450.0, 60.0);
const STREAM_REACH_M: f32 = 700.0;
const GRID_M: f32 = 50.0;

#[derive(Clone, Copy)]
pub struct Stop {
    pub at: Vec2,
    /// Whether it is his first turn.
    pub is_turn: bool,
}

/// `side` is 1 if he turns to the right, and -1 if to the left.
pub fn route(map: &Map, (start, goal): (Vec2, Vec2), habits: &Habits, side: f32) -> Vec<Stop> {
    let (ahead, aside) = ((goal - start).normalize(), side * habits.get(Habit::Aside));
    let share = if aside == 0.0 { 0.3 } else { habits.get(Habit::TurnsAt) };
    let mut points = vec![start + ahead * FIRST_LEG_M];
    let stream = map.stream_near((points[0], STREAM_REACH_M), ahead, habits.get(Habit::Wades));
    let go_to = |points: &mut Vec<Vec2>, to: Vec2| {
        let from = points[points.len() - 1];
        points.extend(liked_way(map, (from, to), habits));
    };
    if let Some(&bank) = stream.first() {
        go_to(&mut points, bank);
        points.extend(stream);
    }
    go_to(&mut points, dry_towards(map, start.lerp(goal, share) + ahead.perp() * aside, start));
    let turn = points.len() - 1;
    let from_goal = (points[turn] - goal).normalize_or(-ahead) * ROUND.0;
    for step in 1..=(habits.get(Habit::ComesRound) / ROUND.1) as u8 {
        let radians = -side * (ROUND.1 * f32::from(step)).to_radians();
        let at = goal + Vec2::from_angle(radians).rotate(from_goal);
        go_to(&mut points, dry_towards(map, at, goal));
    }
    go_to(&mut points, goal);
    points.into_iter().enumerate().map(|(index, at)| Stop { at, is_turn: index == turn }).collect()
}

fn dry_towards(map: &Map, from: Vec2, to: Vec2) -> Vec2 {
    let mut points = (0..20_u8).map(|step| from.lerp(to, f32::from(step) / 20.0));
    points.find(|&at| is_dry(map, at)).unwrap_or(to)
}

/// The cheapest way over a coarse grid, for a man who likes woods or roads.
fn liked_way(map: &Map, (from, to): (Vec2, Vec2), habits: &Habits) -> Vec<Vec2> {
    let [woods, roads] = [Habit::LikesWoods, Habit::LikesRoads].map(|it| habits.get(it));
    if woods == 1.0 && roads == 1.0 {
        return vec![to];
    }
    let ground = |cell: IVec2| {
        let at = cell.as_vec2() * GRID_M;
        let road = (roads > 1.0).then(|| map.spots_near(at, GRID_M / 2.0).next()).flatten();
        match road {
            _ if !is_dry(map, at) => None,
            Some((spot, _)) => {
                let point = map.road_point(spot).at;
                Some((Vec2::new(point.x, point.z), 1.0 / roads))
            }
            None if map.terrain().cover(at) == Cover::Wood => Some((at, 1.0 / woods)),
            None => Some((at, 1.0)),
        }
    };
    let [first, last] = [from, to].map(|it| (it / GRID_M).round().as_ivec2());
    let (mut frontier, mut came_from) = (Frontier::default(), BTreeMap::new());
    frontier.push(0.0, 0, [first, first].map(<[i32; 2]>::from));
    while let Some((cost, _, [cell, before])) = frontier.pop() {
        if came_from.contains_key(&cell) {
            continue;
        }
        came_from.insert(cell, before);
        let here = IVec2::from(cell);
        if (here - last).abs().max_element() <= 1 {
            let back = |cell: &[i32; 2]| Some(came_from[cell]).filter(|&it| first != it.into());
            let cells: Vec<_> = std::iter::successors(Some(cell), back).collect();
            let points = cells.into_iter().rev().filter_map(|it| Some(ground(it.into())?.0));
            return points.chain([to]).collect();
        }
        for next in (0..9).map(|it| here + IVec2::new(it % 3 - 1, it / 3 - 1)) {
            if let Some((_, toll)) =
                (!came_from.contains_key(&next.to_array())).then(|| ground(next)).flatten()
            {
                frontier.push(
                    cost + (next - here).as_vec2().length() * toll,
                    0,
                    [next.into(), cell],
                );
            }
        }
    }
    vec![to]
}
