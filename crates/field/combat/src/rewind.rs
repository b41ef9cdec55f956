//! Lag compensation: a player's rounds meet the enemy where his own screen showed them.

use std::collections::{BTreeMap, VecDeque};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, RegisterState, Seconds, StableId, TICK_S, Tick, TickSystems, Ticks};
use dragnet_forces::{Forces, OnFoot, Roster, Side, carrier_of, locate};
use dragnet_physics::Motion;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// No shot is judged against an older view than this.
pub const MAX_VIEW_DELAY: Seconds = Seconds(0.4);
/// As often as a server sends frames.
const SAMPLE_TICKS: u64 = 4;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<ViewDelay>("view_delay").insert_state_resource("past", Past::default());
    app.add_observer(set_view_delay)
        .add_systems(Tick, remember_places.in_set(TickSystems::Remember));
}

/// On a player: how many seconds old the view is that he aims by.
#[derive(Component, Serialize, Deserialize)]
struct ViewDelay(f32);

/// Where vehicles and soldiers on foot were, oldest first. It is kept only while some player has a delay.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Past(VecDeque<(Ticks, BTreeMap<StableId, Vec3>)>);

#[derive(Event)]
pub struct SetViewDelay(pub Entity, pub f32);

fn set_view_delay(intent: On<SetViewDelay>, mut commands: Commands) {
    match *intent {
        SetViewDelay(person, ..=0.0) => commands.entity(person).remove::<ViewDelay>(),
        SetViewDelay(person, seconds) => commands.entity(person).insert(ViewDelay(seconds)),
    };
}

fn remember_places(
    players: Query<(), With<ViewDelay>>,
    walkers: Query<(&StableId, &Side, &OnFoot)>,
    vehicles: Query<(&StableId, &Motion)>,
    clock: Res<Clock>,
    mut past: ResMut<Past>,
) {
    let (now, kept) = (clock.now(), MAX_VIEW_DELAY.ticks() + Ticks(SAMPLE_TICKS));
    past.0.retain(|sample| now - sample.0 <= kept);
    if !players.is_empty() && now.0.is_multiple_of(SAMPLE_TICKS) {
        let soldiers = walkers.iter().filter(|found| *found.1 == Side::Hq);
        let places = soldiers.map(|(&id, _, stance)| (id, stance.at));
        let places = places.chain(vehicles.iter().map(|(&id, motion)| (id, motion.position)));
        past.0.push_back((now, places.collect()));
    }
}

/// For each soldier on foot and each vehicle that has moved: from where it is, to where a shooter saw it.
#[derive(Default)]
pub(crate) struct Shifts(pub BTreeMap<StableId, Vec3>);

#[derive(SystemParam)]
pub(crate) struct Rewind<'w, 's> {
    delays: Query<'w, 's, &'static ViewDelay>,
    past: Res<'w, Past>,
}

impl Rewind<'_, '_> {
    pub fn shifts(&self, roster: &Roster, shooter: Entity, now: Ticks) -> Shifts {
        let Past(past) = &*self.past;
        let Ok(ViewDelay(delay)) = self.delays.get(shooter) else { return Shifts::default() };
        let (age, delay) = (|time: Ticks| (now - time).0 as f32, delay / TICK_S);
        let index = past.partition_point(|sample| age(sample.0) >= delay).saturating_sub(1);
        let (Some((time, places)), later) = (past.get(index), past.get(index + 1)) else {
            return Shifts::default();
        };
        let span = age(*time) - later.map_or(0.0, |sample| age(sample.0));
        let (share, own) =
            (((age(*time) - delay) / span.max(1.0)).max(0.0), carrier_of(roster, shooter));
        let shift = |(&id, &before): (&StableId, &Vec3)| {
            let (at, _) = locate(roster, roster.find(id).filter(|&it| it != own)?)?;
            let after = later.and_then(|sample| sample.1.get(&id).copied()).unwrap_or(at);
            (before != at || after != at).then(|| (id, before.lerp(after, share) - at))
        };
        Shifts(places.iter().filter_map(shift).collect())
    }
}

impl Shifts {
    /// A rider's is his vehicle's.
    pub fn of(&self, roster: &Roster, entity: Entity) -> Vec3 {
        let id = roster.id(carrier_of(roster, entity));
        id.and_then(|id| self.0.get(&id).copied()).unwrap_or_default()
    }
}
