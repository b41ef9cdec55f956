//! Turns a `status` line into HQ's signal, and back.

use dragnet_core::{Checker, Ticks};
use dragnet_signals::{
    Aid, AlertLevel, Ammunition, Arcs, CommandId, CrewAddress, CrewOrder, Duty, Evidence, Kit,
    Look, Report, Status, Sweep, Tasking,
};

use super::bounds::Bounds;
use crate::wire::{self, CrewState, Level};

const MAX_LOOKS: usize = 1024;
/// What each man is taken to carry, if the host does not say.
const USUAL_ROUNDS: u32 = 120;

const LEVELS: [(Level, AlertLevel); 4] = [
    (Level::Quiet, AlertLevel::Quiet),
    (Level::Alarm, AlertLevel::Alarm),
    (Level::Hunt, AlertLevel::Hunt),
    (Level::Manhunt, AlertLevel::Manhunt),
];
const TASKINGS: [(wire::Tasking, Tasking); 3] = [
    (wire::Tasking::Own, Tasking::Own),
    (wire::Tasking::Tasked, Tasking::Tasked),
    (wire::Tasking::Borrowed, Tasking::Borrowed),
];

/// Only what the line says. Nothing is inferred here.
pub(crate) fn status_of(checker: &mut Checker, line: &wire::Status, bounds: Bounds) -> Status {
    let when = line.when.unwrap_or(line.t);
    let time = bounds.earlier(checker, "when", when, line.t);
    let strength = Bounds::count(checker, "strength", line.strength);
    let usual = wire::Ammunition {
        small_arms: USUAL_ROUNDS.saturating_mul(strength as u32),
        ..Default::default()
    };
    let wire::Ammunition { small_arms, mounted, lacking } = line.ammunition.unwrap_or(usual);
    let wire::Kit { flares, searchlight, dog, tracking, fuel } = line.kit;
    fuel.inspect(|&it| checker.range("kit.fuel", it, 0.0..=1e6));
    let (given, mut looks) = (line.looks.as_deref().unwrap_or_default(), Vec::new());
    checker.range("looks", given.len(), 0..=MAX_LOOKS);
    checker.each("looks", given, |checker, it| looks.push(look_of(checker, it, (bounds, when))));
    looks.sort_by_key(|it| it.time);
    Status {
        time,
        at: bounds.point(checker, "at", line.at),
        strength,
        ammunition: Ammunition { small_arms, mounted, lacking },
        duty: duty_of(checker, line, bounds),
        looks,
        vehicle: line.vehicle.map(|it| bounds.point(checker, "vehicle", it)),
        kit: Kit {
            flares,
            has_searchlight: searchlight,
            has_dog: dog,
            is_tracking: tracking,
            fuel,
        },
        reserve: LEVELS.iter().find(|it| Some(it.0) == line.reserve).map(|it| it.1),
    }
}

fn look_of(checker: &mut Checker, look: &wire::Look, (bounds, when): (Bounds, f64)) -> Look {
    Look {
        time: bounds.earlier(checker, "t", look.t, when),
        at: bounds.point(checker, "at", look.at),
        arcs: look.arcs.map_or(Arcs::ALL, Arcs),
        aid: match look.aid {
            None => Aid::None,
            Some(wire::Aid::Beam(it)) => Aid::Beam(Bounds::metres(checker, "aid", it)),
            Some(wire::Aid::Overhead(it)) => Aid::Overhead(Bounds::metres(checker, "aid", it)),
            Some(wire::Aid::Scent(it)) => Aid::Scent(Bounds::metres(checker, "aid", it)),
        },
    }
}

