//! Checks an action's own words and figures, before anything is done about it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use dragnet_combat::MAX_VIEW_DELAY;
use dragnet_core::{Checker, listed};
use dragnet_forces::SUPPLY;
use dragnet_hunters::LightRules;
use dragnet_map::MAX_SIDE_M;

use crate::action::{Action, AuthoredPose, UnitOrder};
use crate::armament::Armament;
use crate::names::{ANY_ESCAPEE, MAX_GROUP_SIZE, Names, is_among};
use crate::position::Position;
use crate::setup::Setup;

/// Longer routes are bad input. Shorter ones are still held to the rules' limit, by a refusal.
const MAX_ROUTE_POINTS: usize = 2048;

const MAX_LOOP_POINTS: usize = 64;
const MAX_ACTIONS: usize = 256;
const MAX_NOISE_M: f32 = 10_000.0;
/// A driver notices an obstacle by its middle, so it may not be much longer than he looks ahead.
const OBSTACLE_SIDES_M: RangeInclusive<f32> = 0.05..=100.0;
const MAX_STOCK: u32 = 100_000;

/// What actions are checked against.
#[derive(Clone, Copy)]
pub struct Vetting<'a> {
    pub setup: &'a Setup,
    /// The names that can ever exist, where a script settles that.
    pub names: Option<&'a Names>,
}

