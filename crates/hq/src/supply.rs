//! Chooses where a supply convoy should go, and what it should keep away from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_map::Danger;
use dragnet_signals::News;
use dragnet_signals::core::{
    Clock, InOrder, Label, Reason, Refusal, RegisterState, StableId, Ticks,
};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Briefing;
use crate::belief::Belief;
use crate::schedule::{Incoming, Intake, IntakeSystems};
use crate::units::{Unit, convoy_of};

const MAX_WRECKS: usize = 256;
/// Reports this near one another are of one wreck, and it matters to a road this near it.
const WRECK_M: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("wrecks", Wrecks::default());
    app.insert_state_resource("supplies_sent", SuppliesSent::default());
    app.insert_state_resource("supplies_asked", SuppliesAsked::default());
    app.add_systems(Intake, (note_wreck, note_departure).in_set(IntakeSystems::News));
}

/// Those that have been reported, oldest first.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Wrecks(pub VecDeque<Vec2>);

/// When a convoy last left for each base.
#[derive(Resource, Default, Serialize, Deserialize)]
struct SuppliesSent(BTreeMap<String, Ticks>);

/// The base chosen for each source that has yet to report, and when.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct SuppliesAsked(BTreeMap<String, (String, Ticks)>);

impl SuppliesAsked {
    /// Forgets what one source was asked before, and all that has lapsed.
    pub fn forget(&mut self, source: &str, now: Ticks, lasts: Ticks) {
        self.0.retain(|other, (_, time)| other != source && now - *time < lasts);
    }

    pub fn note(&mut self, source: &str, base: &str, now: Ticks) {
        self.0.insert(source.to_owned(), (base.to_owned(), now));
    }
}

/// A base whose groups have said that they lack ammunition.
pub struct Need {
    pub base: String,
    pub at: Vec2,
    pub rounds: u32,
}

fn note_wreck(incoming: Res<Incoming>, wrecks: ResMut<Wrecks>) {
    let Some(News::Wreck(seen)) = incoming.0.news else { return };
    let wrecks = &mut wrecks.into_inner().0;
    if wrecks.iter().all(|known| known.distance(seen.at) > WRECK_M) {
        wrecks.push_back(seen.at);
        wrecks.drain(..wrecks.len().saturating_sub(MAX_WRECKS));
    }
}

/// A crew's status is how HQ learns that a convoy has left.
fn note_departure(
    incoming: Res<Incoming>,
    (mut asked, mut sent): (ResMut<SuppliesAsked>, ResMut<SuppliesSent>),
) {
    let source = incoming.0.status.as_ref().and_then(convoy_of);
    sent.0.extend(source.and_then(|source| asked.0.remove(source)));
}

/// The first of the `needs` that there is a way to.
pub fn choose_need(
    needs: Vec<Need>,
    has_way: impl Fn(Vec2) -> Result<(), Refusal>,
) -> Result<Need, Refusal> {
    let mut first_refusal = None;
    let is_reached =
        |need: &Need| has_way(need.at).map_err(|it| _ = first_refusal.get_or_insert(it)).is_ok();
    let need = needs.into_iter().find(is_reached);
    let no_need =
        || Reason::NoNeed.because("no group at a base has reported that it lacks ammunition");
    need.ok_or_else(|| first_refusal.unwrap_or_else(no_need))
}

/// What the choice of a base goes by.
#[derive(SystemParam)]
pub(crate) struct Supplies<'w, 's> {
    units: Query<'w, 's, (&'static Label, &'static Unit)>,
    beliefs: Query<'w, 's, (&'static StableId, &'static Belief)>,
    wrecks: Res<'w, Wrecks>,
    sent: Res<'w, SuppliesSent>,
    asked: Res<'w, SuppliesAsked>,
    briefing: Res<'w, Briefing>,
    clock: Res<'w, Clock>,
}

impl Supplies<'_, '_> {
    pub fn has_left(&self, source: &str) -> bool {
        self.units.iter().any(|(label, unit)| convoy_of(&unit.0).unwrap_or(&label.0) == source)
    }

    /// The most pressing first. One that a convoy is on its way to comes after all others.
    pub fn needs(&self) -> Vec<Need> {
        let Briefing { places, base_radius, supply, search, .. } = &*self.briefing;
        let need = |(base, &at): (&String, &Vec2)| {
            let there = self.units.iter().filter(|it| it.1.0.at.distance(at) <= *base_radius);
            let rounds = there.map(|it| it.1.0.ammunition.lacking).fold(0, u32::saturating_add);
            (rounds > 0).then(|| Need { base: base.clone(), at, rounds })
        };
        let (now, lasts) = (self.clock.now(), supply.promise_time.ticks());
        let patience = lasts.min(search.silence.ticks());
        let is_promised = |base: &String| {
            self.sent.0.get(base).is_some_and(|&sent| now - sent < lasts)
                || self.asked.0.values().any(|it| it.0 == *base && now - it.1 < patience)
        };
        let mut needs: Vec<Need> = places.iter().filter_map(need).collect();
        needs.sort_by_key(|need| (is_promised(&need.base), Reverse(need.rounds)));
        needs
    }

    /// Where a convoy could come into contact with someone believed in, and the reported wrecks.
    pub fn dangers(&self) -> Vec<Danger> {
        let (now, Briefing { belief: rules, hold, supply, .. }) =
            (self.clock.now(), &*self.briefing);
        let beliefs = self.beliefs.iter().filter(|it| it.1.is_actionable(now, rules));
        let beliefs = beliefs.in_order_of(|it| it.0).map(|(_, belief)| Danger {
            at: belief.seen.at,
            radius: belief.radius(now, rules) + hold.contact_range,
            seconds: supply.belief_cost.0 as f32 * belief.confidence(now, rules),
        });
        let wreck =
            |&at: &Vec2| Danger { at, radius: WRECK_M, seconds: supply.wreck_cost.0 as f32 };
        beliefs.chain(self.wrecks.0.iter().map(wreck)).collect()
    }
}
