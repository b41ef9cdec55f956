//! How much each objective is in danger.

use bevy_ecs::prelude::*;
use dragnet_signals::core::SimWorld;
use glam::Vec2;

use crate::Briefing;
use crate::belief::Belief;

pub(crate) struct Objective {
    pub name: &'static str,
    pub at: Vec2,
    pub threat: f32,
    /// Whether any belief adds to it.
    pub is_threatened: bool,
}

/// Those that the map has. HQ knows the plot: first the radio, and then the helicopter.
pub(crate) fn objectives(world: &World) -> Vec<Objective> {
    let (now, Briefing { places, belief: rules, search, .. }) = (world.now(), world.resource());
    let objective = |(name, plot): (&'static str, f32)| {
        let at = *places.get(name)?;
        let suggested = world
            .each::<Belief>()
            .filter(|(_, belief)| belief.is_actionable(now, rules))
            .map(|(_, belief)| {
                let outside = (belief.seen.at.distance(at) - belief.radius(now, rules)).max(0.0);
                belief.confidence(now, rules) * (1.0 - outside / search.threat_range).max(0.0)
            });
        let suggested: f32 = suggested.sum();
        Some(Objective { name, at, threat: plot + suggested, is_threatened: suggested > 0.0 })
    };
    [("radio_station", search.radio_station_threat), ("helipad", search.helipad_threat)]
        .into_iter()
        .filter_map(objective)
        .collect()
}
