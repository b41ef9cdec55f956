//! Makes two units of one that is on foot.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Reason, SimWorld, WithParams};
use dragnet_forces::{MemberOf, Promises, Record, find_group, form_group};
use dragnet_movement::Halt;
use dragnet_radio::Station;

use crate::party::{Parties, Party};
use crate::spawn::enlist_patrol;
use crate::unit::unit_of;

/// The unit keeps its name, its task, its operator and `keeps` men in all. The others take its spare radio.
pub(crate) fn split(world: &mut World, group: Entity, keeps: usize) -> Result<(), Reason> {
    let (_, unit) =
        unit_of(world, group).filter(|it| it.1.formation.is_none()).ok_or(Reason::Unable)?;
    let operator = world.get::<Station>(group).ok_or(Reason::NoCarrier)?.carrier(world, group)?;
    let (who, men) =
        (unit.name.clone(), world.view::<Parties, _>(|scene| Party::of(scene, unit).on_foot));
    let leaving: Vec<_> =
        men.into_iter().filter(|&man| man != operator).skip(keeps.saturating_sub(1)).collect();
    let &last = leaving.last().ok_or(Reason::Unable)?;
    let mut names = (1..).map(|number| party_name(&who, number));
    let name = names.find(|name| find_group(world, name).is_none()).ok_or(Reason::NameTaken)?;
    // The men are on the ledger already, so only the new record needs room.
    Promises::make(world, vec![(name.clone(), 0)]).map_err(|refusal| refusal.reason)?;
    let new = form_group(world, &name, Record::Patrol, &[]);
    for &man in &leaving {
        world.act(Halt(man));
        world.entity_mut(man).insert(MemberOf(new));
    }
    enlist_patrol(world, new, last, false);
    world.record(GameEvent::UnitSplit { who, party: name, size: leaving.len() });
    Ok(())
}

pub fn party_name(unit: &str, number: usize) -> String {
    format!("{unit}/party{number}")
}
