//! The kinds of fault, and the target of each.

use dragnet_core::GameEvent;
use dragnet_sim::{
    Action, Armament, BodyKind, Control, Engine, Fault, Names, Position, Setup, Simulation,
    UnitOrder, builders, probe,
};
use glam::Vec2;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use super::mishaps::{at_gate, harm};
use crate::Line;

/// What it creates is named with this and the tick.
pub const CHAOS: &str = "chaos";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename = "Fault")]
pub(super) enum Kind {
    Kill,
    Capture,
    Regroup,
    TakeOver,
    Destroy,
    Immobilise,
    Wreck,
    Jam,
    Spawn,
    Seat,
    Insertion,
    Waypoint,
    Escapee,
    Board,
    Stop,
    Reload,
    Gate,
    Dog,
    Flare,
    Aircraft,
}

/// Those that end a whole convoy are rare, or few would live to meet the others.
const WEIGHTS: [(Kind, u32); 16] = [
    (Kind::Kill, 10),
    (Kind::Capture, 3),
    (Kind::Regroup, 2),
    (Kind::TakeOver, 1),
    (Kind::Destroy, 4),
    (Kind::Immobilise, 3),
    (Kind::Wreck, 5),
    (Kind::Jam, 8),
    (Kind::Spawn, 2),
    (Kind::Seat, 1),
    (Kind::Insertion, 5),
    (Kind::Waypoint, 3),
    (Kind::Escapee, 8),
    (Kind::Board, 2),
    (Kind::Stop, 1),
    (Kind::Reload, 6),
];
/// They are drawn apart from the others, and only if a scenario asks for them.
const MORE: [Kind; 4] = [Kind::Gate, Kind::Dog, Kind::Flare, Kind::Aircraft];
/// How far from a vehicle, each way, an escapee appears.
const AMBUSH_M: f32 = 150.0;
/// A failing insertion is one of up to this many in a row.
const MAX_FAILED_INSERTIONS: usize = 12;

impl Kind {
    pub fn draw(rng: &mut ChaCha8Rng) -> Self {
        WEIGHTS.choose_weighted(rng, |entry| entry.1).map_or(Self::Reload, |entry| entry.0)
    }

    pub fn draw_more(rng: &mut ChaCha8Rng) -> Self {
        MORE[rng.random_range(0..MORE.len())]
    }
}

pub(super) struct Draw<'a> {
    pub script: &'a [Line],
    pub setup: &'a Setup,
    pub simulation: &'a mut Simulation,
    pub rng: ChaCha8Rng,
}