impl Vetting<'_> {
    pub fn action(&self, checker: &mut Checker, action: &Action) {
        if let Some(formation) = action.formation().filter(|&name| name != SUPPLY) {
            checker.one_of(
                "formation",
                ("formation", formation),
                self.setup.catalog.formation_names(),
            );
        }
        self.force_action(checker, action);
        self.spawn_action(checker, action);
        self.script_action(checker, action);
        self.host_action(checker, action);
        self.break_action(checker, action);
        self.other_action(checker, action);
    }

    /// The first thing that is wrong with an action: its field, and why.
    pub fn first_fault(&self, action: &Action) -> Option<(String, String)> {
        let first = Checker::run(|checker| self.action(checker, action)).into_iter().next()?;
        Some((first.path.join("."), first.message))
    }

    fn force_action(&self, checker: &mut Checker, action: &Action) {
        match action {
            Action::Reserve(source) => checker.name(0, source),
            Action::Dispatch { source, from, to, .. } => {
                checker.name("source", source);
                self.position(checker, "from", from);
                match to {
                    Some(Position::RandomRoadBeyond(metres)) => {
                        checker.range("to", *metres, 0.0..=2.0 * MAX_SIDE_M)
                    }
                    _ => to.iter().for_each(|to| self.position(checker, "to", to)),
                }
            }
            Action::DispatchAuthored { source, poses, route, faction, formation, .. } => {
                checker.name("source", source);
                if let Ok(formation) = self.setup.catalog.formation(faction, formation) {
                    let (wanted, given) = (formation.slots.len(), poses.len());
                    checker.require("poses", given == wanted, || {
                        format!("this convoy has {wanted} poses, not {given}")
                    });
                }
                self.authored(checker, poses, route);
            }
            Action::Resupply { source, from, .. } => {
                checker.name("source", source);
                self.position(checker, "from", from);
            }
            Action::Stock { base, item, count } => self.stock(checker, base, item, *count),
            Action::Stop(source) => self.source(checker, "0", source),
            Action::SpawnUnit { name, at, facing, .. } => {
                self.spawn(checker, name, at, facing.unwrap_or_default())
            }
            Action::Order { who, order } => self.order(checker, who, order),
            _ => {}
        }
    }

    fn spawn_action(&self, checker: &mut Checker, action: &Action) {
        match action {
            Action::SpawnBackground { name, at, size, .. } => {
                self.spawn(checker, name, at, 0.0);
                checker.range("size", *size, 0..=MAX_GROUP_SIZE);
            }
            Action::SpawnEscapee { name, at, facing, weapon, .. } => {
                self.spawn(checker, name, at, *facing);
                self.weapon(checker, weapon);
            }
            Action::SpawnHelicopter { name, at, .. } => self.spawn(checker, name, at, 0.0),
            Action::SpawnPatrol { name, at, facing, size, flares, .. } => {
                checker.range("flares", flares.unwrap_or_default(), 0..=LightRules::MOST_FLARES);
                self.spawn(checker, name, at, *facing);
                checker.range("size", *size, 1..=MAX_GROUP_SIZE);
            }
            Action::SpawnVehicle { name, at, facing, kind } => {
                self.spawn(checker, name, at, facing.unwrap_or_default());
                self.kind(checker, kind.as_deref());
            }
            Action::PlaceWreck { at, facing, kind } => {
                self.position(checker, "at", at);
                check_facing(checker, facing.unwrap_or_default());
                self.kind(checker, kind.as_deref());
            }
            _ => {}
        }
    }

    fn script_action(&self, checker: &mut Checker, action: &Action) {
        match action {
            Action::Do(actions) | Action::OneOf(actions) => match action.parts().len() {
                1..=MAX_ACTIONS => {
                    checker.each("0", actions, |checker, it| self.action(checker, it))
                }
                count => checker.fail(format!(
                    "a {} has 1 to {MAX_ACTIONS} actions, not {count}",
                    action.word()
                )),
            },
            Action::Add { counter, .. } => checker.name("counter", counter),
            Action::Say { text, to } => {
                checker.text("text", text);
                to.iter().filter(|&to| to != ANY_ESCAPEE).for_each(|to| checker.name("to", to));
            }
            Action::End { outcome } => checker.name("outcome", outcome),
            _ => {}
        }
    }

    fn host_action(&self, checker: &mut Checker, action: &Action) {
        match action {
            Action::Damage { who, amount, .. } | Action::Heal { who, amount } => {
                self.subject(checker, "who", who);
                checker.range("amount", *amount, 0.0..=1.0);
                if let Action::Damage { by: Some(by), .. } = action {
                    self.subject(checker, "by", by);
                }
            }
            Action::Respawn { who, at, .. } => {
                self.subject(checker, "who", who);
                self.position(checker, "at", at);
            }
            Action::PlaceObstacle { name, at, size, facing } => {
                self.spawn(checker, name, at, *facing);
                for side in <[f32; 3]>::from(*size) {
                    checker.range("size", side, OBSTACLE_SIDES_M);
                }
            }
            Action::Pose { who, at, facing } => {
                self.subject(checker, "who", who);
                self.position(checker, "at", &Position::Xz(at.0, at.2));
                checker.range("at", at.1, -10_000.0..=10_000.0);
                check_facing(checker, *facing);
            }
            Action::Steer { who, control, delay } => {
                self.subject(checker, "who", who);
                checker.within("control", |checker| control.check(checker));
                checker.range("delay", *delay, 0.0..=MAX_VIEW_DELAY.0 as f32);
            }
            _ => {}
        }
    }

    fn break_action(&self, checker: &mut Checker, action: &Action) {
        match action {
            Action::TakeDown { who, target } => {
                self.subject(checker, "who", who);
                target.iter().for_each(|target| self.subject(checker, "target", target));
            }
            Action::Surrender(who) => self.subject(checker, "0", who),
            Action::Tell { who, .. } => self.subject(checker, "who", who),
            Action::Report { from, seen, spread } => {
                self.position(checker, "from", from);
                self.position(checker, "seen", seen);
                checker.range("spread", *spread, 0.0..=MAX_NOISE_M);
            }
            Action::HoldInReserve { who, .. } => {
                self.known(checker, "who", ("unit", who), |names| &names.units)
            }
            _ => {}
        }
    }

    fn other_action(&self, checker: &mut Checker, action: &Action) {
        match action {
            Action::Reserve(_)
            | Action::Dispatch { .. }
            | Action::DispatchAuthored { .. }
            | Action::Resupply { .. }
            | Action::Stock { .. }
            | Action::SpawnUnit { .. }
            | Action::Order { .. }
            | Action::SpawnBackground { .. }
            | Action::SpawnEscapee { .. }
            | Action::SpawnPatrol { .. }
            | Action::SpawnHelicopter { .. }
            | Action::SpawnVehicle { .. }
            | Action::PlaceWreck { .. }
            | Action::Do(_)
            | Action::OneOf(_)
            | Action::TakeDown { .. }
            | Action::Surrender(_)
            | Action::Tell { .. }
            | Action::Report { .. }
            | Action::HoldInReserve { .. }
            | Action::Add { .. }
            | Action::Say { .. }
            | Action::End { .. }
            | Action::Damage { .. }
            | Action::Heal { .. }
            | Action::Respawn { .. }
            | Action::PlaceObstacle { .. }
            | Action::Pose { .. }
            | Action::Steer { .. }
            | Action::Stop(_) => {}
            Action::Attack { who, target } => {
                self.subject(checker, "who", who);
                self.subject(checker, "target", target);
            }
            Action::Jam(_) => {}
            Action::Gate { name, .. } => checker.one_of(
                "name",
                ("gate", name),
                self.setup.map.scenery().gates.iter().map(|it| &it.name),
            ),
            Action::Stance { who, .. } => self.subject(checker, "who", who),
            Action::Noise { at, metres } => {
                self.position(checker, "at", at);
                checker.range("metres", *metres, 0.0..=MAX_NOISE_M);
            }
            Action::Throw { who, to } => {
                self.subject(checker, "who", who);
                to.iter().for_each(|to| self.position(checker, "to", to));
            }
            Action::Teleport { who, to } | Action::Walk { who, to } | Action::Drive { who, to } => {
                self.subject(checker, "who", who);
                self.position(checker, "to", to);
            }
            Action::Board { who, vehicle } | Action::Loot { who, vehicle, .. } => {
                self.subject(checker, "who", who);
                self.subject(checker, "vehicle", vehicle);
            }
            Action::Enter(who)
            | Action::Leave(who)
            | Action::Open(who)
            | Action::Cut(who)
            | Action::Scavenge(who)
            | Action::Destroy(who)
            | Action::Immobilise(who)
            | Action::Kill(who)
            | Action::Capture(who)
            | Action::Protect(who)
            | Action::Remove(who)
            | Action::TakeOver(who) => self.subject(checker, "0", who),
            Action::Regroup { who, group } => {
                self.subject(checker, "who", who);
                match group.contains('/') {
                    true => self.subject(checker, "group", group),
                    false => checker.name("group", group),
                }
            }
        }
    }

    pub fn position(&self, checker: &mut Checker, field: &str, position: &Position) {
        checker.within(field, |checker| self.point(checker, position));
    }

    pub fn subject(&self, checker: &mut Checker, field: &str, name: &str) {
        let Some(Names { subjects, units, .. }) = self.names else { return };
        checker.require(field, is_among(subjects, name) || is_among(units, name), || {
            if name == ANY_ESCAPEE {
                return format!(
                    "{ANY_ESCAPEE:?} is for triggers and expectations; name one escapee here"
                );
            }
            // A crew's own people are the likeliest to have been meant, and too many to list for all.
            let group = name
                .rsplit_once('/')
                .map(|parts| parts.0)
                .filter(|group| subjects.contains(*group));
            let is_likely = |known: &&String| match (group, known.rsplit_once('/')) {
                (Some(group), parts) => parts.is_some_and(|parts| parts.0 == group),
                (None, parts) => parts.is_none_or(|parts| !subjects.contains(parts.0)),
            };
            format!("unknown name {name:?}; allowed: {}", listed(subjects.iter().filter(is_likely)))
        });
    }

    pub fn source(&self, checker: &mut Checker, field: &str, source: &str) {
        self.known(checker, field, ("source", source), |names| &names.sources);
    }

    /// Checks a name against one kind of those that the script makes.
    pub fn known(
        &self,
        checker: &mut Checker,
        field: &str,
        (what, name): (&str, &str),
        kind: fn(&Names) -> &BTreeSet<String>,
    ) {
        if let Some(known) = self.names.map(kind).filter(|known| !is_among(known, name)) {
            checker.one_of(field, (what, name), known);
        }
    }

    fn point(&self, checker: &mut Checker, position: &Position) {
        match position {
            Position::Near { who, ahead, right } => {
                self.subject(checker, "who", who);
                checker.range("ahead", *ahead, -MAX_SIDE_M..=MAX_SIDE_M);
                checker.range("right", *right, -MAX_SIDE_M..=MAX_SIDE_M);
            }
            Position::RandomOnRoute(who) => self.subject(checker, "0", who),
            Position::RandomRoadBeyond(_) => {
                checker.fail("RandomRoadBeyond is only for the `to` of a Dispatch")
            }
            _ => {}
        }
        if let Err(fault) = position.fixed(self.setup) {
            checker.fail(fault);
        }
    }

    fn order(&self, checker: &mut Checker, who: &str, order: &UnitOrder) {
        self.known(checker, "who", ("unit", who), |names| &names.units);
        if let UnitOrder::Custom(name, _) = order {
            checker.name("order", name);
        }
        let positions = order.positions();
        if matches!(order, UnitOrder::Patrol(_))
            && !(2..=MAX_LOOP_POINTS).contains(&positions.len())
        {
            let count = positions.len();
            return checker.require("order", false, || {
                format!("a loop has 2 to {MAX_LOOP_POINTS} points, not {count}")
            });
        }
        positions.into_iter().for_each(|at| self.position(checker, "order", at));
    }

    fn stock(&self, checker: &mut Checker, base: &str, item: &str, count: u32) {
        checker.one_of("base", ("place", base), self.setup.places.keys());
        checker.one_of("item", ("item", item), self.setup.catalog.items.keys());
        checker.range("count", count, 0..=MAX_STOCK);
    }

    fn weapon(&self, checker: &mut Checker, armament: &Armament) {
        let catalog = &self.setup.catalog;
        if let Some(name) = armament.weapon(catalog) {
            checker.one_of("weapon", ("weapon", name), catalog.small_arms());
        }
    }

    fn kind(&self, checker: &mut Checker, kind: Option<&str>) {
        kind.iter().for_each(|kind| {
            checker.one_of("kind", ("vehicle", kind), self.setup.catalog.vehicles.keys())
        });
    }

    fn spawn(&self, checker: &mut Checker, name: &str, at: &Position, facing: f32) {
        checker.name("name", name);
        self.position(checker, "at", at);
        check_facing(checker, facing);
    }

    fn authored(&self, checker: &mut Checker, poses: &[AuthoredPose], route: &[Position]) {
        checker.each("poses", poses, |checker, pose| {
            self.position(checker, "at", &pose.at);
            check_facing(checker, pose.facing);
            checker.range("altitude", pose.altitude.unwrap_or_default(), -10_000.0..=10_000.0);
        });
        let count = route.len();
        checker.require("route", (1..=MAX_ROUTE_POINTS).contains(&count), || {
            format!(
                "the route has {count} points; allowed: 1 to {}",
                self.setup.rules.plan.max_route_points
            )
        });
        checker.each("route", route, |checker, point| self.point(checker, point));
    }
}

fn check_facing(checker: &mut Checker, degrees: f32) {
    checker.range("facing", degrees, -360.0..=360.0);
}
