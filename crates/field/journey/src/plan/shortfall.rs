//! Tells a mission author why no plan was found, and where to look instead.

use std::collections::BTreeMap;

use dragnet_core::{Reason, Refusal};
use dragnet_map::{Map, Road};
use glam::Vec2;

use super::line_up::is_usable;
use super::survey::StartFault;
use crate::layout::spot;
use crate::rules::{PlanRules, StartRules};

/// Why a formation failed, in the order that the checks are made.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Miss {
    TightBend,
    NoPath,
    RouteTooLong,
    Start(StartFault),
}

/// The reason is that of the formations that passed the most checks.
pub(super) fn all_failed(
    misses: &BTreeMap<Miss, usize>,
    (from, to): (Vec2, Option<Vec2>),
    (plan, start): (&PlanRules, &StartRules),
) -> Option<Refusal> {
    let explain = |miss: &Miss| match miss {
        Miss::TightBend => (
            Reason::NoRoad,
            format!("on a bend that puts two starts under {} m apart", plan.min_separation),
        ),
        Miss::NoPath => {
            (Reason::NoPath, format!("with no way by road to {}", to.map(spot).unwrap_or_default()))
        }
        Miss::RouteTooLong => {
            (Reason::RouteTooLong, format!("with more than {} bends ahead", plan.max_route_points))
        }
        Miss::Start(fault) => (fault.reason(), format!("with a start {}", fault.describe(start))),
    };
    let counts: Vec<String> =
        misses.iter().map(|(miss, count)| format!("{count} {}", explain(miss).1)).collect();
    let (total, radius) = (misses.values().sum::<usize>(), plan.search_radius);
    Some(explain(misses.last_key_value()?.0).0.because(format!(
        "none of the {total} formations within {radius} m of {} will do: {}",
        spot(from),
        counts.join("; ")
    )))
}

/// For when no road near the point offers a formation at all.
pub(super) fn no_road(map: &Map, near: &[&Road], from: Vec2, rules: &PlanRules) -> Refusal {
    let within = format!("within {} m of {}", rules.search_radius, spot(from));
    let wide = || near.iter().filter(|road| road.width >= rules.min_road_width);
    let short = wide().filter(|road| road.line.length() < rules.min_road_length).count();
    let usable = wide().filter(|road| is_usable(road, rules)).count();
    let lack = if wide().count() == 0 {
        format!("no road {} m wide {within}", rules.min_road_width)
    } else {
        let counts = [
            (near.len() - wide().count(), format!("under {} m wide", rules.min_road_width)),
            (short, format!("under {} m long", rules.min_road_length)),
            (
                wide().count().saturating_sub(short + usable),
                format!("of more than {} points", rules.max_road_points),
            ),
            (usable, "with no stretch that near which holds all the starts".to_owned()),
        ];
        let counts: Vec<_> = counts
            .iter()
            .filter(|count| count.0 > 0)
            .map(|(n, what)| format!("{n} {what}"))
            .collect();
        format!("no road {within} can hold a column ({})", counts.join(", "))
    };
    let others = map.network().roads().iter().filter(|road| is_usable(road, rules));
    Reason::NoRoad
        .because(format!("{lack}; {}", nearest(others, from, "this map has none that can")))
}

pub(super) fn no_parking(map: &Map, to: Vec2, radius: f32) -> Refusal {
    let hint =
        nearest(map.network().roads().iter().filter(|it| it.is_open), to, "this map has no road");
    Reason::NoPath.because(format!(
        "no road lets all the vehicles park within {radius} m of {}; {hint}",
        spot(to)
    ))
}

fn nearest<'a>(roads: impl Iterator<Item = &'a Road>, point: Vec2, otherwise: &str) -> String {
    let spots = roads.map(|road| road.line.point_at(road.line.project(point).along));
    match spots.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))) {
        Some(at) => format!("nearest is {:.0} m away, at {}", at.distance(point), spot(at)),
        None => otherwise.to_owned(),
    }
}
