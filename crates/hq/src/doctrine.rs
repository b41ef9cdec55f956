//! Which of the briefing's objectives still matter. Only a delivered report strikes one off.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::RegisterState;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Briefing, Objective};

/// A helicopter that is heard within this of a landing site, beside the sound's own spread, is taken to be for it.
const APPROACH_M: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("doctrine", Doctrine::default());
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Doctrine {
    /// The goals that an alarm has shown to be done.
    done: BTreeSet<usize>,
    /// For a goal, the index of the objective where its helicopter was last heard.
    picked: BTreeMap<usize, usize>,
}

impl Doctrine {
    /// The objectives that escapees may still come to, each with its index in the briefing.
    pub fn live<'a>(
        &'a self,
        briefing: &'a Briefing,
    ) -> impl Iterator<Item = (usize, &'a Objective)> + Clone {
        briefing.objectives.iter().enumerate().filter(|&(index, Objective { goal, .. })| {
            !self.done.contains(goal) && self.picked.get(goal).is_none_or(|&it| it == index)
        })
    }

    /// The earliest stage that is not known to be done.
    pub fn first_stage(&self, briefing: &Briefing) -> u8 {
        self.live(briefing).map(|it| it.1.stage).min().unwrap_or(0)
    }

    pub(crate) fn note_alarm(&mut self, briefing: &Briefing, goal: usize) {
        let own = briefing.objectives.iter().filter(|objective| objective.goal == goal);
        self.done.extend(own.flat_map(|objective| &objective.follows).chain([&goal]));
    }

    /// Says whether it was heard at a landing site. One that only passes over misleads HQ until the next report.
    pub(crate) fn note_helicopter(&mut self, briefing: &Briefing, at: Vec2, spread: f32) -> bool {
        let sites = briefing.objectives.iter().enumerate().filter(|(_, objective)| {
            objective.is_landing_site && objective.at.distance(at) <= spread + APPROACH_M
        });
        let Some((index, site)) =
            sites.min_by(|a, b| a.1.at.distance(at).total_cmp(&b.1.at.distance(at)))
        else {
            return false;
        };
        self.picked.insert(site.goal, index);
        self.done.extend(&site.follows);
        true
    }
}
