//! Which of the briefing's objectives still matter. Only a delivered report strikes one off.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::News;
use dragnet_signals::core::RegisterState;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::schedule::{Incoming, Intake, IntakeSystems};
use crate::{Briefing, Objective};

/// A helicopter that is heard within this of a landing site, beside the sound's own spread, is taken to be for it.
const APPROACH_M: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("doctrine", Doctrine::default());
    app.add_systems(Intake, strike_off_objectives.in_set(IntakeSystems::News));
}

/// Which objectives HQ still takes to be open.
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
}

fn strike_off_objectives(
    (incoming, briefing): (Res<Incoming>, Res<Briefing>),
    mut doctrine: ResMut<Doctrine>,
) {
    match incoming.0.news {
        Some(News::Alarm { objective: goal, .. }) => {
            let own = briefing.objectives.iter().filter(|objective| objective.goal == goal);
            doctrine.done.extend(own.flat_map(|objective| &objective.follows).chain([&goal]));
        }
        // One that only passes over a landing site misleads HQ until the next report.
        Some(News::Helicopter { heard, spread }) => {
            if let Some((index, site)) = landing_site_near(&briefing, heard.at, spread) {
                doctrine.picked.insert(site.goal, index);
                doctrine.done.extend(&site.follows);
            }
        }
        _ => {}
    }
}

/// The one that a helicopter was heard at, with its index in the briefing.
pub(crate) fn landing_site_near(
    briefing: &Briefing,
    at: Vec2,
    spread: f32,
) -> Option<(usize, &Objective)> {
    let sites = briefing.objectives.iter().enumerate().filter(|(_, objective)| {
        objective.is_landing_site && objective.at.distance(at) <= spread + APPROACH_M
    });
    sites.min_by(|a, b| a.1.at.distance(at).total_cmp(&b.1.at.distance(at)))
}
