//! What HQ believes.

use bevy::prelude::*;

use super::choice::{Layer, Subject};
use super::pen::Pen;

const BELIEF: Color = Color::srgb(1.0, 0.25, 0.22);
const SWEPT: Color = Color::srgb(0.3, 0.8, 1.0);
const THREAT: Color = Color::srgb(0.95, 0.55, 1.0);
const UNIT: Color = Color::srgb(0.6, 0.85, 1.0);
const COOL: Color = Color::srgb(1.0, 0.85, 0.2);
const HOT: Color = Color::srgb(1.0, 0.1, 0.1);
const HEAT_RINGS: f32 = 6.0;
const THREAT_RING_M: f32 = 150.0;
/// A belief's arrow shows where it would be after this long.
const ARROW_S: f32 = 15.0;

pub(super) fn draw_beliefs(subject: Subject, mut pen: Pen) {
    for belief in
        subject.insight(Layer::Beliefs).into_iter().flat_map(|insight| &insight.hq.beliefs)
    {
        let (at, colour) =
            (Vec2::from(belief.at), BELIEF.with_alpha(0.2 + 0.8 * belief.confidence));
        let middle = pen.ground(at);
        pen.ring(at, belief.radius, colour);
        pen.pin(middle, colour);
        if let Some(velocity) =
            belief.velocity.map(Vec2::from).filter(|velocity| velocity.length() > 0.2)
        {
            let tip = pen.ground(at + velocity * ARROW_S);
            pen.gizmos.arrow(middle, tip, colour);
        }
        pen.labels.add(
            middle,
            format!("belief {:.0}%, {:.0} m", belief.confidence * 100.0, belief.radius),
            Color::srgb(1.0, 0.6, 0.55),
        );
    }
}

/// The heat map of HQ's guesses, and where each unit has been sent.
pub(super) fn draw_hunt(subject: Subject, mut pen: Pen) {
    let Some(hq) = subject.insight(Layer::Beliefs).map(|insight| &insight.hq) else { return };
    let hottest = hq.heat.first().map_or(1.0, |cell| cell.share);
    for cell in &hq.heat {
        // Lines cannot fill a square, so a hotter one gets more of them, one inside another.
        let heat = (cell.share / hottest).sqrt();
        let (colour, rings) = (COOL.mix(&HOT, heat), (heat * HEAT_RINGS).ceil());
        for ring in 1..=rings as u8 {
            let half = 0.48 * cell.size * f32::from(ring) / HEAT_RINGS;
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
            pen.drape(
                corners.into_iter().map(|it| Vec2::from(cell.centre) + Vec2::from(it) * half),
                colour,
            );
        }
    }
    for (unit, task) in hq.units.iter().filter_map(|unit| Some((unit, unit.task.as_ref()?))) {
        let (from, to) = (Vec2::from(unit.at), Vec2::from(task.at));
        pen.drape(
            (0..=16_u8).map(|step| from.lerp(to, f32::from(step) / 16.0)),
            UNIT.with_alpha(0.6),
        );
        let at = pen.ground(to);
        pen.labels.add(
            at,
            format!("{}: {}, {}", unit.name, task.order, task.why.replace('_', " ")),
            UNIT,
        );
    }
}

/// In place of the truth: each group where it last said that it was.
pub(super) fn draw_units(subject: Subject, mut pen: Pen) {
    for unit in subject
        .mind
        .0
        .iter()
        .filter(|_| !subject.layers.is_truth)
        .flat_map(|insight| &insight.hq.units)
    {
        let at = pen.ground(unit.at.into());
        pen.pin(at, UNIT);
        let task = unit.task.as_ref().map(|task| format!(", {}", task.order)).unwrap_or_default();
        pen.labels.add(at, format!("{}, {:.0} s ago{task}", unit.name, unit.age), UNIT);
    }
}

/// Swept cells, objectives and places.
pub(super) fn draw_ground(subject: Subject, mut pen: Pen) {
    for cell in subject.insight(Layer::Swept).into_iter().flat_map(|insight| &insight.hq.swept) {
        let corners =
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, 1.0)];
        let corners =
            corners.map(|corner| Vec2::from(cell.centre) + Vec2::from(corner) * 0.49 * cell.size);
        pen.drape(
            corners.windows(2).flat_map(|side| {
                (0..=12_u8).map(|step| side[0].lerp(side[1], f32::from(step) / 12.0))
            }),
            SWEPT.with_alpha(0.7),
        );
    }
    for objective in
        subject.insight(Layer::Threat).into_iter().flat_map(|insight| &insight.hq.objectives)
    {
        let at = pen.ground(objective.at.into());
        pen.ring(at.xz(), THREAT_RING_M * objective.threat.sqrt(), THREAT);
        pen.labels.add(at, format!("{}, threat {:.2}", objective.name, objective.threat), THREAT);
    }
    let is_named = |name: &str| {
        subject.insight(Layer::Threat).is_some_and(|insight| {
            insight.hq.objectives.iter().any(|objective| objective.name == name)
        })
    };
    for (name, at) in pen
        .landscape
        .places()
        .clone()
        .into_iter()
        .filter(|(name, _)| subject.layers.shows(Layer::Routes) && !is_named(name))
    {
        let at = pen.ground(at);
        pen.labels.add(at, name, Color::srgb(0.85, 0.85, 0.8));
    }
}
