//! Two simple strategies to measure the real ones against. Neither spares anyone to guard.

use std::f32::consts::TAU;

use dragnet::strategy::{
    Assignment, Decision, Knowledge, KnownUnit, Order, Purpose, Strategy, Why,
};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::layout::{is_dry, within};

/// Far enough out not to count as guards, and near enough to leave small gaps.
const RING_M: f32 = 170.0;

/// Each unit combs or searches to one random point after another, within the newest belief's circle or near it.
#[derive(Serialize, Deserialize)]
pub struct Random;

impl Strategy for Random {
    const NAME: &'static str = "random";

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        let Some(known) = knowledge.known_beliefs.iter().max_by_key(|it| it.belief.seen.time)
        else {
            return Vec::new();
        };
        let briefing = knowledge.briefing;
        let radius =
            known.belief.radius(knowledge.now, &briefing.belief) + briefing.search.cell_size;
        let idle = knowledge.available_units().filter(|unit| unit.open_task().is_none());
        let assign = |unit: &KnownUnit| {
            let at = Some(within(known.belief.seen.at, 0.0..radius, &mut knowledge.draws()))
                .filter(|&at| is_dry(&briefing.map, at))?;
            let (order, purpose) = (
                if unit.is_motorised() { Order::Search { at } } else { Order::Comb { at } },
                Purpose::Belief(known.id),
            );
            Some(Decision::assign(
                unit.name,
                Assignment { order, purpose, why: Why::Sweep, report: None },
            ))
        };
        idle.filter_map(assign).collect()
    }
}

/// Once so many units have reported, they go to even posts round the objectives, the nearest to each, and lie in wait.
#[derive(Serialize, Deserialize)]
pub struct Ring(pub usize);

impl Strategy for Ring {
    const NAME: &'static str = "ring";

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        let mut units: Vec<_> = knowledge.available_units().collect();
        if units.len() < self.0 || units.iter().any(|unit| unit.task.is_some()) {
            return Vec::new();
        }
        let (objectives, mut posts) = (&knowledge.briefing.objectives, Vec::new());
        for (index, objective) in objectives.iter().enumerate() {
            let circle = (0..72_u8)
                .map(|step| objective.at + Vec2::from_angle(TAU * f32::from(step) / 72.0) * RING_M);
            let dry: Vec<Vec2> = circle.filter(|&at| is_dry(&knowledge.briefing.map, at)).collect();
            let count = (units.len() + index) / objectives.len();
            posts.extend(
                (0..count).filter_map(|post| Some((index, *dry.get(post * dry.len() / count)?))),
            );
        }
        let mut decisions = Vec::new();
        loop {
            let pairs =
                (0..units.len()).flat_map(|unit| (0..posts.len()).map(move |post| (unit, post)));
            let away =
                |&(unit, post): &(usize, usize)| units[unit].status.at.distance(posts[post].1);
            let Some((unit, post)) = pairs.min_by(|a, b| away(a).total_cmp(&away(b))) else {
                return decisions;
            };
            let (unit, (objective, at)) = (units.remove(unit), posts.remove(post));
            let (order, purpose) = (
                Order::Ambush { at, facing: (at - objectives[objective].at).try_normalize() },
                Purpose::Objective(objective),
            );
            decisions.push(Decision::assign(
                unit.name,
                Assignment { order, purpose, why: Why::Guard, report: None },
            ));
        }
    }
}
