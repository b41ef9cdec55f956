//! How far each objective has got.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RandomStreams, RegisterState, StableId, Ticks};
use glam::Vec2;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::mission::{Mission, Objective, Site};

pub(super) fn plugin(app: &mut App) {
    let (mission, streams) =
        (app.world().resource::<Mission>(), app.world().resource::<RandomStreams>());
    let begin = |objective: &Objective| {
        let mut draws = streams.at(&format!("pick/{}", objective.name), Ticks(0));
        let count = objective.sites.len() as u32;
        let pick = objective.is_picked.then(|| draws.random_range(0..count) as usize);
        Progress { pick, ..Progress::default() }
    };
    let objectives = Objectives(mission.objectives.iter().map(begin).collect());
    app.insert_state_resource("objectives", objectives);
}

/// In the mission's order.
#[derive(Resource, Serialize, Deserialize)]
pub struct Objectives(pub Vec<Progress>);

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    /// The index of the site that the seed picked.
    pub pick: Option<usize>,
    /// When it opens or opened. `None` while it is locked.
    pub(crate) opens: Option<Ticks>,
    pub(crate) state: State,
    /// Since when each escapee has been there.
    pub(crate) waiting: BTreeMap<StableId, Ticks>,
    pub(crate) load: Load,
    /// By the vehicle that each is on.
    pub(crate) charges: BTreeMap<StableId, Charge>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum State {
    #[default]
    Locked,
    Opening,
    Open,
    Done(Ticks),
    Failed(Ticks),
}

/// Where the thing to be carried is.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Load {
    #[default]
    AtItsSite,
    Carried(StableId),
    Dropped(Vec2),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Charge {
    pub set_by: StableId,
    pub goes_off: Ticks,
}

impl Objectives {
    /// Whether it can be the state of that mission.
    pub fn fits(&self, mission: &Mission) -> bool {
        let has_site = |(objective, progress): (&Objective, &Progress)| {
            progress.pick.is_none_or(|pick| pick < objective.sites.len())
        };
        self.0.len() == mission.objectives.len() && self.of(mission).all(has_site)
    }

    pub(crate) fn of<'a>(
        &'a self,
        mission: &'a Mission,
    ) -> impl Iterator<Item = (&'a Objective, &'a Progress)> {
        mission.objectives.iter().zip(&self.0)
    }

    /// When the next helicopter that is on its way lands.
    pub fn next_landing(&self, mission: &Mission) -> Option<Ticks> {
        let flights =
            self.of(mission).filter(|it| it.0.helicopter.is_some() && it.1.state == State::Opening);
        flights.filter_map(|(_, progress)| progress.opens).min()
    }

    /// The objective that is yet to free someone.
    pub fn captivity<'a>(
        &'a self,
        mission: &'a Mission,
        name: &str,
    ) -> Option<(&'a Objective, &'a Progress)> {
        self.of(mission).find(|(objective, progress)| {
            !progress.is_done() && objective.captives().iter().any(|it| it == name)
        })
    }
}

impl Progress {
    /// The sites that count: the seed's pick, or else all.
    pub fn sites<'a>(&self, objective: &'a Objective) -> &'a [Site] {
        self.pick.map_or(&objective.sites, |pick| &objective.sites[pick..=pick])
    }

    pub(crate) fn is_done(&self) -> bool {
        matches!(self.state, State::Done(_))
    }

    /// When it was done, or failed.
    pub(crate) fn closed(&self) -> Option<Ticks> {
        if let State::Done(time) | State::Failed(time) = self.state { Some(time) } else { None }
    }

    /// Where an escapee must go now. For a thing that is being carried, that is where it must go.
    pub(crate) fn places(&self, objective: &Objective) -> Vec<Vec2> {
        let sites = match self.load {
            Load::AtItsSite => self.sites(objective),
            Load::Carried(_) => objective.destinations(),
            Load::Dropped(at) => return vec![at],
        };
        sites.iter().map(|site| site.at).collect()
    }
}
