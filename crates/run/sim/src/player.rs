//! What a player is told of his own body.

use bevy_ecs::prelude::*;
use dragnet_combat::{Engaging, weapon_holder};
use dragnet_core::{SimWorld, Ticks, WithParams};
use dragnet_forces::{
    Arms, OnFoot, Posture, Roster, SeatedIn, Surrendered, driver_of, health_of, is_active,
};
use dragnet_mission::{Grappling, Takedowns};
use dragnet_movement::{Job, Working};
use dragnet_physics::{Chassis, Condition, Motion, Wheels};
use dragnet_radio::StolenRadio;
use dragnet_view::{Drive, Life, Mover, PlayerStatus, Work, WorkStatus};

pub(crate) fn status(world: &World, person: Entity) -> Option<PlayerStatus> {
    let life = *world.get::<Life>(person)?;
    let arms = Arms::against(world, weapon_holder(world, person).unwrap_or(person), false);
    let grip = world.get::<Grappling>(person).map(|it| WorkStatus {
        kind: Work::TakingDown,
        seconds_left: (it.until - world.now()).seconds() as f32,
    });
    Some(PlayerStatus {
        life,
        health: if life == Life::Dead { 0.0 } else { health_of(world, person) },
        weapon: arms.map(|arms| arms.name.to_owned()),
        loaded: arms.map_or(0, |arms| arms.loaded),
        rounds: arms.map_or(0, |arms| arms.rounds()),
        is_reloading: world.get::<Engaging>(person).is_some_and(|it| it.is_reloading),
        work: world.get::<Working>(person).map(|it| work(it, world.now())).or(grip),
        has_radio: world.get::<StolenRadio>(person).is_some(),
        has_surrendered: world.get::<Surrendered>(person).is_some(),
        are_others_in_place: world.view::<(Takedowns, Roster), _>(|(takedowns, roster)| {
            takedowns.are_others_in_place(roster, world.resource(), person)
        }),
    })
}

fn work(working: &Working, now: Ticks) -> WorkStatus {
    let kind = match working.job {
        Job::Open(_) => Work::Opening,
        Job::Shut(_) => Work::Shutting,
        Job::Force(_) => Work::Forcing,
        Job::Cut(_) => Work::Cutting,
    };
    WorkStatus { kind, seconds_left: Ticks(working.until.0.saturating_sub(now.0)).seconds() as f32 }
}

/// `None` while he is down, is a passenger, or has a vehicle that will not drive.
pub(crate) fn mover(world: &World, person: Entity) -> Option<Mover> {
    is_active(world, person).then_some(())?;
    if let Some(&OnFoot { at, heading }) = world.get(person) {
        return Some(Mover::OnFoot { at, heading, stance: Posture::wanted_by(world.get(person)) });
    }
    let &SeatedIn(vehicle) = world.get(person)?;
    let (motion, wheels) = (world.get::<Motion>(vehicle)?, world.get::<Wheels>(vehicle)?);
    let is_sound = world.get(vehicle) == Some(&Condition::Sound) && !motion.is_overturned();
    (is_sound && driver_of(world, vehicle) == Some(person)).then_some(())?;
    let &Motion { position, rotation, velocity, spin, mass } = motion;
    Some(Mover::Driving(Drive {
        vehicle: world.id_of(vehicle)?.0,
        position,
        rotation,
        velocity,
        spin,
        mass,
        steer: wheels.steer(),
        impulses: wheels.impulses(world.get::<Chassis>(vehicle)?).to_vec(),
    }))
}
