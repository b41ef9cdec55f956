//! Carries actions out.

mod convoys;
mod escapees;
mod fates;
mod gates;
mod health;
mod notes;
mod obstacles;
mod removal;
mod spawns;
mod stealth;
mod units;

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, RandomStreams, Reason, Refusal, SimWorld};
use dragnet_forces::{Capture, Destroy, Immobilise, Kill};
use dragnet_movement::Job;
use rand::seq::IndexedRandom;

use self::convoys::Kind;
use crate::action::Action;
use crate::command::CommandPost;
use crate::setup::Setup;
use crate::vet::Vetting;

/// A refusal goes into the journal as well.
pub(crate) fn apply(
    world: &mut World,
    hq: &mut CommandPost,
    action: &Action,
) -> Result<(), Refusal> {
    vet(world, action).inspect_err(|refusal| record(world, action, refusal))?;
    let outcomes = choose(world, action)
        .into_iter()
        .map(|part| perform(world, hq, part).inspect_err(|refusal| record(world, part, refusal)));
    // All are tried, and the first refusal is the answer.
    outcomes.collect::<Vec<_>>().into_iter().collect()
}

/// Its parts, with one drawn from each `OneOf`.
pub(crate) fn choose<'a>(world: &mut World, action: &'a Action) -> Vec<&'a Action> {
    let parts = match action {
        Action::Do(actions) => &actions[..],
        Action::OneOf(actions) => {
            let picked = actions.choose(world.resource_mut::<RandomStreams>().stream("one_of"));
            picked.map_or(&[][..], std::slice::from_ref)
        }
        _ => return vec![action],
    };
    parts.iter().flat_map(|part| choose(world, part)).collect()
}

/// A plugin can read the field, so it may put no question to HQ. A refusal is in the journal.
pub(crate) fn apply_for_plugin(world: &mut World, hq: &mut CommandPost, action: &Action) {
    match action.parts().into_iter().find(|part| matches!(part, Action::Resupply { .. })) {
        Some(part) => record(
            world,
            part,
            &Reason::Unable.because("a plugin reaches HQ only by radio; use Dispatch"),
        ),
        None => _ = apply(world, hq, action),
    }
}

fn record(world: &mut World, action: &Action, refusal: &Refusal) {
    let (who, reason, detail) =
        (action.subject().map(str::to_owned), refusal.reason, refusal.detail.clone());
    world.record(match action.source() {
        Some(source) => GameEvent::ConvoyRefused { source: source.to_owned(), reason, detail },
        None => GameEvent::ActionRefused { action: action.word().into(), who, reason, detail },
    });
}

fn vet(world: &World, action: &Action) -> Result<(), Refusal> {
    let vetting = Vetting { setup: world.resource::<Setup>(), names: None };
    let fault = vetting.first_fault(action);
    fault.map_or(Ok(()), |(field, why)| Err(Reason::Invalid.because(format!("{field}: {why}"))))
}

