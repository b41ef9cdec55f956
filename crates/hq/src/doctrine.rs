//! Which of the briefing's objectives still matter. Only a delivered report strikes one off.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::News;
use dragnet_signals::core::RegisterState;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::breakout::{Breakout, note_the_missing};
use crate::schedule::{Incoming, Intake, IntakeSystems};
use crate::supply::Wrecks;
use crate::{Briefing, Objective, Proof};

/// A helicopter that is heard within this of a landing site, beside the sound's own spread, is taken to be for it.
const APPROACH_M: f32 = 200.0;
/// Wrecks within this of an objective are taken to be its targets.
const TARGETS_M: f32 = 100.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("doctrine", Doctrine::default());
    app.add_systems(
        Intake,
        strike_off_objectives.after(note_the_missing).in_set(IntakeSystems::Tally),
    );
}

/// Which objectives HQ still takes to be open.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Doctrine {
    /// The goals that a report has shown to be done.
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
    (wrecks, breakout): (Res<Wrecks>, Res<Breakout>),
    mut doctrine: ResMut<Doctrine>,
) {
    let Some(news) = incoming.0.news else { return };
    let is_open = |it: &Objective| it.follows.iter().all(|goal| doctrine.done.contains(goal));
    let shown = briefing
        .objectives
        .iter()
        .filter(|it| is_open(it) && shows_done(news, it, (&wrecks, &breakout)));
    let shown: Vec<_> = shown.map(|it| it.goal).collect();
    doctrine.done.extend(shown);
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

fn shows_done(news: News, objective: &Objective, (wrecks, breakout): (&Wrecks, &Breakout)) -> bool {
    match (objective.proof, news) {
        (Proof::Reached { .. }, News::Missing { .. }) => breakout.is_scene(objective.at),
        (
            Proof::Reached { radius, stays: false },
            News::Sighting { seen, is_mounted: false, .. },
        )
        | (Proof::Reached { radius, .. }, News::Gap(seen)) => {
            seen.at.distance(objective.at) <= radius
        }
        (Proof::Wrecks(count), News::Wreck(_)) => {
            wrecks.0.iter().filter(|at| at.distance(objective.at) <= TARGETS_M).count() >= count
        }
        _ => false,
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
