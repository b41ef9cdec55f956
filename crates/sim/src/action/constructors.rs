//! Shorthands for the usual actions.

use super::order::UnitOrder;
use super::{Action, four, supply, ussr};
use crate::{Armament, Control, PlayerRequest, Position, Stance, Tactics};

impl Action {
    /// A `Dispatch` with the default tactics and faction.
    pub fn dispatch(source: &str, from: Position, to: Option<Position>) -> Self {
        Self::Dispatch {
            source: source.to_owned(),
            from,
            to,
            tactics: Tactics::default(),
            faction: ussr(),
            formation: supply(),
        }
    }

    /// A `SpawnEscapee` who faces north.
    pub fn spawn_escapee(name: &str, at: Position) -> Self {
        Self::escapee(name, at, Armament::Unarmed)
    }

    /// The same, with the catalog's weapon for escapees.
    pub fn spawn_armed_escapee(name: &str, at: Position) -> Self {
        Self::escapee(name, at, Armament::Usual)
    }

    fn escapee(name: &str, at: Position, weapon: Armament) -> Self {
        Self::SpawnEscapee { name: name.to_owned(), at, facing: 0.0, weapon, bot: false }
    }

    /// A `Pose`, facing so many compass degrees.
    pub fn pose(who: &str, at: [f32; 3], facing: f32) -> Self {
        Self::Pose { who: who.to_owned(), at: at.into(), facing }
    }

    /// A `Steer`.
    pub fn steer(who: &str, control: Control) -> Self {
        Self::Steer { who: who.to_owned(), control, delay: 0.0 }
    }

    /// What a player's request comes to.
    #[doc(hidden)]
    pub fn requested(who: &str, request: PlayerRequest) -> Self {
        match request {
            PlayerRequest::Enter => Self::Enter(who.to_owned()),
            PlayerRequest::Scavenge => Self::Scavenge(who.to_owned()),
            PlayerRequest::Throw => Self::throw(who, None),
            _ => Self::Leave(who.to_owned()),
        }
    }

    /// A `Stance`.
    pub fn stance(who: &str, stance: Stance) -> Self {
        Self::Stance { who: who.to_owned(), stance }
    }

    /// A `Noise`.
    pub fn noise(at: Position, metres: f32) -> Self {
        Self::Noise { at, metres }
    }

    /// A `Throw`.
    pub fn throw(who: &str, to: Option<Position>) -> Self {
        Self::Throw { who: who.to_owned(), to }
    }

    /// A `SpawnPatrol` of four, who face north and take tasks.
    pub fn spawn_patrol(name: &str, at: Position) -> Self {
        Self::SpawnPatrol {
            name: name.to_owned(),
            at,
            facing: 0.0,
            size: four(),
            stay: false,
            faction: ussr(),
        }
    }

    /// A `SpawnUnit` that takes tasks.
    pub fn spawn_unit(name: &str, at: Position, formation: &str) -> Self {
        let (name, formation) = (name.to_owned(), formation.to_owned());
        Self::SpawnUnit { name, at, formation, facing: None, stay: false, faction: ussr() }
    }

    /// An `Order`.
    pub fn order(who: &str, order: UnitOrder) -> Self {
        Self::Order { who: who.to_owned(), order }
    }

    /// A `PlaceWreck` of the longest vehicle, along any road there.
    pub fn place_wreck(at: Position) -> Self {
        Self::PlaceWreck { at, facing: None, kind: None }
    }

    /// A `Teleport`.
    pub fn teleport(who: &str, to: Position) -> Self {
        Self::Teleport { who: who.to_owned(), to }
    }

    /// A `Walk`.
    pub fn walk(who: &str, to: Position) -> Self {
        Self::Walk { who: who.to_owned(), to }
    }

    /// A `Board`.
    pub fn board(who: &str, vehicle: &str) -> Self {
        Self::Board { who: who.to_owned(), vehicle: vehicle.to_owned() }
    }

    /// An `Attack`.
    pub fn attack(who: &str, target: &str) -> Self {
        Self::Attack { who: who.to_owned(), target: target.to_owned() }
    }

    /// An `Add`.
    pub fn add_to(counter: &str, by: i64) -> Self {
        Self::Add { counter: counter.to_owned(), by }
    }

    /// A `Say`, to one escapee or to all.
    pub fn say(text: &str, to: Option<&str>) -> Self {
        Self::Say { text: text.to_owned(), to: to.map(str::to_owned) }
    }

    /// An `End`.
    pub fn end(outcome: &str) -> Self {
        Self::End { outcome: outcome.to_owned() }
    }

    /// A `Regroup`.
    pub fn regroup(who: &str, group: &str) -> Self {
        Self::Regroup { who: who.to_owned(), group: group.to_owned() }
    }
}
