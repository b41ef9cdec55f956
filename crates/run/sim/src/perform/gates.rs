//! Opens and shuts gates, and sets an escapee to work on one or on a fence.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld};
use dragnet_map::GateState;
use dragnet_movement::{BeginWork, Footpaths, Job, OrderGate, Walking};
use dragnet_physics::{Space, UprightBox};
use glam::Vec3;

use super::escapees::afoot;

pub(super) fn set(world: &mut World, name: &str, state: GateState) -> Result<(), Refusal> {
    let solids = world.resource::<Footpaths>().solids();
    let gate = solids.map.scenery().gates.iter().position(|it| it.name == name);
    let gate = gate
        .ok_or_else(|| Reason::UnknownName.because(format!("there is no gate {name:?}")))?
        as u32;
    let shuts = state != GateState::Open && solids.gate_state(gate) == GateState::Open;
    let is_caught = |leaf| world.resource::<Space>().hull_in(&UprightBox::of_panel(leaf)).is_some();
    if shuts && solids.map.leaves(gate).any(|it| is_caught(it.1)) {
        return Err(Reason::Obstructed.because(format!("a vehicle stands in {name}")));
    }
    world.act(OrderGate(gate, state));
    Ok(())
}

/// It ends a walk that he was sent on, but not a player's steering.
pub(super) fn work(
    world: &mut World,
    who: &str,
    choose: fn(&Footpaths, Vec3) -> Result<Job, Refusal>,
) -> Result<(), Refusal> {
    let (person, body) = afoot(world, who)?;
    let job = choose(world.resource(), body.at)?;
    world.entity_mut(person).remove::<Walking>();
    world.act(BeginWork(person, job));
    Ok(())
}
