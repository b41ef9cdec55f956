//! Finds where a flare would show a good share of the guesses.

use super::quarry::{MOMENT_S, Quarry};
use crate::strategy::{Assignment, Country, Knowledge, KnownUnit, Order, Purpose, Vec2, Why};

/// A flare is fired for this share of all the guesses' weight, and no less.
const WORTH_IT: f32 = 0.1;
/// A unit lights a point this near without leaving its place.
const THROW_M: f32 = 140.0;
const BEARINGS: u8 = 8;

/// `from` is where the unit is now.
pub(super) fn light_up(
    (knowledge, country): (&Knowledge, &Country),
    quarry: &Quarry,
    (unit, from): (&KnownUnit, Vec2),
) -> Option<Assignment> {
    let briefing = knowledge.briefing;
    if unit.status.kit.flares == 0 || !briefing.is_dark(knowledge.now) {
        return None;
    }
    let (radius, unaided) = (briefing.ranges.flare, briefing.sight_at(knowledge.now));
    let shown = |(index, mark)| {
        let at = quarry
            .place(index, MOMENT_S)
            .filter(|it| (unaided..THROW_M + radius).contains(&it.distance(from)))?;
        Some((at, mark, country.patches.view(from, at, briefing.eyesight.woods)))
    };
    let near: Vec<_> = quarry.marks.iter().enumerate().filter_map(shown).collect();
    let lit = |spot: Vec2| near.iter().filter(move |it| it.0.distance(spot) <= radius);
    let weigh = |spot| (lit(spot).map(|it| it.1.weight * it.2).sum::<f32>(), spot);
    let spots = (0..BEARINGS).map(|it| {
        from + Vec2::from_angle(std::f32::consts::TAU * f32::from(it) / f32::from(BEARINGS))
            * THROW_M
    });
    let (weight, at) = spots
        .filter(|&it| briefing.map.contains(it))
        .map(weigh)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    let known = knowledge.belief(lit(at).next()?.1.belief)?;
    (weight >= WORTH_IT * quarry.marks.iter().map(|it| it.weight).sum::<f32>()).then_some(
        Assignment {
            order: Order::Illuminate { at },
            purpose: Purpose::Belief(known.id),
            why: Why::LightUp,
            report: Some(known.belief.report),
        },
    )
}
