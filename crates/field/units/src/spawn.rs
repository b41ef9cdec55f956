//! Makes units: of a patrol, of a convoy, or of a formation that is put on a road.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{
    CrewOf, Forces, Formation, Group, OnFoot, Promises, Record, Seat, Slot, crew_name, find_group,
    form_group, issue_launcher, kind_of, locate, man_guns, seat, spawn_person, spawn_vehicle,
};
use dragnet_journey::{
    OrderFor, OrderOf, VehicleOrder, begin_journey, is_under_way, place_on_road,
};
use dragnet_radio::HQ;
use dragnet_radio::Station;
use dragnet_signals::CommandId;
use dragnet_view::OrderState;
use glam::{Vec2, Vec3Swizzles};

use crate::reporting::equip;
use crate::rules::UnitRules;
use crate::unit::{InUnit, Unit, vehicles_of};

/// Nobody inherits the operator's radio.
pub fn enlist_patrol(world: &mut World, group: Entity, operator: Entity, stays: bool) {
    let name = world.get::<Group>(group).map(|group| group.name.clone()).unwrap_or_default();
    let unit = Unit { stays, roams: !stays, ..blank(world, &name, None) };
    enlist(world, group, unit, &[group]);
    equip(world, group, world.id_of(operator));
}

pub fn enlist_convoy(
    world: &mut World,
    convoy: Entity,
    (source, formation): (&str, &str),
    groups: &[Entity],
) {
    let unit = Unit { is_convoy: true, ..blank(world, source, Some(formation)) };
    enlist(world, convoy, unit, groups);
}

/// Has a convoy that has ended report and take orders as one unit. Any other unit is left as it is.
pub fn end_convoy_duty(world: &mut World, entity: Entity) -> Result<(), Refusal> {
    let Some(unit) = world.get::<Unit>(entity).filter(|unit| unit.is_convoy).cloned() else {
        return Ok(());
    };
    let name = &unit.name;
    if is_under_way(world, entity) {
        return Err(
            Reason::Unable.because(format!("convoy {name:?} is under way; `Stop` it first"))
        );
    } else if find_group(world, name).is_some() || name == HQ {
        return Err(Reason::NameTaken.because(format!("something else has the name {name:?}")));
    }
    for group in unit.groups_in(world).collect::<Vec<_>>() {
        speak_for(world, group, name);
    }
    vehicles_of(world, &unit).into_iter().for_each(|vehicle| man_guns(world, vehicle));
    let stays = !world.resource::<UnitRules>().borrow_convoys;
    world.entity_mut(entity).insert(Unit { is_convoy: false, stays, ..unit });
    Ok(())
}

/// Puts a formation on the ledger, whole or not at all, with everyone in his seat.
pub fn spawn_unit(
    world: &mut World,
    (name, formation): (&str, &Formation),
    pose: (Vec2, Option<Vec2>),
    stays: bool,
) -> Result<(), Refusal> {
    formation.check_templates(world.catalog())?;
    let (starts, course) = place_on_road(world, formation, pose)?;
    Promises::make(world, formation.groups(name))?;
    let (post, places) = (starts[0].at.xz(), [(starts[0].progress, starts[0].progress)]);
    let (journey, mut groups) = (begin_journey(world, course, &places, post), Vec::new());
    for (index, (slot, start)) in formation.slots.iter().zip(starts).enumerate() {
        let mut order = VehicleOrder::new(crew_name(name, index), start.progress);
        let vehicle =
            spawn_vehicle(world, order.name.clone(), &slot.vehicle, (start.at, start.heading));
        world.entity_mut(vehicle).insert((InColumn(journey), Driver::new(start.progress)));
        let people = fill_seats(world, vehicle, slot);
        let group = form_group(world, &order.name, Record::Unit, &people);
        world.entity_mut(group).insert(CrewOf(vehicle));
        speak_for(world, group, name);
        order.crew =
            people.iter().filter_map(|&it| Some((world.id_of(it)?, *world.get(it)?))).collect();
        (order.vehicle, order.group) = (world.id_of(vehicle), world.id_of(group));
        order.state = OrderState::Arrived;
        world.spawn_with_id((order, OrderOf(journey), OrderFor(vehicle)));
        groups.push(group);
    }
    let unit = Unit {
        stays,
        roams: !stays,
        post: Some(post),
        ..blank(world, name, Some(&formation.name))
    };
    let entity = world.spawn_with_id(());
    enlist(world, entity, unit, &groups);
    Ok(())
}

fn fill_seats(world: &mut World, vehicle: Entity, slot: &Slot) -> Vec<Entity> {
    let (at, heading) = locate(world, vehicle).unwrap_or_default();
    let mut people = Vec::new();
    for post in &slot.crew {
        let name = format!("{}/{}", world.label_of(vehicle), post.seat);
        let person =
            spawn_person(world, name, Some(post.character.clone()), OnFoot { at, heading });
        if let Some(index) = kind_of(world, vehicle).and_then(|kind| kind.seat_index(&post.seat)) {
            seat(world, person, vehicle, Seat(index));
        }
        people.push(person);
    }
    man_guns(world, vehicle);
    issue_launcher(world, &people);
    people
}

fn speak_for(world: &mut World, group: Entity, unit: &str) {
    if world.get::<Station>(group).is_none() {
        equip(world, group, None);
    }
    if let Some(mut station) = world.get_mut::<Station>(group) {
        station.call_sign = Some(unit.to_owned());
    }
}

fn blank(world: &World, name: &str, formation: Option<&str>) -> Unit {
    Unit {
        name: name.to_owned(),
        formation: formation.map(str::to_owned),
        groups: Vec::new(),
        is_convoy: false,
        stays: false,
        roams: false,
        post: None,
        standing_order: None,
        command: CommandId::default(),
        is_tasked: false,
        swept: None,
        rests_until: world.now() + world.resource::<UnitRules>().idle_pause.ticks(),
    }
}

fn enlist(world: &mut World, entity: Entity, unit: Unit, groups: &[Entity]) {
    let Some(id) = world.id_of(entity) else { return };
    groups.iter().for_each(|&group| _ = world.entity_mut(group).insert(InUnit(id)));
    let groups = groups.iter().filter_map(|&group| world.id_of(group)).collect();
    world.entity_mut(entity).insert(Unit { groups, ..unit });
}
