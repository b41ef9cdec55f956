//! Orders each convoy vehicle to hold and to resume.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{InOrder, RegisterState, SimWorld, StableId, Tick, Ticks};
use dragnet_signals::{
    Command, CommandId, CrewAddress, CrewOrder, Directive, Duty, Evidence, Observation, Status,
};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::outbox::issue;
use crate::tasking::HqSystems;
use crate::units::{Attended, Unit};
use crate::{Briefing, HoldRules, Why};

/// More than a full budget of groups can send in the time that a sighting is a contact.
const MAX_SIGHTINGS: usize = 4096;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("sightings", Sightings::default())
        .register_state::<LastHalt>("last_halt");

    app.add_systems(Tick, plan_halts.in_set(HqSystems::Halt));
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sighting {
    evidence: Evidence,
    at: Vec2,
    report: u64,
}

/// Recent sightings, oldest first. They are kept apart from beliefs, which merge them.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Sightings(VecDeque<Sighting>);

/// The last hold or resume given to a crew.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LastHalt {
    id: CommandId,
    issued: Ticks,
    is_hold: bool,
    /// The report behind the last hold.
    pub report: Option<u64>,
}

pub(crate) fn note_sighting(
    world: &mut World,
    (sighting, report): (u64, u64),
    Observation { at, time }: Observation,
) {
    let (evidence, sightings) =
        (Evidence { time, sighting }, &mut world.resource_mut::<Sightings>().into_inner().0);
    sightings.insert(
        sightings.partition_point(|known| known.evidence < evidence),
        Sighting { evidence, at, report },
    );
    if sightings.len() > MAX_SIGHTINGS {
        sightings.pop_front();
    }
    let range = world.resource::<Briefing>().hold.contact_range;
    let near = world.each_that::<Unit>(|unit| unit.0.at.distance(at) <= range);
    for unit in near.map(|found| found.0).collect::<Vec<_>>() {
        world.entity_mut(unit).insert(Attended);
    }
}

/// How things stand for one vehicle that may be given orders.
struct Standing<'a> {
    crew: &'a CrewAddress,
    dismounts: bool,
    held_on: Option<Evidence>,
    /// Its newest.
    contact: Option<Sighting>,
    /// Whether the sighting that it is held on is old enough to let it go.
    has_waited: bool,
}

/// `None` unless the status is fresh, and from an original crew that lives and is under way.
fn assess<'a>(
    status: &'a Status,
    sightings: &Sightings,
    now: Ticks,
    rules: &HoldRules,
) -> Option<Standing<'a>> {
    let Duty::Crew { address, is_original: true, dismounts, order } = &status.duty else {
        return None;
    };
    let held_on = match *order {
        CrewOrder::Moving => None,
        CrewOrder::Held(evidence) => Some(evidence),
        CrewOrder::Seating | CrewOrder::Finished => return None,
    };
    let is_recent = |time: Ticks| now - time < rules.contact_time.ticks();
    let mut recent =
        sightings.0.iter().rev().take_while(|sighting| is_recent(sighting.evidence.time));
    (status.strength > 0 && now - status.time <= rules.fresh_time.ticks()).then(|| Standing {
        crew: address,
        dismounts: *dismounts,
        held_on,
        contact: recent
            .find(|sighting| sighting.at.distance(status.at) <= rules.contact_range)
            .copied(),
        has_waited: held_on.is_some_and(|evidence| !is_recent(evidence.time)),
    })
}

fn standing_of(world: &World, unit: Entity) -> Option<Standing<'_>> {
    assess(
        &world.get::<Unit>(unit)?.0,
        world.resource(),
        world.now(),
        &world.resource::<Briefing>().hold,
    )
}

fn plan_halts(world: &mut World, units: &mut QueryState<(&StableId, Entity), With<Attended>>) {
    let (now, rules) = (world.now(), world.resource::<Briefing>().hold);
    let sightings = &mut world.resource_mut::<Sightings>().into_inner().0;
    sightings.drain(
        ..sightings
            .partition_point(|sighting| now - sighting.evidence.time >= rules.contact_time.ticks()),
    );
    for unit in units.iter(world).in_order_of(|it| it.0).map(|found| found.1).collect::<Vec<_>>() {
        let standing =
            standing_of(world, unit).filter(|it| it.contact.is_some() || it.held_on.is_some());
        let Some(standing) = standing else {
            world.entity_mut(unit).remove::<Attended>();
            continue;
        };
        let last = world.get::<LastHalt>(unit).copied();
        let (crew, has_contact) = (|| standing.crew.clone(), standing.contact.is_some());
        let wanted = match (standing.contact, standing.held_on) {
            // A resume may be on air, and a hold for this contact must overtake it.
            (Some(contact), held_on)
                if held_on < Some(contact.evidence) || last.is_some_and(|last| !last.is_hold) =>
            {
                let near = standing.dismounts.then_some(contact.at);
                Some((
                    Directive::Hold { crew: crew(), on: contact.evidence, near },
                    Some(contact.report),
                ))
            }
            (None, Some(on)) if standing.has_waited => {
                Some((Directive::Resume { crew: crew(), on }, last.and_then(|last| last.report)))
            }
            _ => None,
        };
        // The same order is repeated, at intervals, until a status shows its effect.
        let is_due = last.is_none_or(|last| {
            last.is_hold != has_contact
                || world.resource::<Briefing>().is_overdue(now - last.issued)
        });
        if let Some((directive, report)) = wanted.filter(|_| is_due) {
            let why = if has_contact { Why::Contact } else { Why::ContactOver };
            let id = issue(world, unit, directive, (why, report));
            world.entity_mut(unit).insert(LastHalt {
                id,
                issued: now,
                is_hold: has_contact,
                report,
            });
        }
    }
}

/// Whether HQ would still give a hold or a resume, as things now stand.
pub(crate) fn still_stands(world: &World, command: &Command) -> bool {
    let unit = world.labelled(&command.to);
    let (standing, last) = (
        unit.and_then(|unit| standing_of(world, unit)),
        unit.and_then(|unit| world.get::<LastHalt>(unit)),
    );
    match command.directive {
        // Any contact will do, or a stream of sightings would cancel every hold on air.
        Directive::Hold { .. } => standing.is_some_and(|standing| standing.contact.is_some()),
        // A contact always brings a later hold, so being the latest also means that none has come in.
        Directive::Resume { .. } => {
            standing.is_some_and(|standing| standing.has_waited && standing.contact.is_none())
                && last.is_some_and(|last| last.id == command.id)
        }
        Directive::Order(_) | Directive::Return | Directive::Split { .. } => true,
    }
}
