//! Routes, orders, and what each vehicle and person is doing.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use dragnet::{BodyKind, Identity, Looks, Phase};

use super::choice::{Layer, Subject};
use super::pen::Pen;
use crate::Selection;
use crate::hud::doing;

const ROUTE: Color = Color::srgb(1.0, 0.82, 0.2);
const ORDER: Color = Color::srgb(0.85, 0.6, 1.0);
const HELD: Color = Color::srgb(1.0, 0.85, 0.3);
const ESCAPEE: Color = Color::srgb(1.0, 0.62, 0.25);
/// From further than this, bodies are too small to see without a pin.
const PINNED_FROM_M: f32 = 250.0;

pub(super) fn draw_routes(subject: Subject, selection: Res<Selection>, mut pen: Pen) {
    let Some(insight) = subject.insight(Layer::Routes) else { return };
    let open = || insight.convoys.iter().filter(|convoy| convoy.phase != Phase::Ended);
    let driving =
        insight.units.iter().filter(|it| ["driving", "fetching"].contains(&it.state.as_str()));
    let in_convoys = open().flat_map(|it| &it.vehicles).map(|it| &it.name);
    let under_way: BTreeSet<_> = in_convoys.chain(driving.flat_map(|it| &it.vehicles)).collect();
    for course in
        insight.courses.iter().filter(|it| it.vehicles.iter().any(|it| under_way.contains(it)))
    {
        pen.gizmos.linestrip(
            course.points.iter().map(|&at| Vec3::from(at) + Vec3::Y * 0.2),
            ROUTE.with_alpha(0.6),
        );
    }
    for convoy in open() {
        let selected =
            convoy.vehicles.iter().find(|vehicle| Some(&vehicle.name) == selection.0.as_ref());
        for (index, &at) in convoy.route.iter().enumerate() {
            pen.pin(at.into(), ROUTE);
            if selected.is_some_and(|vehicle| vehicle.route_index == index) {
                pen.labels.add(Vec3::from(at), format!("waypoint {index}"), ROUTE);
            }
        }
    }
}

/// A line from each unit to the point of its order, or round its loop.
pub(super) fn draw_orders(subject: Subject, mut pen: Pen) {
    let Some(insight) = subject.insight(Layer::Routes).filter(|_| subject.layers.is_truth) else {
        return;
    };
    for unit in &insight.units {
        let Some((order, at)) = unit.order.as_ref().zip(unit.at) else { continue };
        let points: Vec<_> = order.points.iter().map(|&at| pen.ground(at.into())).collect();
        let Some(&first) = points.first() else { continue };
        let from = if points.len() > 1 { points[points.len() - 1] } else { pen.ground(at.into()) };
        pen.gizmos
            .linestrip([from].into_iter().chain(points.iter().copied()), ORDER.with_alpha(0.6));
        points.iter().for_each(|&at| pen.pin(at, ORDER));
        pen.labels.add(first, format!("{}: {}", unit.name, order.kind), ORDER);
    }
}

pub(super) fn draw_states(
    figures: Query<(&Identity, &Looks, &Transform)>,
    subject: Subject,
    selection: Res<Selection>,
    mut pen: Pen,
) {
    if !subject.layers.is_truth || !subject.layers.shows(Layer::States) {
        return;
    }
    let bodies = subject.mind.0.iter().flat_map(|insight| &insight.bodies);
    let states: BTreeMap<_, _> = bodies.map(|body| (&body.name, doing(body))).collect();
    let is_selected = |identity: &Identity| Some(&identity.name) == selection.0.as_ref();
    // A patrol is labelled once, by its operator.
    let is_notable = |identity: &Identity| {
        identity.kind == BodyKind::Vehicle
            || !identity.name.contains('/')
            || identity.name.ends_with("/operator")
    };
    let mut shown: Vec<_> = figures
        .iter()
        .filter(|(identity, looks, _)| {
            looks.riding.is_none() && (is_notable(identity) || is_selected(identity))
        })
        .collect();
    shown.sort_by_key(|(identity, ..)| (!is_selected(identity), identity.id));
    for (identity, _, transform) in shown {
        let state = states.get(&identity.name).copied().unwrap_or_default();
        let colour = if identity.model == "escapee" {
            ESCAPEE
        } else if state == "held" {
            HELD
        } else {
            Color::WHITE
        };
        let height = pen.landscape.shape_of(identity).map_or(2.0, |shape| shape.size.y + 0.3);
        let name = identity.name.trim_end_matches("/operator");
        pen.labels.add(
            transform.translation + Vec3::Y * height,
            format!("{name} {state}").trim_end().to_owned(),
            colour,
        );
        if pen.view.distance > PINNED_FROM_M {
            pen.pin(transform.translation + Vec3::Y * height, colour);
        }
    }
}
