//! Makes two units of one that is on foot.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, SimWorld};
use dragnet_forces::{MemberOf, Promises, Record, find_group, form_group};
use dragnet_movement::halt;
use dragnet_radio::carrier;

use crate::party::Party;
use crate::spawn::enlist_patrol;

/// The unit keeps its name, its task, its operator and `keeps` men in all. The others take its spare radio.
pub(crate) fn split(world: &mut World, party: &Party, keeps: usize) -> Result<(), Reason> {
    let &[group] = &party.groups[..] else { return Err(Reason::Unable) };
    let operator = carrier(world, group)?;
    let others = party.on_foot(world).into_iter().filter(|&man| man != operator);
    let leaving: Vec<Entity> = others.skip(keeps.saturating_sub(1)).collect();
    let &last = leaving.last().filter(|_| party.vehicles.is_empty()).ok_or(Reason::Unable)?;
    let who = party.name(world);
    let mut names = (1..).map(|number| party_name(&who, number));
    let name = names.find(|name| find_group(world, name).is_none()).ok_or(Reason::NameTaken)?;
    // The men are on the ledger already, so only the new record needs room.
    Promises::make(world, vec![(name.clone(), 0)]).map_err(|refusal| refusal.reason)?;
    let new = form_group(world, &name, Record::Patrol, &[]);
    for &man in &leaving {
        halt(world, man);
        world.entity_mut(man).insert(MemberOf(new));
    }
    enlist_patrol(world, new, last, false);
    world.record(Event::UnitSplit { who, party: name, size: leaving.len() });
    Ok(())
}

pub fn party_name(unit: &str, number: usize) -> String {
    format!("{unit}/party{number}")
}
