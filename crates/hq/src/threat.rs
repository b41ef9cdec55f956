//! How much each objective is in danger.

use dragnet_signals::core::Ticks;

use crate::{Belief, Briefing, Objective};

/// What actionable beliefs add to an objective's own threat.
pub fn suggested_threat<'a>(
    objective: &Objective,
    beliefs: impl Iterator<Item = &'a Belief>,
    now: Ticks,
    briefing: &Briefing,
) -> f32 {
    let Briefing { belief: rules, search, .. } = briefing;
    let suggested = beliefs.filter(|belief| belief.is_actionable(now, rules)).map(|belief| {
        let outside = (belief.seen.at.distance(objective.at) - belief.radius(now, rules)).max(0.0);
        belief.confidence(now, rules) * (1.0 - outside / search.threat_range).max(0.0)
    });
    suggested.sum()
}
