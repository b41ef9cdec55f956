//! Chooses where a supply convoy should go, and what it should keep away from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_map::Danger;
use dragnet_signals::core::{RegisterState, SimWorld, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Briefing;
use crate::belief::Belief;
use crate::units::Unit;

const MAX_WRECKS: usize = 256;
/// Reports this near one another are of one wreck, and it matters to a road this near it.
const WRECK_M: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("wrecks", Wrecks::default());
    app.insert_state_resource("supplies_sent", SuppliesSent::default());
}

/// Those that have been reported, oldest first.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Wrecks(pub VecDeque<Vec2>);

/// When a convoy last left for each base.
#[derive(Resource, Default, Serialize, Deserialize)]
struct SuppliesSent(BTreeMap<String, Ticks>);

/// A base whose groups have said that they lack ammunition.
pub struct Need {
    pub base: String,
    pub at: Vec2,
    pub rounds: u32,
}

pub(crate) fn note_wreck(world: &mut World, at: Vec2) {
    let wrecks = &mut world.resource_mut::<Wrecks>().into_inner().0;
    if wrecks.iter().all(|known| known.distance(at) > WRECK_M) {
        wrecks.push_back(at);
        wrecks.drain(..wrecks.len().saturating_sub(MAX_WRECKS));
    }
}

pub(crate) fn note_sent(world: &mut World, base: &str) {
    let now = world.now();
    world.resource_mut::<SuppliesSent>().0.insert(base.to_owned(), now);
}

/// The most pressing first. One that a convoy is on its way to comes after all others.
pub(crate) fn needs(world: &World) -> Vec<Need> {
    let Briefing { places, base_radius, supply, .. } = world.resource();
    let need = |(base, &at): (&String, &Vec2)| {
        let there = world.each::<Unit>().filter(|(_, unit)| unit.0.at.distance(at) <= *base_radius);
        let rounds = there.map(|(_, unit)| unit.0.ammunition.lacking).fold(0, u32::saturating_add);
        (rounds > 0).then(|| Need { base: base.clone(), at, rounds })
    };
    let is_promised = |need: &Need| {
        let sent = world.resource::<SuppliesSent>().0.get(&need.base);
        sent.is_some_and(|&sent| world.now() - sent < supply.promise_time.ticks())
    };
    let mut needs: Vec<Need> = places.iter().filter_map(need).collect();
    needs.sort_by_key(|need| (is_promised(need), Reverse(need.rounds)));
    needs
}

/// Where a convoy could come into contact with someone believed in, and the reported wrecks.
pub(crate) fn dangers(world: &World) -> Vec<Danger> {
    let (now, Briefing { belief: rules, hold, supply, .. }) = (world.now(), world.resource());
    let beliefs = world.each::<Belief>().filter(|(_, belief)| belief.is_actionable(now, rules));
    let beliefs = beliefs.map(|(_, belief)| Danger {
        at: belief.seen.at,
        radius: belief.radius(now, rules) + hold.contact_range,
        seconds: supply.belief_cost.0 as f32 * belief.confidence(now, rules),
    });
    let wreck = |&at: &Vec2| Danger { at, radius: WRECK_M, seconds: supply.wreck_cost.0 as f32 };
    beliefs.chain(world.resource::<Wrecks>().0.iter().map(wreck)).collect()
}
