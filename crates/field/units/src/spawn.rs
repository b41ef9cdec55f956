//! Makes units: of a patrol, of a formation that is put on a road, or of groups that another plugin leads.

use bevy_ecs::prelude::*;
use dragnet_core::{Refusal, SimWorld};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{
    CrewOf, Forces, Formation, Group, ManGuns, OnFoot, Promises, Record, Seat, Slot, TakeSeat,
    crew_name, form_group, issue_launcher, kind_of, locate, spawn_soldier, spawn_vehicle,
};
use dragnet_journey::{Journey, OrderFor, OrderOf, VehicleOrder, place_on_road};
use dragnet_radio::Station;
use dragnet_signals::CommandId;
use dragnet_view::OrderState;
use glam::{Vec2, Vec3Swizzles};

use crate::equipping::Equip;
use crate::rules::UnitRules;
use crate::unit::{Assigned, InUnit, Unit};

/// Nobody inherits the operator's radio.
pub fn enlist_patrol(world: &mut World, group: Entity, operator: Entity, stays: bool) {
    let name = world.get::<Group>(group).map(|group| group.name.clone()).unwrap_or_default();
    let unit = Unit { stays, roams: !stays, ..blank(world, &name, None) };
    enlist(world, group, unit, &[group]);
    world.act(Equip { group, operator: world.id_of(operator) });
}

/// A group whose people are in an aircraft.
pub fn enlist_aircrew(world: &mut World, group: Entity, formation: &str, stays: bool) {
    let name = world.get::<Group>(group).map(|group| group.name.clone()).unwrap_or_default();
    enlist(world, group, Unit { stays, ..blank(world, &name, Some(formation)) }, &[group]);
    world.act(Equip { group, operator: None });
}

/// The caller leads it, until its [`EndAssignment`](crate::EndAssignment).
pub fn enlist_assigned(
    world: &mut World,
    entity: Entity,
    (name, formation): (&str, &str),
    groups: &[Entity],
) {
    enlist(world, entity, blank(world, name, Some(formation)), groups);
    world.entity_mut(entity).insert(Assigned);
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
    let journey = Journey::along(&course, &places, post, world.resource());
    let (journey, mut groups) = (world.spawn_with_id((journey, course)), Vec::new());
    for (index, (slot, start)) in formation.slots.iter().zip(starts).enumerate() {
        let mut order = VehicleOrder::new(crew_name(name, index), start.progress);
        let vehicle =
            spawn_vehicle(world, order.name.clone(), &slot.vehicle, (start.at, start.heading));
        world.entity_mut(vehicle).insert((InColumn(journey), Driver::new(start.progress)));
        let people = fill_seats(world, vehicle, slot);
        let group = form_group(world, &order.name, Record::Unit, &people);
        world.entity_mut(group).insert(CrewOf(vehicle));
        world.act(Equip { group, operator: None });
        world
            .entity_mut(group)
            .entry::<Station>()
            .and_modify(|mut it| it.call_sign = Some(name.to_owned()));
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
        let person = spawn_soldier(world, name, &post.character, OnFoot { at, heading });
        if let Some(index) = kind_of(world, vehicle).and_then(|kind| kind.seat_index(&post.seat)) {
            world.act(TakeSeat { person, vehicle, seat: Seat(index) });
        }
        people.push(person);
    }
    world.act(ManGuns(vehicle));
    issue_launcher(world, &people);
    people
}

fn blank(world: &World, name: &str, formation: Option<&str>) -> Unit {
    Unit {
        name: name.to_owned(),
        formation: formation.map(str::to_owned),
        groups: Vec::new(),

        stays: false,
        roams: false,
        post: None,
        standing_order: None,
        command: CommandId::default(),
        is_tasked: false,
        swept: None,
        reserve: None,
        rests_until: world.now() + world.resource::<UnitRules>().idle_pause.ticks(),
    }
}

fn enlist(world: &mut World, entity: Entity, unit: Unit, groups: &[Entity]) {
    let Some(id) = world.id_of(entity) else { return };
    groups.iter().for_each(|&group| _ = world.entity_mut(group).insert(InUnit(id)));
    let groups = groups.iter().filter_map(|&group| world.id_of(group)).collect();
    world.entity_mut(entity).insert(Unit { groups, ..unit });
}