fn perform(world: &mut World, hq: &mut CommandPost, action: &Action) -> Result<(), Refusal> {
    match action {
        Action::Reserve(source) => convoys::reserve_only(world, source),
        Action::Dispatch { .. } | Action::DispatchAuthored { .. } | Action::Resupply { .. } => {
            dispatch(world, hq, action)
        }
        Action::SpawnUnit { name, at, formation, facing, stay, faction } => {
            units::spawn(world, name, (at, *facing), (faction, formation), *stay)
        }
        Action::Order { who, order } => units::order(world, who, order),
        Action::Stock { base, item, count } => convoys::stock(world, base, item, *count),
        Action::Attack { who, target } => escapees::attack(world, who, target),
        Action::Scavenge(who) => escapees::scavenge(world, who),
        Action::Stop(source) => dragnet_convoy::stop(world, source),

        Action::SpawnBackground { name, at, size, faction } => {
            spawns::background(world, name, at, (*size, faction))
        }
        Action::SpawnPatrol { name, at, facing, size, stay, faction, dog, flares } => {
            spawns::patrol(world, name, (at, *facing), (*size, faction), *stay)
                .map(|it| units::fit_patrol_out(world, (it, name), *dog, *flares))
        }
        Action::SpawnHelicopter { name, at, stay, faction } => {
            units::helicopter(world, (name, faction), at, *stay)
        }
        Action::SpawnVehicle { name, at, facing, kind } => {
            spawns::vehicle(world, name, (at, *facing), kind.as_deref()).map(|_| ())
        }
        Action::SpawnEscapee { name, at, facing, weapon, bot, safe } => {
            spawns::escapee(world, name, (at, *facing, *safe), weapon, *bot)
        }
        Action::PlaceWreck { at, facing, kind } => {
            spawns::wreck(world, at, *facing, kind.as_deref())
        }

        Action::Teleport { who, to } => escapees::teleport(world, who, to),
        Action::Walk { who, to } => escapees::walk(world, who, to),
        Action::Drive { who, to } => escapees::drive(world, who, to),
        Action::Board { who, vehicle } => escapees::board(world, who, vehicle),
        Action::Steer { who, control, delay } => escapees::steer(world, who, control, *delay),
        Action::Pose { who, at, facing } => escapees::pose(world, who, (*at).into(), *facing),
        Action::Stance { who, stance } => stealth::stance(world, who, *stance),
        Action::Noise { at, metres } => stealth::noise(world, at, *metres),
        Action::Throw { who, to } => stealth::throw(world, who, to.as_ref()),
        Action::Enter(who) => escapees::enter(world, who),
        Action::Leave(who) => escapees::leave(world, who),
        Action::Loot { who, vehicle, rifles, magazines } => {
            escapees::loot(world, who, vehicle, [*rifles, *magazines])
        }

        Action::Jam(is_on) => notes::jam(world, *is_on),
        Action::Destroy(who) => fates::damage(world, who, Destroy),
        Action::Immobilise(who) => fates::damage(world, who, Immobilise),
        Action::Kill(who) => fates::harm(world, who, Kill),
        Action::Capture(who) => fates::harm(world, who, Capture),
        Action::Protect(who) => fates::protect(world, who),
        Action::TakeOver(who) => fates::take_over(world, who),
        Action::Regroup { who, group } => fates::move_to_group(world, who, group),
        Action::Damage { who, amount, by } => health::damage(world, who, *amount, by.as_deref()),
        Action::Heal { who, amount } => health::restore(world, who, *amount),
        Action::Respawn { who, at, safe } => removal::respawn(world, who, at, *safe),
        Action::Remove(name) => removal::remove(world, name),
        Action::PlaceObstacle { name, at, size, facing } => {
            obstacles::place(world, name, (at, *facing), (*size).into())
        }

        Action::Gate { name, state } => gates::set(world, name, *state),
        Action::Open(who) => gates::work(world, who, Job::on_gate),
        Action::Cut(who) => gates::work(world, who, Job::by_force),
        Action::TakeDown { who, target } => stealth::take_down(world, who, target.as_deref()),
        Action::Surrender(who) => escapees::surrender(world, who),
        Action::Tell { who, bots } => escapees::tell(world, who, *bots),
        Action::Report { from, seen, spread } => notes::report(world, (from, seen), *spread),
        Action::HoldInReserve { who, level } => units::reserve(world, who, *level),
        Action::Do(_) | Action::OneOf(_) => apply(world, hq, action),
        Action::Add { counter, by } => notes::add(world, counter, *by),
        Action::Say { text, to } => notes::say(world, text, to.as_deref()),
        Action::End { outcome } => notes::end(world, outcome),
    }
}

fn dispatch(world: &mut World, hq: &mut CommandPost, action: &Action) -> Result<(), Refusal> {
    match action {
        Action::Dispatch { source, from, to, tactics, faction, formation } => {
            let kind = Kind { faction, formation, tactics: *tactics };
            convoys::dispatch_by_road(world, source, kind, from, to.as_ref())
        }
        Action::DispatchAuthored { source, poses, route, tactics, faction, formation } => {
            let kind = Kind { faction, formation, tactics: *tactics };
            convoys::dispatch_authored(world, source, kind, poses, route)
        }
        Action::Resupply { source, from, tactics, faction, formation } => {
            let kind = Kind { faction, formation, tactics: *tactics };
            convoys::resupply(world, hq, source, kind, from)
        }
        _ => perform(world, hq, action),
    }
}
