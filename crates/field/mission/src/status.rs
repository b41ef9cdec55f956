//! A copy of what the escapees know of their mission.

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, Ticks};
use dragnet_forces::{Arms, Side, health_of, locate};
use dragnet_view::{Life, MissionStatus, ObjectiveState, ObjectiveStatus, Teammate};
use glam::Vec3Swizzles;

use crate::help::Helped;
use crate::mission::{Mission, Objective};
use crate::notes::MessagesSaid;
use crate::progress::{Load, Objectives, Progress, State};
use crate::round::{Respawns, Round};

pub fn mission_status(world: &World) -> MissionStatus {
    let (mission, objectives, round): (&Mission, &Objectives, &Round) =
        (world.resource(), world.resource(), world.resource());
    let placed = objectives.of(mission).filter(|it| !it.0.sites.is_empty());
    let escapees = world.each_that::<Side>(|&side| side == Side::Escapees).map(|it| it.0);
    let is_known = |&person: &Entity| {
        let captivity = objectives.captivity(mission, world.label_of(person));
        captivity.is_none_or(|it| it.1.state != State::Locked)
    };
    MissionStatus {
        objectives: placed.map(|it| objective_status(world, it)).collect(),
        messages: world.resource::<MessagesSaid>().0.iter().cloned().collect(),
        team: escapees.filter(is_known).filter_map(|it| teammate(world, it)).collect(),
        time_left: round
            .ends
            .filter(|_| round.outcome().is_none())
            .map(|it| seconds_until(world, it)),
        outcome: round.outcome().map(str::to_owned),
    }
}

fn seconds_until(world: &World, time: Ticks) -> f64 {
    (time - world.now()).seconds()
}

fn share_passed(world: &World, since: Ticks, span: Ticks) -> f32 {
    ((world.now() - since).0 as f32 / span.0.max(1) as f32).min(1.0)
}

fn objective_status(
    world: &World,
    (objective, progress): (&Objective, &Progress),
) -> ObjectiveStatus {
    let places = match progress.opens {
        None => objective.sites.iter().map(|site| site.at).collect(),
        Some(_) => progress.places(objective),
    };
    let carrier = match (progress.load, progress.state) {
        (Load::Carried(id), State::Open) => world.entity_of(id),
        _ => None,
    };
    let opens = progress.opens.filter(|_| progress.state == State::Opening);
    let longest_there = progress.waiting.values().min();
    ObjectiveStatus {
        name: objective.name.clone(),
        text: objective.text.clone(),
        state: match progress.state {
            State::Locked => ObjectiveState::Locked,
            State::Opening => ObjectiveState::Opening,
            State::Open => ObjectiveState::Open,
            State::Done(_) => ObjectiveState::Done,
            State::Failed(_) => ObjectiveState::Failed,
        },
        places: places.into_iter().map(Into::into).collect(),
        radius: objective.radius,
        opens_in: opens.map(|it| seconds_until(world, it)),
        progress: longest_there.map(|&since| share_passed(world, since, objective.stay.ticks())),
        carrier: carrier.map(|it| world.label_of(it).to_owned()),
    }
}

fn teammate(world: &World, person: Entity) -> Option<Teammate> {
    let (life, helped) = (*world.get::<Life>(person)?, world.get::<Helped>(person));
    Some(Teammate {
        name: world.label_of(person).to_owned(),
        life,
        at: locate(world, person)?.0.xz().into(),
        health: if life == Life::Dead { 0.0 } else { health_of(world, person) },
        rounds: Arms::against(world, person, false).map(|arms| arms.rounds()),
        helped: helped.map(|it| share_passed(world, it.since, it.until - it.since)),
        respawns_in: world
            .get::<Respawns>(person)
            .and_then(|it| Some(seconds_until(world, it.due?))),
    })
}
