//! Dull ways to play. The bots still make the break, and shoot back; a tactic takes over all else.

use std::collections::{BTreeMap, VecDeque};
use std::f32::consts::TAU;

use dragnet::{Life, ObjectiveState, Position, Run, Stance, Teammate, actions};
use dragnet_core::SimWorld;
use dragnet_forces::{FieldRules, Side};
use dragnet_map::{Map, Water};
use dragnet_mission::Bot;
use dragnet_sim::{Figure, probe};
use glam::Vec2;

/// A crawler gets down for a hunter whom the team is shown within this.
const NEAR_M: f32 = 150.0;
/// They shoot at a soldier within this.
const FIGHTING_M: f32 = 100.0;
/// Those who wait hide this far from the prison, for that long.
const HIDING: (f32, f64) = (600.0, 2400.0);
const COAST_STEP_M: f32 = 120.0;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Tactic {
    /// None: the bots play.
    Bots,
    /// Run straight to each objective.
    Straight,
    /// Run along the shore, to the point of it that is nearest to the objective.
    Coast,
    /// Go straight, and crawl whenever a hunter is near.
    Crawl,
    /// Lie low for 40 minutes first.
    Wait,
    /// Wade along every stream on the way, and else along the shore.
    Wade,
}

#[derive(Default)]
struct Man {
    goal: Option<Vec2>,
    route: VecDeque<Vec2>,
    target: Option<String>,
}

pub struct Team {
    tactic: Tactic,
    men: BTreeMap<String, Man>,
}

impl Team {
    pub fn new(tactic: Tactic) -> Self {
        Self { tactic, men: BTreeMap::new() }
    }

    /// Call it once a second.
    pub fn act(&mut self, run: &mut Run) {
        if self.tactic == Tactic::Bots {
            return;
        }
        let (mission, custody) =
            (run.simulation().mission(), run.scenario().setup().custody.clone());
        let start = custody.as_ref().map_or(Vec2::ZERO, |it| it.centre);
        let mut open = mission
            .objectives
            .iter()
            .filter(|it| matches!(it.state, ObjectiveState::Open | ObjectiveState::Opening));
        let places = open.next().into_iter().flat_map(|it| &it.places).map(|&it| Vec2::from(it));
        let Some(mut goal) = places.min_by(|a, b| a.distance(start).total_cmp(&b.distance(start)))
        else {
            return;
        };
        if self.tactic == Tactic::Wait && run.simulation().seconds() < HIDING.1 {
            goal = hideout(&run.scenario().setup().map, start, goal);
        }
        for man in mission.team.iter().filter(|it| it.life == Life::Active) {
            let is_out = custody
                .as_ref()
                .is_none_or(|it| it.centre.distance(man.at.into()) > it.half_size.length());
            if is_out || self.men.contains_key(&man.name) {
                self.lead(run, man, goal);
            }
        }
    }

    fn lead(&mut self, run: &mut Run, Teammate { name, at, .. }: &Teammate, goal: Vec2) {
        let (at, man, tactic) =
            (Vec2::from(*at), self.men.entry(name.clone()).or_default(), self.tactic);
        let world = probe::internals(run.simulation_mut());
        world.labelled(name).into_iter().for_each(|it| _ = world.entity_mut(it).remove::<Bot>());
        let mut rules = world.resource_mut::<FieldRules>();
        rules.escapee_speed = rules.run_speed;
        let is_new = man.goal.replace(goal) != Some(goal);
        if is_new {
            man.route = route(&run.scenario().setup().map, tactic, (at, goal)).into();
        }
        let nearest = nearest_soldier(run, at);
        if let Some((_, target)) =
            nearest.clone().filter(|it| it.0 <= FIGHTING_M && man.target.as_ref() != Some(&it.1))
        {
            _ = run.apply(&actions::Attack::new(name, &target).build());
            man.target = Some(target);
        }
        let is_there = at.distance(goal) < 15.0;
        let is_low =
            is_there || (tactic == Tactic::Crawl && nearest.is_some_and(|it| it.0 <= NEAR_M));
        _ = run.apply(
            &actions::Stance::new(name, if is_low { Stance::Prone } else { Stance::Standing })
                .build(),
        );
        let is_walking = run.simulation().body(name).is_some_and(|it| it.state == "walking");
        if is_new || !(is_walking || is_there) {
            let to = man.route.pop_front().unwrap_or(goal);
            _ = run.apply(&actions::Walk::new(name, Position::Xz(to.x, to.y)).build());
        }
    }
}