impl Draw<'_> {
    /// A kind that has nobody to befall is passed over.
    pub fn inflict(mut self, kind: Kind) -> Result<(), String> {
        let on = match kind {
            Kind::Jam | Kind::Reload => None,
            _ => match self.candidates(kind).choose(&mut self.rng) {
                None => return Ok(()),
                some => some.cloned(),
            },
        };
        let fault = format!("{kind:?}");
        probe::record(self.simulation, GameEvent::ChaosFault { fault, on: on.clone() });
        let on = on.unwrap_or_default();
        let times = self.rng.random_range(1..=MAX_FAILED_INSERTIONS);
        let waiting = probe::faults(self.simulation);
        match kind {
            Kind::Reload => {
                return self
                    .simulation
                    .reload()
                    .map_err(|cause| format!("a save is unsound: {cause}"));
            }
            Kind::Spawn => waiting.push(Fault::Spawn(on)),
            Kind::Seat => waiting.push(Fault::Seat(on)),
            Kind::Waypoint => waiting.push(Fault::Waypoint(on)),
            Kind::Insertion => waiting.extend(vec![Fault::Insertion(on); times]),
            // A refusal is in the journal, and is as good a test as any.
            _ => self.actions(kind, on).iter().for_each(|action| _ = self.simulation.apply(action)),
        }
        Ok(())
    }

    fn candidates(&self, kind: Kind) -> Vec<String> {
        let script = self.script.iter().map(|line| &line.then);
        let Names { sources, subjects, vehicles, cargo_trucks, .. } =
            Names::made_by(script, &self.setup.catalog);
        let of_convoys = |name: &String| {
            name.split_once('/').is_some_and(|(source, _)| sources.contains(source))
        };
        let fits = |name: &String| {
            let (body, depth) = (self.simulation.body(name), name.matches('/').count());
            let is_vehicle = vehicles.contains(name);
            match kind {
                Kind::Spawn => of_convoys(name) && body.is_none(),
                Kind::Seat => depth == 2 && body.is_none_or(|body| body.state == "boarding"),
                Kind::Insertion => cargo_trucks.contains(name),
                Kind::Waypoint => is_vehicle,
                Kind::Kill | Kind::Capture | Kind::Regroup | Kind::TakeOver => body.is_some(),
                _ => is_vehicle && body.is_some(),
            }
        };
        let bodies = |kind| {
            self.simulation
                .bodies()
                .into_iter()
                .filter(|it| it.kind == kind)
                .map(|it| it.name)
                .collect()
        };
        match kind {
            Kind::Stop => {
                self.simulation.convoys().into_iter().map(|convoy| convoy.source).collect()
            }
            Kind::Gate => self.setup.map.scenery().gates.iter().map(|it| it.name.clone()).collect(),
            Kind::Flare => self.simulation.units().into_iter().map(|unit| unit.name).collect(),
            Kind::Dog => bodies(BodyKind::Dog),
            Kind::Aircraft => bodies(BodyKind::Aircraft),
            _ => subjects.iter().filter(|name| fits(name)).cloned().collect(),
        }
    }

    fn actions(&mut self, kind: Kind, who: String) -> Vec<Action> {
        let (rng, name) = (&mut self.rng, format!("{CHAOS}{}", self.simulation.tick()));
        let near = |ahead, right| Position::near(&who, ahead, right);

        match kind {
            Kind::Kill => vec![Action::Kill(who)],
            Kind::Capture => vec![Action::Capture(who)],
            Kind::TakeOver => vec![Action::TakeOver(who)],
            Kind::Destroy => vec![Action::Destroy(who)],
            Kind::Immobilise => vec![Action::Immobilise(who)],
            Kind::Stop => vec![Action::Stop(who)],
            Kind::Jam => vec![Action::Jam(rng.random())],
            Kind::Regroup => vec![builders::Regroup::new(&who, &name).build()],
            Kind::Wreck => vec![builders::PlaceWreck::new(Position::RandomOnRoute(who)).build()],
            Kind::Escapee => {
                let [ahead, right] = [(); 2].map(|()| rng.random_range(-AMBUSH_M..AMBUSH_M));
                let spawn = builders::SpawnEscapee::new(&name, near(ahead, right))
                    .weapon(Armament::Usual)
                    .build();
                match rng.random_range(0..3) {
                    0 => vec![spawn, Action::Protect(name)],
                    _ => vec![spawn, builders::Attack::new(&name, &who).build()],
                }
            }
            Kind::Board => {
                let control =
                    Control::driving(rng.random_range(-1.0..1.0), 0.0, rng.random_range(-0.3..0.3));
                let spawn = builders::SpawnEscapee::new(&name, near(0.0, -3.0)).build();
                vec![
                    spawn,
                    Action::Enter(name.clone()),
                    builders::Steer::new(&name, control).build(),
                ]
            }
            Kind::Gate => {
                let gate = self.setup.map.scenery().gates.iter().find(|it| it.name == who);
                at_gate(rng, (who, gate.map_or(Vec2::ZERO, |it| it.at)), name)
            }
            Kind::Flare => {
                let [ahead, right] = [(); 2].map(|()| rng.random_range(-AMBUSH_M..AMBUSH_M));
                vec![builders::Order::new(&who, UnitOrder::Illuminate(near(ahead, right))).build()]
            }
            Kind::Dog | Kind::Aircraft => harm(rng, (who, kind == Kind::Aircraft), name),
            Kind::Spawn | Kind::Seat | Kind::Insertion | Kind::Waypoint | Kind::Reload => {
                Vec::new()
            }
        }
    }
}
