//! Puts messages on air, and delivers or loses them when their time is up.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Event, InOrder, Reason, RegisterState, Sense, SimWorld, StableId, TickSystems, Ticks,
};
use dragnet_forces::{MemberOf, is_serving, locate};
use dragnet_signals::{Command, Report};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::queue::{MessageOf, carrier, drop_unsent, unfitness, waiting};
use crate::{Coverage, HQ, Message, Messages, Payload, Station, Topic};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<OnAir>("on_air").insert_state_resource("jamming", Jamming(false));
    app.init_resource::<Delivered>();
    app.add_systems(Sense, (carry_messages, start_messages).chain().in_set(TickSystems::Radio));
}

#[derive(Resource, Serialize, Deserialize)]
pub struct Jamming(pub bool);

/// A message takes its whole time on air even once it is spoilt, since its sender cannot tell.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OnAir {
    pub id: u64,
    pub until: Ticks,
    pub carrier: Option<StableId>,
    spoilt: Option<Reason>,
}

/// What arrived on this tick. It is taken before the tick ends, and so is no state.
#[derive(Resource, Default)]
pub struct Delivered {
    pub reports: Vec<Report>,
    /// Each with the group that heard it.
    pub commands: Vec<(Entity, Command)>,
}

pub(crate) fn carry_messages(
    world: &mut World,
    messages: &mut QueryState<(&StableId, Entity, &MessageOf, &OnAir)>,
) {
    let flying = messages
        .iter(world)
        .in_order_of(|it| it.0)
        .map(|(_, message, of, &air)| (message, of.0, air));
    for (message, group, mut air) in flying.collect::<Vec<_>>() {
        let is_due = air.until <= world.now();
        air.spoilt = air.spoilt.or_else(|| hindrance(world, group, air.carrier, is_due));
        if is_due {
            finish(world, (message, group), air);
        } else if air.spoilt.is_some()
            && let Some(mut stored) = world.get_mut::<OnAir>(message)
        {
            *stored = air;
        }
    }
}

/// The carrier is checked at every tick, and the path at both ends of the air time and while jammed.
fn hindrance(
    world: &World,
    group: Entity,
    carrier: Option<StableId>,
    is_an_end: bool,
) -> Option<Reason> {
    let Some(carrier) = carrier.and_then(|id| world.entity_of(id)) else {
        return Some(Reason::NoCarrier);
    };
    if !is_serving(world, carrier)
        || world.get::<MemberOf>(carrier).is_none_or(|member| member.0 != group)
    {
        return Some(unfitness(world, carrier));
    }
    let &Jamming(is_jammed) = world.resource();
    let has_path = || {
        locate(world, carrier)
            .is_some_and(|(at, _)| world.resource::<Coverage>().reaches(at.xz(), is_jammed))
    };
    ((is_an_end || is_jammed) && !has_path()).then_some(if is_jammed {
        Reason::Jammed
    } else {
        Reason::NoSignal
    })
}

fn finish(world: &mut World, (entity, group): (Entity, Entity), OnAir { id, spoilt, .. }: OnAir) {
    let Some(taken) = world.entity_mut(entity).take::<Message>() else { return };
    world.despawn(entity);
    let (from, to, message) = taken.heading();
    if let Some(reason) = spoilt {
        return world.record(Event::RadioLost { id, from, to, message, reason });
    }
    world.record(Event::RadioDelivered { id, from, to, message });
    let mut delivered = world.resource_mut::<Delivered>();
    match taken.payload {
        Payload::Up(report) => delivered.reports.push(Report { id, ..report }),
        Payload::Down(command) => delivered.commands.push((group, command)),
    }
}

fn start_messages(world: &mut World, queued: &mut QueryState<&MessageOf, Without<OnAir>>) {
    let mut groups: Vec<_> = queued.iter(world).map(|of| (world.id_of(of.0), of.0)).collect();
    groups.sort_unstable();
    groups.dedup();
    for (_, group) in groups {
        let is_busy = |world: &World, is_down: bool| {
            let mut flying = world
                .related::<Messages>(group)
                .filter(|&message| world.get::<OnAir>(message).is_some());
            flying.any(|message| {
                world
                    .get::<Message>(message)
                    .is_some_and(|m| (m.topic == Topic::Command) == is_down)
            })
        };
        if !is_busy(world, false) {
            start_report(world, group);
        }
        let command = waiting(world, group).find(|queued| queued.1 == Topic::Command);
        if let Some((command, _)) = command.filter(|_| !is_busy(world, true)) {
            start(world, command, group);
        }
    }
}

/// Sightings and other reports take turns, so neither starves the other.
fn start_report(world: &mut World, group: Entity) {
    let reports: Vec<_> =
        waiting(world, group).filter(|queued| queued.1 != Topic::Command).collect();
    let is_sighting = |topic: Topic| matches!(topic, Topic::Target(_));
    let last_was = world.get::<Station>(group).is_some_and(|station| station.last_sent_a_sighting);
    let Some(&(next, topic)) =
        reports.iter().find(|queued| is_sighting(queued.1) != last_was).or(reports.first())
    else {
        return;
    };
    if let Err(reason) = carrier(world, group) {
        return reports.into_iter().for_each(|(message, _)| drop_unsent(world, message, reason));
    }
    if let Some(mut station) = world.get_mut::<Station>(group) {
        station.last_sent_a_sighting = is_sighting(topic);
    }
    start(world, next, group);
}

fn start(world: &mut World, entity: Entity, group: Entity) {
    let Some((from, to, message)) = world.get::<Message>(entity).map(Message::heading) else {
        return;
    };
    let id = world.get::<Station>(group).map_or(0, |it| it.id_at(world.now(), to != HQ));
    let until = world.now() + world.resource::<Coverage>().rules.air_time.ticks();
    let found = carrier(world, group);
    let carrier = found.ok().and_then(|person| world.id_of(person));
    let spoilt = found.err().or_else(|| hindrance(world, group, carrier, true));
    world.entity_mut(entity).insert(OnAir { id, until, carrier, spoilt });
    world.record(Event::RadioSent { id, from, to, message });
}
