//! Lag compensation: a player's rounds meet the enemy where his own screen showed them.

use std::collections::{BTreeMap, VecDeque};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, RegisterState, Seconds, SimWorld, StableId, TICK_S, Tick, TickSystems, Ticks,
};
use dragnet_forces::{OnFoot, Person, carrier_of, locate};
use dragnet_physics::Motion;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// No shot is judged against an older view than this.
pub const MAX_VIEW_DELAY: Seconds = Seconds(0.4);
/// As often as a server sends frames.
const SAMPLE_TICKS: u64 = 4;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<ViewDelay>("view_delay").insert_state_resource("past", Past::default());
    app.add_systems(Tick, remember_places.in_set(TickSystems::Remember));
}

/// On a player: how many seconds old the view is that he aims by.
#[derive(Component, Serialize, Deserialize)]
struct ViewDelay(f32);

/// Where vehicles and soldiers on foot were, oldest first. It is kept only while some player has a delay.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Past(VecDeque<(Ticks, BTreeMap<StableId, Vec3>)>);

pub fn set_view_delay(world: &mut World, person: Entity, seconds: f32) {
    match seconds > 0.0 {
        true => world.entity_mut(person).insert(ViewDelay(seconds)),
        false => world.entity_mut(person).remove::<ViewDelay>(),
    };
}

fn remember_places(
    players: Query<(), With<ViewDelay>>,
    walkers: Query<(&StableId, &Person, &OnFoot)>,
    vehicles: Query<(&StableId, &Motion)>,
    clock: Res<Clock>,
    mut past: ResMut<Past>,
) {
    let (now, kept) = (clock.now(), MAX_VIEW_DELAY.ticks() + Ticks(SAMPLE_TICKS));
    past.0.retain(|sample| now - sample.0 <= kept);
    if !players.is_empty() && now.0.is_multiple_of(SAMPLE_TICKS) {
        let soldiers = walkers.iter().filter(|found| found.1.character.is_some());
        let places = soldiers.map(|(&id, _, stance)| (id, stance.at));
        let places = places.chain(vehicles.iter().map(|(&id, motion)| (id, motion.position)));
        past.0.push_back((now, places.collect()));
    }
}

/// For each soldier on foot and each vehicle that has moved: from where it is, to where a shooter saw it.
#[derive(Default)]
pub(crate) struct Shifts(pub BTreeMap<StableId, Vec3>);

impl Shifts {
    pub fn seen_by(world: &World, shooter: Entity) -> Self {
        let (Past(past), now) = (world.resource(), world.now());
        let Some(ViewDelay(delay)) = world.get(shooter) else { return Self::default() };
        let (age, delay) = (|time: Ticks| (now - time).0 as f32, delay / TICK_S);
        let index = past.partition_point(|sample| age(sample.0) >= delay).saturating_sub(1);
        let (Some((time, places)), later) = (past.get(index), past.get(index + 1)) else {
            return Self::default();
        };
        let span = age(*time) - later.map_or(0.0, |sample| age(sample.0));
        let (share, own) =
            (((age(*time) - delay) / span.max(1.0)).max(0.0), carrier_of(world, shooter));
        let shift = |(&id, &before): (&StableId, &Vec3)| {
            let (at, _) = locate(world, world.entity_of(id).filter(|&it| it != own)?)?;
            let after = later.and_then(|sample| sample.1.get(&id).copied()).unwrap_or(at);
            (before != at || after != at).then(|| (id, before.lerp(after, share) - at))
        };
        Self(places.iter().filter_map(shift).collect())
    }

    /// A rider's is his vehicle's.
    pub fn of(&self, world: &World, entity: Entity) -> Vec3 {
        let id = world.id_of(carrier_of(world, entity));
        id.and_then(|id| self.0.get(&id).copied()).unwrap_or_default()
    }
}
