//! Finds where a flare would show a good share of the guesses. The unit fires it as it goes.

use serde::{Deserialize, Serialize};

use super::quarry::{MOMENT_S, Quarry};
use crate::strategy::{Country, Decision, Knowledge, KnownUnit, Seconds, StableId, Ticks, Vec2};

/// A flare is fired for this share of all the guesses' weight, and no less.
const WORTH_IT: f32 = 0.03;
/// A unit lights a point this near without leaving its place.
const THROW_M: f32 = 140.0;
const BEARINGS: u8 = 8;
/// By then a flare is out, and HQ has been told what it showed.
const ANSWERED: Seconds = Seconds(75.0);

/// Those that HQ has ordered lately: of whom, where and when.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Flares(Vec<(StableId, Vec2, Ticks)>);

impl Flares {
    /// `from` is where the unit is now.
    pub fn light_up(
        &mut self,
        (knowledge, country): (&Knowledge, &Country),
        quarry: &Quarry,
        (unit, from): (&KnownUnit, Vec2),
    ) -> Option<Decision> {
        let (briefing, now) = (knowledge.briefing, knowledge.now);
        self.0.retain(|it| now - it.2 < ANSWERED.ticks());
        let has_one = unit.status.kit.flares > 0 && self.0.iter().all(|it| it.0 != unit.id);
        if !has_one || !briefing.is_dark(now) {
            return None;
        }
        let (radius, unaided) = (briefing.ranges.flare, briefing.sight_at(now));
        let is_new = |at: &Vec2| {
            (unaided..THROW_M + radius).contains(&at.distance(from))
                && self.0.iter().all(|it| it.1.distance(*at) > radius)
        };
        let shown = |(index, mark)| {
            let at = quarry.place(index, MOMENT_S).filter(is_new)?;
            Some((at, mark, country.patches.view(from, at, briefing.eyesight.woods)))
        };
        let near: Vec<_> = quarry.marks.iter().enumerate().filter_map(shown).collect();
        let lit = |spot: Vec2| near.iter().filter(move |it| it.0.distance(spot) <= radius);
        let weigh = |spot| (lit(spot).map(|it| it.1.weight * it.2).sum::<f32>(), spot);
        let spots = (0..BEARINGS).map(|it| {
            from + Vec2::from_angle(std::f32::consts::TAU * f32::from(it) / f32::from(BEARINGS))
                * THROW_M
        });
        let least = WORTH_IT * quarry.marks.iter().map(|it| it.weight).sum::<f32>();
        let (_, at) = spots
            .filter(|&it| briefing.map.contains(it))
            .map(weigh)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|it| it.0 >= least)?;
        let known = knowledge.belief(lit(at).next()?.1.belief)?;
        self.0.push((unit.id, at, now));
        Some(Decision::flare(unit.name, at.into(), Some(known.belief.report)))
    }
}