/// Of those whom the team is shown: how far off, and his name.
fn nearest_soldier(run: &mut Run, at: Vec2) -> Option<(f32, String)> {
    let figures = probe::figures(run.simulation());
    let away = |it: &Figure| at.distance(Vec2::new(it.pose.position[0], it.pose.position[2]));
    let world = &*probe::internals(run.simulation_mut());
    let is_soldier =
        |name: &str| world.labelled(name).is_some_and(|it| world.get(it) == Some(&Side::Hq));
    let near: Vec<_> = figures
        .iter()
        .filter(|it| away(it) <= NEAR_M && !it.looks.is_down && is_soldier(&it.identity.name))
        .collect();
    let shown_as = |it: &Figure| it.looks.riding.unwrap_or(it.identity.id);
    let seen = probe::seen_by_escapees(run.simulation(), near.iter().map(|it| shown_as(it)));
    let seen = near.into_iter().filter(|it| seen.contains(&shown_as(it)));
    seen.map(|it| (away(it), it.identity.name.clone())).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn is_land(map: &Map, at: Vec2) -> bool {
    map.contains(at) && !map.terrain().is_sea(at) && map.water_at(map.on_top(at)) != Water::Deep
}

/// To one side of the way to the first goal.
fn hideout(map: &Map, start: Vec2, goal: Vec2) -> Vec2 {
    let aside = (goal - start).normalize_or_zero().perp() * HIDING.0;
    [start + aside, start - aside]
        .into_iter()
        .find(|&it| is_land(map, it))
        .unwrap_or(start.move_towards(goal, HIDING.0))
}

fn route(map: &Map, tactic: Tactic, (from, to): (Vec2, Vec2)) -> Vec<Vec2> {
    match tactic {
        Tactic::Coast => shore(map, (from, to), 15.0),
        Tactic::Wade => Some(streams(map, from, to))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| shore(map, (from, to), 0.0)),
        _ => Vec::new(),
    }
}

/// The shorter way round the island, so many metres from the water.
fn shore(map: &Map, (from, to): (Vec2, Vec2), inland: f32) -> Vec<Vec2> {
    let turn = from.angle_to(to);
    let steps = (turn.abs() / TAU * 2.5 * map.size().x / COAST_STEP_M) as u16 + 1;
    let beach = |step: u16| {
        let outward = Vec2::from_angle(from.to_angle() + turn * f32::from(step) / f32::from(steps));
        let mut inward =
            (0..(map.size().length() / 8.0) as u16).rev().map(|it| outward * 4.0 * f32::from(it));
        Some(inward.find(|&it| is_land(map, it))? - outward * inland)
    };
    (0..=steps).filter_map(beach).collect()
}

/// Each stream within 400 m of his way, for as long as it takes him nearer.
fn streams(map: &Map, from: Vec2, to: Vec2) -> Vec<Vec2> {
    let (mut at, mut points) = (from, Vec::new());
    while at.distance(to) > 400.0 {
        let stream = map.stream_near((at, 400.0), (to - at).normalize(), 3000.0);
        let best = (0..stream.len())
            .min_by(|&a, &b| stream[a].distance(to).total_cmp(&stream[b].distance(to)));
        if let Some(best) = best.filter(|&it| stream[it].distance(to) + 50.0 < at.distance(to)) {
            points.extend(stream[..=best].iter().step_by(3));
            at = stream[best];
        }
        at = at.move_towards(to, 200.0);
    }
    points
}
