//! Puts messages on air, and delivers or loses them when their time is up.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, GameEvent, InOrder, Log, Reason, RegisterState, Sense, StableId, TickSystems,
};
use dragnet_forces::{Forces, MemberOf, aircraft_of, is_serving, locate};
use dragnet_signals::{Command, Report};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::queue::drop_unsent;
use crate::stations::{
    Broadcast, Message, MessageOf, OnAir, Payload, Radios, Station, Topic, unfitness,
};

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("jamming", Jamming(false));
    app.init_resource::<Delivered>();
    app.add_systems(Sense, (carry_messages, start_messages).chain().in_set(TickSystems::Radio));
}

#[derive(Resource, Serialize, Deserialize)]
pub struct Jamming(pub bool);

/// What arrived on this tick. It is taken before the tick ends, and so is no state.
#[derive(Resource, Default)]
pub struct Delivered {
    pub reports: Vec<Report>,
    /// Each with the group that heard it.
    pub commands: Vec<(Entity, Command)>,
}

pub(crate) fn carry_messages(
    flying: Populated<(&StableId, Entity, &Message, &MessageOf, &OnAir)>,
    (radios, jamming): (Radios, Res<Jamming>),
    (mut delivered, mut log): (ResMut<Delivered>, Log),
    mut commands: Commands,
) {
    for (_, entity, taken, &MessageOf(group), &air) in flying.iter().in_order_of(|it| it.0) {
        let is_due = air.until <= log.now();
        let spoilt =
            air.spoilt.or_else(|| hindrance((&radios, jamming.0), group, air.carrier, is_due));
        if !is_due {
            if spoilt != air.spoilt {
                commands.entity(entity).insert(OnAir { spoilt, ..air });
            }
            continue;
        }
        commands.entity(entity).despawn();
        let sender = || Some(locate(&radios.roster, radios.carrier(group).ok()?)?.0.xz());
        let source = match &taken.payload {
            Payload::Up(report) => report.news.and_then(|_| sender()).map(Some),
            Payload::Down(_) => Some(None),
        };
        if let Some(from) = source {
            commands.trigger(Broadcast { payload: taken.payload.clone(), from });
        }
        let (id, (from, to, message)) = (air.id, taken.heading());
        if let Some(reason) = spoilt {
            log.record(GameEvent::RadioLost { id, from, to, message, reason });
            continue;
        }
        log.record(GameEvent::RadioDelivered { id, from, to, message });
        match taken.payload.clone() {
            Payload::Up(report) => delivered.reports.push(Report { id, ..report }),
            Payload::Down(command) => delivered.commands.push((group, command)),
        }
    }
}

/// The carrier is checked at every tick, and the path at both ends of the air time and while jammed.
fn hindrance(
    (radios, is_jammed): (&Radios, bool),
    group: Entity,
    carrier: Option<StableId>,
    is_an_end: bool,
) -> Option<Reason> {
    let roster = &radios.roster;
    let Some(carrier) = carrier.and_then(|id| roster.find(id)) else {
        return Some(Reason::NoCarrier);
    };
    if !is_serving(roster, carrier)
        || roster.read::<MemberOf>(carrier).is_none_or(|it| it.0 != group)
    {
        return Some(unfitness(roster, carrier));
    }
    if radios.station(group).is_some_and(|it| it.taken_from.is_some()) {
        return Some(Reason::NoCarrier);
    }
    let has_path = || match aircraft_of(roster, carrier) {
        Some(aircraft) => radios.coverage.reaches_aloft(aircraft.at, is_jammed),
        None => {
            locate(roster, carrier).is_some_and(|it| radios.coverage.reaches(it.0.xz(), is_jammed))
        }
    };
    let cause = if is_jammed { Reason::Jammed } else { Reason::NoSignal };
    ((is_an_end || is_jammed) && !has_path()).then_some(cause)
}

fn start_messages(
    queued: Populated<&MessageOf, Without<OnAir>>,
    (radios, jamming, clock): (Radios, Res<Jamming>, Res<Clock>),
    mut commands: Commands,
) {
    let mut groups = radios.roster.sorted(queued.iter().map(|of| of.0));
    groups.dedup();
    for (group, is_down) in groups.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let is_on_link = |it: &(Entity, &Message)| (it.1.topic == Topic::Command) == is_down;
        if radios.messages(group, true).any(|it| is_on_link(&it)) {
            continue;
        }
        let waiting: Vec<_> = radios.messages(group, false).filter(is_on_link).collect();
        let station = radios.station(group);
        // Sightings and other reports take turns, so neither starves the other.
        let is_sighting = |it: &Message| matches!(it.topic, Topic::Target(_));
        let last_was = station.is_some_and(|it| it.last_sent_a_sighting);
        let next = waiting.iter().find(|it| is_sighting(it.1) != last_was).or(waiting.first());
        let Some(&(entity, next)) = next else { continue };
        let found = radios.carrier(group);
        if !is_down {
            if let Err(reason) = found {
                waiting.into_iter().for_each(|it| drop_unsent(it, reason, &mut commands));
                continue;
            }
            let is_sighting = is_sighting(next);
            commands
                .entity(group)
                .entry::<Station>()
                .and_modify(move |mut it| it.last_sent_a_sighting = is_sighting);
        }
        let id = station.map_or(0, |it| it.id_at(clock.now(), is_down));
        let until = clock.now() + radios.coverage.rules.air_time.ticks();
        let carrier = found.ok().and_then(|person| radios.roster.id(person));
        let spoilt = found.err().or_else(|| hindrance((&radios, jamming.0), group, carrier, true));
        commands.entity(entity).insert(OnAir { id, until, carrier, spoilt });
        let (from, to, message) = next.heading();
        commands.trigger(GameEvent::RadioSent { id, from, to, message });
    }
}
