//! Tracers, the escapees' next objective, and the bases' stocks.

use bevy::prelude::*;
use dragnet::{Identity, Looks, ServerClock, Stage};

use super::{Layer, Pen, Subject};
use crate::player::eye_height;

const SOLDIERS_FIRE: Color = Color::srgb(0.6, 1.0, 0.3);
const ESCAPEES_FIRE: Color = Color::srgb(1.0, 0.9, 0.3);
const OBJECTIVE: Color = Color::srgb(0.2, 0.95, 0.85);
const STOCK: Color = Color::srgb(0.95, 0.8, 0.55);
const OBJECTIVE_M: f32 = 20.0;

pub(super) fn draw_tracers(
    figures: Query<(&Identity, &Looks, &Transform)>,
    subject: Subject,
    mut pen: Pen,
) {
    for (identity, looks, transform) in figures.iter().filter(|_| subject.layers.is_truth) {
        let Some(end) = looks.shot else { continue };
        let muzzle = transform.translation
            + Vec3::Y * if looks.riding.is_some() { 0.8 } else { eye_height(looks) - 0.1 };
        let colour = if identity.model == "escapee" { ESCAPEES_FIRE } else { SOLDIERS_FIRE };
        pen.gizmos.line(muzzle, end.into(), colour);
    }
}

pub(super) fn draw_objectives(clocks: Query<&ServerClock>, subject: Subject, mut pen: Pen) {
    let told = clocks.iter().next().map(|clock| clock.stage);
    let objective = match told.or(subject.mind.0.as_ref().map(|insight| insight.round.stage)) {
        Some(Stage::Breakout) => Some(("radio_station", "call from here")),
        Some(Stage::Called) => Some(("helipad", "helicopter on its way")),
        Some(Stage::Landed) => Some(("helipad", "helicopter waiting")),
        _ => None,
    };
    let place = |pen: &Pen, name: &str| pen.landscape.places().get(name).copied();
    if let Some((at, words)) = objective.and_then(|(name, words)| Some((place(&pen, name)?, words)))
    {
        pen.ring(at, OBJECTIVE_M, OBJECTIVE);
        let above = pen.ground(at) + Vec3::Y * 6.0;
        pen.labels.add(above, words.to_owned(), OBJECTIVE);
    }
    for (base, items) in
        subject.insight(Layer::States).iter().flat_map(|insight| &insight.round.stocks)
    {
        let Some(at) = place(&pen, base).map(|at| pen.ground(at)) else { continue };
        let items: Vec<String> =
            items.iter().map(|(item, count)| format!(" {count} {item}")).collect();
        pen.labels.add(at + Vec3::Y * 3.0, format!("stock:{}", items.join(",")), STOCK);
    }
}
