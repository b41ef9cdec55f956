//! Reserves and dispatches.

use bevy_ecs::prelude::*;
use dragnet_convoy::{OpenReceipts, Tactics, dispatch, reserve};
use dragnet_core::{GameEvent, Reason, Refusal, SimWorld, WithParams};
use dragnet_forces::{Bases, Forces, Formation, Stores};
use dragnet_hq::{Need, choose_need};
use dragnet_journey::{Plan, StartPose, check_on_map, plan_around, plan_authored, plan_by_road};
use dragnet_map::compass_heading;
use glam::{Vec2, Vec3Swizzles};

use crate::action::AuthoredPose;
use crate::command::CommandPost;
use crate::effort::Effort;
use crate::placing::resolve_ends;
use crate::position::Position;

/// What kind of convoy an action asks for.
#[derive(Clone, Copy)]
pub(super) struct Kind<'a> {
    pub faction: &'a str,
    pub formation: &'a str,
    pub tactics: Tactics,
}

pub(super) fn reserve_only(world: &mut World, source: &str) -> Result<(), Refusal> {
    let formation = world.catalog().usual_convoy()?;
    let receipt = reserve(world, source, &formation)?;
    world.resource_mut::<OpenReceipts>().keep(receipt);
    Ok(())
}

pub(super) fn dispatch_by_road(
    world: &mut World,
    source: &str,
    kind: Kind,
    from: &Position,
    to: Option<&Position>,
) -> Result<(), Refusal> {
    send(world, source, kind, |world, formation| {
        let (from, to) = resolve_ends(world, from, to)?;
        plan_by_road(world, formation, from, to)
    })
}

/// HQ picks the base from its reports and the map. Whether the convoy then gets away, it learns only by radio.
pub(super) fn resupply(
    world: &mut World,
    hq: &mut CommandPost,
    source: &str,
    kind: Kind,
    from: &Position,
) -> Result<(), Refusal> {
    let formation = world.catalog().formation(kind.faction, kind.formation)?;
    if formation.cargo_truck().is_none() {
        return Err(
            Reason::Unable.because(format!("no vehicle of {:?} has `cargo: true`", kind.formation))
        );
    }
    let from = from.resolve(world)?.xz();
    let (needs, dangers) = hq.ask_supply(world.now(), source);
    // The way is judged by the map alone.
    let has_way = |to| check_on_map(world, &formation, (from, to), &dangers);
    let Need { base, at, rounds } = choose_need(needs, has_way)?;
    hq.promise_supply(world.now(), source, &base);
    send(world, source, kind, |world, formation| {
        plan_around(world, formation, (from, Some(at)), &dangers)
    })?;
    world.record(GameEvent::SupplyChosen { source: source.to_owned(), base, need: rounds });
    Ok(())
}

pub(super) fn stock(world: &mut World, base: &str, item: &str, count: u32) -> Result<(), Refusal> {
    let stock =
        world.with::<(Bases, Commands), _>(|(bases, commands), _| bases.stock_of(base, commands));
    let stock =
        stock.ok_or_else(|| Reason::UnknownName.because(format!("there is no place {base:?}")))?;
    let added = world.with::<Stores, _>(|stores, _| stores.issue(stock, item, count));
    (added == count)
        .then_some(())
        .ok_or_else(|| Reason::Unable.because(format!("the stock had room for only {added}")))
}

pub(super) fn dispatch_authored(
    world: &mut World,
    source: &str,
    kind: Kind,
    poses: &[AuthoredPose],
    route: &[Position],
) -> Result<(), Refusal> {
    send(world, source, kind, |world, formation| {
        let poses = poses.iter().map(|AuthoredPose { at, facing, altitude }| {
            Ok(StartPose {
                at: at.resolve(world)?.xz(),
                altitude: *altitude,
                heading: compass_heading(*facing),
            })
        });
        let poses = poses.collect::<Result<Vec<StartPose>, Refusal>>()?;
        let route = route.iter().map(|point| Ok(point.resolve(world)?.xz()));
        let route = route.collect::<Result<Vec<Vec2>, Refusal>>()?;
        plan_authored(world, formation, &poses, &route)
    })
}

/// Uses the source's open receipt, or else reserves one. After a refusal the receipt is open.
fn send(
    world: &mut World,
    source: &str,
    kind: Kind,
    plan: impl FnOnce(&mut World, &Formation) -> Result<Plan, Refusal>,
) -> Result<(), Refusal> {
    let formation = world.catalog().formation(kind.faction, kind.formation)?;
    formation.check_templates(world.catalog())?;
    let open = world.resource_mut::<OpenReceipts>().take(source);
    let receipt = open.map_or_else(|| reserve(world, source, &formation), Ok)?;
    Effort::add_search(world);
    let sent = match plan(world, &formation) {
        Ok(plan) => {
            Effort::add_column(world, plan.starts.len(), plan.course.line().length());
            dispatch(world, receipt, (&formation, kind.tactics), plan)
        }
        Err(refusal) => Err((receipt, refusal)),
    };
    sent.map(|_| ()).map_err(|(receipt, refusal)| {
        world.resource_mut::<OpenReceipts>().keep(receipt);
        refusal
    })
}
