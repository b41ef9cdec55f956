//! The gates that have moved since the round began, and the gaps that have been made.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, GameEvent, Label, Log, RegisterState, Restored, Sense};
use dragnet_map::{GateState, Map};
use dragnet_physics::Space;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::footpaths::Footpaths;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("openings", Openings::default());
    app.add_observer(order_gate).add_observer(move_gate).add_observer(breach).add_observer(restore);
    app.add_systems(Sense, obey_orders.in_set(GateSystems::Script));
    let stages = (GateSystems::Script, GateSystems::Work, GateSystems::Keep, GateSystems::Ram);
    app.configure_sets(Sense, stages.chain().in_set(FieldSystems::Open));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum GateSystems {
    Script,
    Work,
    Keep,
    Ram,
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Openings {
    /// By index among the map's.
    gates: BTreeMap<u32, GateState>,
    /// Oldest first.
    gaps: Vec<Gap>,
    /// What a script has asked for since the last tick. Colliders change only within a tick, so that a save is exact.
    orders: Vec<(u32, GateState)>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gap {
    /// The middle of the panel that is gone.
    pub at: Vec2,
    /// Whether one of HQ's own vehicles made it.
    pub is_soldiers: bool,
}

impl Openings {
    pub fn gates(&self) -> &BTreeMap<u32, GateState> {
        &self.gates
    }

    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    pub fn fits(&self, map: &Map) -> bool {
        let mut gates = self.gates.keys().chain(self.orders.iter().map(|it| &it.0));
        gates.all(|&it| (it as usize) < map.scenery().gates.len())
            && self.gaps.iter().all(|it| it.at.is_finite())
    }
}

/// Has a gate, by its index among the map's, stand so from the next tick on.
#[derive(Event)]
pub struct OrderGate(pub u32, pub GateState);

#[derive(Event)]
pub(crate) struct MoveGate {
    pub gate: u32,
    pub state: GateState,
    pub by: Option<Entity>,
}

/// Takes away the panels with these middles, as one breach.
#[derive(Event)]
pub(crate) struct Breach {
    pub panels: Vec<Vec2>,
    pub by: Entity,
    pub is_soldiers: bool,
}

fn order_gate(intent: On<OrderGate>, mut openings: ResMut<Openings>) {
    openings.orders.push((intent.0, intent.1));
}

fn obey_orders(mut openings: ResMut<Openings>, mut commands: Commands) {
    if !openings.orders.is_empty() {
        openings
            .orders
            .drain(..)
            .for_each(|(gate, state)| commands.trigger(MoveGate { gate, state, by: None }));
    }
}

type Solid<'w> = (ResMut<'w, Openings>, ResMut<'w, Footpaths>, ResMut<'w, Space>);

fn move_gate(
    intent: On<MoveGate>,
    (mut openings, mut footpaths, mut space): Solid,
    labels: Query<&Label>,
    mut log: Log,
) {
    let MoveGate { gate, state, by } = *intent;
    let (was_open, is_open) =
        (footpaths.solids().gate_state(gate) == GateState::Open, state == GateState::Open);
    openings.gates.insert(gate, state);
    footpaths.set_gate(gate, state);
    if was_open != is_open {
        space.refit_panels(footpaths.solids(), footpaths.map().leaves(gate).map(|it| it.0));
        let who = by.and_then(|it| labels.get(it).ok()).map(|it| it.0.clone());
        let gate = footpaths.map().scenery().gates[gate as usize].name.clone();
        log.record(if is_open {
            GameEvent::GateOpened { gate, who }
        } else {
            GameEvent::GateShut { gate, who }
        });
    }
}

fn breach(
    intent: On<Breach>,
    (mut openings, mut footpaths, mut space): Solid,
    labels: Query<&Label>,
    mut log: Log,
) {
    let Breach { ref panels, by, is_soldiers } = *intent;
    let stands = |at: &Vec2| footpaths.solids().at(*at).any(|it| it.plan.centre == *at);
    let standing: Vec<Vec2> = panels.iter().copied().filter(stands).collect();
    for &at in &standing {
        let gone = footpaths.breach(at);
        space.refit_panels(footpaths.solids(), gone);
        openings.gaps.push(Gap { at, is_soldiers });
    }
    if !standing.is_empty() {
        let [x, z] = (standing.iter().sum::<Vec2>() / standing.len() as f32).to_array();
        log.record(GameEvent::BarrierBreached {
            x,
            z,
            who: labels.get(by).ok().map(|it| it.0.clone()),
        });
    }
}

fn restore(_: On<Restored>, (openings, mut footpaths, mut space): Solid) {
    let mut panels = Vec::new();
    for (&gate, &state) in &openings.gates {
        footpaths.set_gate(gate, state);
        panels.extend(footpaths.map().leaves(gate).map(|it| it.0));
    }
    openings.gaps.iter().for_each(|gap| panels.extend(footpaths.breach(gap.at)));
    space.refit_panels(footpaths.solids(), panels);
}
