//! Spreads the searches for a route over ticks, so that a large road network makes no tick late.
//!
//! A planner asks for routes, and gives up if they are not ready. It is run again later, and finds
//! the searches that it began. They do not depend on where the vehicles are, so those drive on meanwhile.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Budget, Intents, OrderSystems, RegisterState, Tick};
use dragnet_map::{Hindrances, Map, RouteSearch, RoutesTo, Travel};
use dragnet_physics::Ground;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::layout::can_park;

/// A step is one link of the road network in one direction.
const BUDGET: Budget = Budget { first: 400, most: 2_000, growth: 8 };

pub(super) fn plugin(app: &mut App) {
    app.register_state::<RouteSearches>("route_searches");
    app.add_systems(Tick, search_routes.in_set(OrderSystems::Search));
}

/// On a unit or a vehicle, from its first search that is left unfinished until it has its plan.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct RouteSearches {
    all: Vec<Search>,
    /// The steps that new searches may still take on this tick.
    #[serde(skip)]
    allowance: u32,
}

#[derive(Serialize, Deserialize)]
struct Search {
    question: Question,
    steps: u32,
    #[serde(skip)]
    work: Option<RouteSearch>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Question {
    /// Routes end within `reach` of this point.
    pub to: Vec2,
    pub reach: f32,
    pub ends: Ends,
    pub closures: Vec<Vec3>,
    pub takes_tracks: bool,
}

/// Which ends are good. Any other is a last resort.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ends {
    Any,
    On(Travel),
    /// Those where a column of this length can park.
    Parking(f32),
}

/// The routes are not ready yet.
pub struct Searching;

fn search_routes(mut planners: Query<&mut RouteSearches>, ground: Res<Ground>) {
    for mut searches in &mut planners {
        for search in &mut searches.all {
            if search.advance(&ground.0).routes(&ground.0).is_none() {
                search.steps = BUDGET.after_a_tick(search.steps);
                search.advance(&ground.0);
                break;
            }
        }
    }
}

/// Runs a planner with the searches that an entity has begun. They are kept only if it must be run again.
pub fn with_searches<T>(
    (entity, begun): (Entity, Option<&mut RouteSearches>),
    (map, intents): (&Map, &mut Intents),
    plan: impl FnOnce(&mut RouteSearches) -> Result<T, Searching>,
) -> Result<T, Searching> {
    let mut searches = begun.map(std::mem::take).unwrap_or_default();
    searches.allowance = BUDGET.first;
    let is_ready = searches.all.iter_mut().all(|it| it.advance(map).routes(map).is_some());
    let planned = if is_ready { plan(&mut searches) } else { Err(Searching) };
    match planned {
        Ok(_) => intents.remove::<RouteSearches>(entity),
        Err(Searching) => intents.insert(entity, searches),
    }
    planned
}

impl RouteSearches {
    /// For an action, which must be answered at once.
    pub(crate) fn unlimited() -> Self {
        Self { all: Vec::new(), allowance: u32::MAX }
    }

    pub(crate) fn routes<'a>(
        &'a mut self,
        map: &'a Map,
        question: Question,
    ) -> Result<RoutesTo<'a>, Searching> {
        let known = self.all.iter().position(|it| it.question == question);
        let index = known.unwrap_or_else(|| {
            let search = self.all.push_mut(Search { question, steps: self.allowance, work: None });
            self.allowance -= search.advance(map).steps();
            self.all.len() - 1
        });
        self.all[index].advance(map).routes(map).ok_or(Searching)
    }
}

impl Search {
    /// Takes as many steps as it has been given.
    fn advance(&mut self, map: &Map) -> &RouteSearch {
        let Question { to, reach, ends, ref closures, takes_tracks } = self.question;
        let work = self.work.get_or_insert_with(|| {
            let hindrances = Hindrances { closures, dangers: &[], takes_tracks };
            RouteSearch::new(map, hindrances, (to, reach), |end, away| match ends {
                Ends::Any => true,
                Ends::On(travel) => end.travel == travel,
                Ends::Parking(column) => can_park(map, (end, away), reach, column),
            })
        });
        work.advance(map, self.steps);
        work
    }
}
