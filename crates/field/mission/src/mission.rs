//! What the escapees are to do. It follows from the setup, and so is no state.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use dragnet_core::Seconds;
use dragnet_view::Stage;
use glam::Vec2;

use crate::rules::RoundRules;

#[derive(Resource, Clone, Debug, Default)]
pub struct Mission {
    /// Their `after`s make no circle.
    pub objectives: Vec<Objective>,
    pub respawn: Option<Respawn>,
    pub custody: Option<Custody>,
}

/// What a compound's own radio is named, before the compound's name.
pub const GUARDROOM: &str = "guardroom";
/// A soldier within this of a compound's ring is one of its guards.
const GUARD_POST_M: f32 = 30.0;

/// The compound whose inmates are counted.
#[derive(Clone, Debug)]
pub struct Custody {
    pub name: String,
    pub centre: Vec2,
    pub half_size: Vec2,
    pub roll_call: Seconds,
}

impl Custody {
    pub fn contains(&self, at: Vec2) -> bool {
        (at - self.centre).abs().cmple(self.half_size).all()
    }

    pub(crate) fn is_post(&self, at: Vec2) -> bool {
        (at - self.centre).abs().cmple(self.half_size + GUARD_POST_M).all()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Objective {
    pub name: String,
    /// What players are told.
    pub text: String,
    /// With none it never opens.
    pub sites: Vec<Site>,
    /// Whether the seed picks one site. Otherwise any will do.
    pub is_picked: bool,
    /// The objectives that must be done first, by index.
    pub after: Vec<usize>,
    pub opens_in: Seconds,
    pub radius: f32,
    pub stay: Seconds,
    pub deed: Deed,
    /// The escapees who must be there too.
    pub bring: Vec<String>,
    pub has_alarm: bool,
    /// The outcome that doing it gives the round.
    pub ends: Option<String>,
    /// Bots pass it by.
    pub is_optional: bool,
    /// HQ is not told of it.
    pub is_secret: bool,
    /// The points that a helicopter flies by on its way here, if one comes.
    pub helicopter: Option<Vec<Vec2>>,
}

#[derive(Clone, Debug)]
pub struct Site {
    pub name: String,
    pub at: Vec2,
}

#[derive(Clone, Debug, Default)]
pub enum Deed {
    /// Stay at a site.
    #[default]
    Reach,
    /// Wreck these vehicles, or kill these people.
    Destroy(Vec<String>),
    /// Take something up at a site, and bring it to any of these.
    Carry(Vec<Site>),
    /// Free these captives.
    Free(Vec<String>),
}

/// Lets an escapee who is no bot back in after he has been killed or taken.
#[derive(Clone, Copy, Debug)]
pub struct Respawn {
    pub after: Seconds,
    pub times: u32,
    pub at: Vec2,
}

impl Mission {
    pub fn is_in_custody(&self, at: Vec2) -> bool {
        self.custody.as_ref().is_some_and(|it| it.contains(at))
    }

    /// First the radio and then the helicopter, each where there is such a place.
    pub fn usual_objectives(places: &BTreeMap<String, Vec2>, rules: &RoundRules) -> Vec<Objective> {
        let at = |place: &str| Objective {
            sites: Vec::from_iter(places.get(place).map(|&at| Site { name: place.to_owned(), at })),
            radius: rules.objective_radius,
            ..Objective::default()
        };
        vec![
            Objective {
                name: "call".to_owned(),
                text: "Call the helicopter from the radio station".to_owned(),
                stay: rules.call_time,
                ..at("radio_station")
            },
            Objective {
                name: "helicopter".to_owned(),
                text: "Board the helicopter".to_owned(),
                after: vec![0],
                opens_in: rules.helicopter_time,
                stay: rules.boarding_time,
                ends: Stage::Escape.outcome().map(str::to_owned),
                helicopter: Some(Vec::new()),
                ..at("helipad")
            },
        ]
    }

    /// All that must be done before one objective, however far back. It holds that one too if they make a circle.
    pub fn all_before(objectives: &[Objective], index: usize) -> BTreeSet<usize> {
        let (mut found, mut next) = (BTreeSet::new(), objectives[index].after.clone());
        while let Some(earlier) = next.pop() {
            if found.insert(earlier) {
                next.extend(&objectives[earlier].after);
            }
        }
        found
    }
}

impl Objective {
    /// Whether doing it loses the round.
    pub(crate) fn is_trap(&self) -> bool {
        let stage = self.ends.as_deref().map(Stage::of_outcome);
        stage.is_some_and(|stage| !matches!(stage, Stage::Escape | Stage::Ended))
    }

    pub fn captives(&self) -> &[String] {
        if let Deed::Free(names) = &self.deed { names } else { &[] }
    }

    /// Where the thing that is carried must go.
    pub fn destinations(&self) -> &[Site] {
        if let Deed::Carry(sites) = &self.deed { sites } else { &[] }
    }
}
