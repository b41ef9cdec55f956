//! What a group says about itself: its status, and calls of distress.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, RegisterState, Sense, SimWorld, StableId};
use dragnet_forces::{
    Arms, CrewOf, FieldRules, Group, Members, Record, is_active, is_serving, locate, members_of,
};
use dragnet_journey::{convoy_order_of, crew_duty};
use dragnet_perception::{Cadence, Glancing, Lookout};
use dragnet_radio::{Station, Topic, send_report};
use dragnet_signals::{Ammunition, Duty, News, Observation, Status, Tasking};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::looks::Looks;
use crate::party::Party;
use crate::rules::UnitRules;
use crate::unit::{Unit, unit_of};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Reporter>("reporter");
    app.add_systems(Sense, (equip_crews, report).chain().in_set(FieldSystems::Report));
}

#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Reporter {
    last: Option<Status>,
    /// Members whose loss has been called in.
    losses: usize,
}

/// Gives a group a radio, and has it keep watch.
pub(crate) fn equip(world: &mut World, group: Entity, operator: Option<StableId>) {
    let cadence = Cadence::of(world.get::<Group>(group).map_or("", |group| &group.name));
    let number = world.each::<Group>().position(|found| found.0 == group).unwrap_or_default();
    world.entity_mut(group).insert((
        cadence,
        Station::new(number as u64, operator),
        Looks::default(),
        Lookout::default(),
        Reporter::default(),
    ));
}

fn equip_crews(world: &mut World, groups: &mut QueryState<(Entity, &Group), Without<Station>>) {
    let crews =
        groups.iter(world).filter(|(_, group)| matches!(group.record, Record::Convoy { .. }));
    for crew in crews.map(|found| found.0).collect::<Vec<_>>() {
        equip(world, crew, None);
    }
}

/// The first of some groups that has anyone left to speak.
pub(crate) fn speaker_of(
    world: &World,
    mut groups: impl Iterator<Item = Entity>,
) -> Option<Entity> {
    groups.find(|&group| members_of(world, group).any(|member| is_serving(world, member)))
}

/// What a group would say now: of its unit, or in a convoy of itself. `None` if nobody is left to say it.
pub fn status_of(world: &World, group: Entity) -> Option<Status> {
    let (entity, unit) = unit_of(world, speaker_of(world, [group].into_iter())?)?;
    let (mut groups, mut drivable) = (vec![group], None);
    let (people, vehicles, at, duty) = if unit.is_convoy {
        let crew: Vec<_> = members_of(world, group).filter(|&it| is_serving(world, it)).collect();
        let (at, _) = locate(world, *crew.iter().min_by_key(|&&it| world.id_of(it))?)?;
        let vehicle = world.get::<CrewOf>(group).map(|own| own.0);
        (crew, vehicle.into_iter().collect(), at.xz(), crew_duty(world, group)?)
    } else {
        let party = Party::of(world, entity)?;
        let at = party.position(world)?;
        (groups, drivable) = (party.groups, party.drivable.first().copied());
        (party.people, party.vehicles, at, unit_duty(unit, world.resource()))
    };
    let small_arms = || people.iter().filter_map(|&member| Arms::of(world, member));
    let guns = vehicles.into_iter().filter_map(|vehicle| Arms::of(world, vehicle));
    let ammunition = Ammunition {
        small_arms: small_arms().map(|arms| arms.rounds()).fold(0, u32::saturating_add),
        mounted: guns.map(|arms| arms.rounds()).fold(0, u32::saturating_add),
        lacking: small_arms().map(|arms| arms.lacking()).sum(),
    };
    // A column's vehicles all see much the same, so the first that has looked speaks for them.
    let mut looks =
        groups.into_iter().filter_map(|it| world.get::<Looks>(it).map(|it| it.0.clone()));
    let looks = looks.find(|looks| !looks.is_empty()).unwrap_or_default();
    let vehicle = drivable.and_then(|it| locate(world, it)).map(|(at, _)| at.xz());
    Some(Status { time: world.now(), at, strength: people.len(), ammunition, duty, looks, vehicle })
}

fn unit_duty(unit: &Unit, rules: &UnitRules) -> Duty {
    Duty::Unit {
        takes_tasks: !unit.stays,
        is_motorised: unit.formation.is_some(),
        has_standing_order: unit.standing_order.is_some(),
        tasking: match (unit.is_tasked, unit.has_own_duty(rules)) {
            (false, _) => Tasking::Own,
            (true, false) => Tasking::Tasked,
            (true, true) => Tasking::Borrowed,
        },
        command: unit.command,
        swept: unit.swept,
    }
}

/// Sends a status at once.
pub fn answer(world: &mut World, group: Entity) {
    let Some(status) = status_of(world, group) else { return };
    if let Some(mut reporter) = world.get_mut::<Reporter>(group) {
        reporter.last = Some(Status { looks: Vec::new(), ..status.clone() });
        send_report(world, group, Topic::Status, None, Some(status));
    }
}

fn report(world: &mut World) {
    for group in world.resource::<Glancing>().0.clone() {
        consider(world, group);
    }
}

/// Calls in any new loss, and sends a status if one is due.
fn consider(world: &mut World, group: Entity) -> Option<()> {
    let members = || world.related::<Members>(group);
    let reporter = world.get::<Reporter>(group)?;
    let is_due = reporter.last.as_ref().is_none_or(|last| {
        world.now() - last.time >= world.resource::<FieldRules>().status_interval.ticks()
            || has_new_order(world, group, last)
    });
    let losses = members().filter(|&member| !is_active(world, member)).count();
    if !is_due && losses == reporter.losses {
        return None;
    }
    members().find(|&member| is_serving(world, member))?;
    let (_, unit) = unit_of(world, group)?;
    let speaks =
        is_due && (unit.is_convoy || speaker_of(world, unit.groups_in(world)) == Some(group));
    if losses > reporter.losses {
        let first =
            members().filter(|&it| is_serving(world, it)).min_by_key(|&it| world.id_of(it))?;
        let (at, time) = (locate(world, first)?.0.xz(), world.now());
        send_report(
            world,
            group,
            Topic::OtherNews,
            Some(News::Distress(Observation { at, time })),
            None,
        );
    }
    world.get_mut::<Reporter>(group)?.losses = losses;
    speaks.then(|| answer(world, group))
}

fn has_new_order(world: &World, group: Entity, last: &Status) -> bool {
    let Duty::Crew { order: told, .. } = &last.duty else { return false };
    convoy_order_of(world, group).is_some_and(|(_, order)| order.as_reported() != *told)
}
