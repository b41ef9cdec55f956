//! Tracers, the escapees' next objectives, and the bases' stocks.

use bevy::prelude::*;
use dragnet::{Identity, Looks, Mission, ObjectiveState, ObjectiveStatus};

use super::choice::{Layer, Subject};
use super::pen::Pen;

const SOLDIERS_FIRE: Color = Color::srgb(0.6, 1.0, 0.3);
const ESCAPEES_FIRE: Color = Color::srgb(1.0, 0.9, 0.3);
const OBJECTIVE: Color = Color::srgb(0.2, 0.95, 0.85);
const STOCK: Color = Color::srgb(0.95, 0.8, 0.55);

pub(super) fn draw_tracers(
    figures: Query<(&Identity, &Looks, &Transform)>,
    subject: Subject,
    mut pen: Pen,
) {
    for (identity, looks, transform) in figures.iter().filter(|_| subject.layers.is_truth) {
        let Some(end) = looks.shot else { continue };
        let muzzle = transform.translation
            + Vec3::Y * if looks.riding.is_some() { 0.8 } else { looks.eye_height() - 0.1 };
        let colour = if identity.model == "escapee" { ESCAPEES_FIRE } else { SOLDIERS_FIRE };
        pen.gizmos.line(muzzle, end.into(), colour);
    }
}

pub(super) fn draw_objectives(mission: Res<Mission>, subject: Subject, mut pen: Pen) {
    let is_next =
        |it: &&ObjectiveStatus| matches!(it.state, ObjectiveState::Opening | ObjectiveState::Open);
    for objective in mission.0.objectives.iter().filter(is_next) {
        for at in objective.places.iter().map(|&at| Vec2::from(at)) {
            pen.ring(at, objective.radius, OBJECTIVE);
            let above = pen.ground(at) + Vec3::Y * 6.0;
            pen.labels.add(above, objective.name.clone(), OBJECTIVE);
        }
    }
    let place = |pen: &Pen, name: &str| pen.landscape.places().get(name).copied();
    for (base, items) in
        subject.insight(Layer::States).iter().flat_map(|insight| &insight.round.stocks)
    {
        let Some(at) = place(&pen, base).map(|at| pen.ground(at)) else { continue };
        let items: Vec<String> =
            items.iter().map(|(item, count)| format!(" {count} {item}")).collect();
        pen.labels.add(at + Vec3::Y * 3.0, format!("stock:{}", items.join(",")), STOCK);
    }
}