fn duty_of(checker: &mut Checker, line: &wire::Status, bounds: Bounds) -> Duty {
    let Some(crew) = &line.crew else {
        return Duty::Unit {
            takes_tasks: !line.stays,
            is_motorised: line.motorised,
            has_standing_order: line.standing_order,
            tasking: TASKINGS
                .iter()
                .find(|it| Some(it.0) == line.tasking)
                .map_or(Tasking::Own, |it| it.1),
            command: CommandId(line.ack.unwrap_or(0)),
            swept: line.swept.as_ref().map(|it| Sweep {
                command: CommandId(it.order),
                at: bounds.point(checker, "swept.at", it.at),
                time: bounds.earlier(checker, "swept.t", it.t, line.t),
                was_reached: !it.no_way,
            }),
        };
    };
    let source = Bounds::name(checker, "crew.convoy", &crew.convoy);
    Duty::Crew {
        address: CrewAddress { source, index: Bounds::count(checker, "crew.index", crew.index) },
        is_original: !crew.replaced,
        dismounts: crew.dismounts,
        order: match crew.state {
            CrewState::Seating => CrewOrder::Seating,
            CrewState::Moving => CrewOrder::Moving,
            CrewState::Finished => CrewOrder::Finished,
            CrewState::Held(on) => CrewOrder::Held(Evidence {
                time: bounds.earlier(checker, "crew.state.held.t", on.t, line.t),
                sighting: on.sighting,
            }),
        },
    }
}

pub(super) fn line_of(status: &Status, report: &Report, now: Ticks) -> wire::Status {
    let Ammunition { small_arms, mounted, lacking } = status.ammunition;
    let Kit { flares, has_searchlight, has_dog, is_tracking, fuel } = status.kit;
    let line = wire::Status {
        t: now.seconds(),
        from: report.from.clone(),
        at: status.at.into(),
        strength: status.strength,
        when: Some(status.time.seconds()),
        id: Some(report.id),
        looks: Some(status.looks.iter().map(look_line).collect()),
        vehicle: status.vehicle.map(Into::into),
        ammunition: Some(wire::Ammunition { small_arms, mounted, lacking }),
        kit: wire::Kit {
            flares,
            searchlight: has_searchlight,
            dog: has_dog,
            tracking: is_tracking,
            fuel,
        },
        reserve: LEVELS.iter().find(|it| Some(it.1) == status.reserve).map(|it| it.0),
        ..Default::default()
    };
    match status.duty {
        Duty::Unit { takes_tasks, is_motorised, has_standing_order, tasking, command, swept } => {
            wire::Status {
                ack: Some(command.0),
                tasking: TASKINGS.iter().find(|it| it.1 == tasking).map(|it| it.0),
                swept: swept.map(|it| wire::Sweep {
                    t: it.time.seconds(),
                    at: it.at.into(),
                    order: it.command.0,
                    no_way: !it.was_reached,
                }),
                stays: !takes_tasks,
                standing_order: has_standing_order,
                motorised: is_motorised,
                ..line
            }
        }
        Duty::Crew { ref address, is_original, dismounts, order } => {
            let state = match order {
                CrewOrder::Seating => CrewState::Seating,
                CrewOrder::Moving => CrewState::Moving,
                CrewOrder::Finished => CrewState::Finished,
                CrewOrder::Held(Evidence { time, sighting }) => {
                    CrewState::Held(wire::Evidence { t: time.seconds(), sighting })
                }
            };
            let (convoy, index) = (address.source.clone(), address.index);
            let crew = wire::Crew { convoy, index, state, replaced: !is_original, dismounts };
            wire::Status { crew: Some(crew), ..line }
        }
    }
}

fn look_line(look: &Look) -> wire::Look {
    wire::Look {
        t: look.time.seconds(),
        at: look.at.into(),
        arcs: (look.arcs != Arcs::ALL).then_some(look.arcs.0),
        aid: match look.aid {
            Aid::None => None,
            Aid::Beam(metres) => Some(wire::Aid::Beam(metres)),
            Aid::Overhead(metres) => Some(wire::Aid::Overhead(metres)),
            Aid::Scent(metres) => Some(wire::Aid::Scent(metres)),
        },
    }
}
