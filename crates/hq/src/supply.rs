//! Chooses where a supply convoy should go, and what it should keep away from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_map::Danger;
use dragnet_signals::core::{Reason, Refusal, RegisterState, SimWorld, Ticks};
use dragnet_signals::{Duty, Status};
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
    app.insert_state_resource("supplies_asked", SuppliesAsked::default());
}

/// Those that have been reported, oldest first.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Wrecks(pub VecDeque<Vec2>);

/// When a convoy last left for each base.
#[derive(Resource, Default, Serialize, Deserialize)]
struct SuppliesSent(BTreeMap<String, Ticks>);

/// The base chosen for each source that has yet to report, and when.
#[derive(Resource, Default, Serialize, Deserialize)]
struct SuppliesAsked(BTreeMap<String, (String, Ticks)>);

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

pub(crate) fn choose(
    world: &mut World,
    source: &str,
    has_way: impl Fn(Vec2, &[Danger]) -> Result<(), Refusal>,
) -> Result<(Need, Vec<Danger>), Refusal> {
    let (now, lasts) = (world.now(), world.resource::<Briefing>().supply.promise_time.ticks());
    let asked = &mut world.resource_mut::<SuppliesAsked>().into_inner().0;
    asked.retain(|other, (_, time)| other != source && now - *time < lasts);
    let (dangers, mut first_refusal) = (dangers(world), None);
    let is_reached = |need: &Need| {
        has_way(need.at, &dangers).map_err(|it| _ = first_refusal.get_or_insert(it)).is_ok()
    };
    let need = needs(world).into_iter().find(is_reached);
    let no_need =
        || Reason::NoNeed.because("no group at a base has reported that it lacks ammunition");
    let need = need.ok_or_else(|| first_refusal.unwrap_or_else(no_need))?;
    // A source that has left already will not leave again.
    if !world
        .each::<Unit>()
        .any(|(it, unit)| source_of(&unit.0).unwrap_or(world.label_of(it)) == source)
    {
        world.resource_mut::<SuppliesAsked>().0.insert(source.to_owned(), (need.base.clone(), now));
    }
    Ok((need, dangers))
}

/// A crew's status is how HQ learns that a convoy has left.
pub(crate) fn note_status(world: &mut World, status: &Status) {
    let asked = source_of(status).and_then(|it| world.resource_mut::<SuppliesAsked>().0.remove(it));
    world.resource_mut::<SuppliesSent>().0.extend(asked);
}

fn source_of(status: &Status) -> Option<&str> {
    match &status.duty {
        Duty::Crew { address, .. } => Some(&address.source),
        Duty::Unit { .. } => None,
    }
}

/// The most pressing first. One that a convoy is on its way to comes after all others.
pub(crate) fn needs(world: &World) -> Vec<Need> {
    let Briefing { places, base_radius, supply, search, .. } = world.resource();
    let need = |(base, &at): (&String, &Vec2)| {
        let there = world.each_that::<Unit>(|unit| unit.0.at.distance(at) <= *base_radius);
        let rounds = there.map(|(_, unit)| unit.0.ammunition.lacking).fold(0, u32::saturating_add);
        (rounds > 0).then(|| Need { base: base.clone(), at, rounds })
    };
    let is_promised = |need: &Need| {
        let sent = world.resource::<SuppliesSent>().0.get(&need.base);
        let (lasts, patience) = (supply.promise_time.ticks(), search.silence.ticks());
        let mut asked = world.resource::<SuppliesAsked>().0.values();
        sent.is_some_and(|&sent| world.now() - sent < lasts)
            || asked
                .any(|(base, time)| *base == need.base && world.now() - *time < lasts.min(patience))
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
