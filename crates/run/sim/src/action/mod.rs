//! Everything that can be asked of a simulation.

pub mod builders;
mod order;
mod parts;

use bevy_ecs::prelude::Message;
use dragnet_convoy::Tactics;
use dragnet_forces::{SUPPLY, USUAL_FACTION};
use dragnet_map::GateState;
use dragnet_mission::BotOrder;
use dragnet_signals::AlertLevel;
use dragnet_view::{Control, Stance};
use serde::{Deserialize, Serialize};

use crate::armament::Armament;
use crate::position::Position;

pub use self::order::UnitOrder;

/// The faction that an action is for, unless it says otherwise.
fn ussr() -> String {
    USUAL_FACTION.to_owned()
}

fn supply() -> String {
    SUPPLY.to_owned()
}

fn one() -> i64 {
    1
}

fn four() -> usize {
    4
}

/// Write it as a Bevy message, to have an action carried out before the next tick.
///
/// It works on a run in this process, in a server's own systems, and in a tick plugin's. A refusal is
/// an event in the journal, which a tick plugin does not see.
#[derive(Message, Clone, Debug)]
pub struct Act(pub Action);

/// One request, in the words of a scenario's script. Unless said otherwise, `who` is a person, or a
/// group or vehicle, which stands for all its people.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Action {
    /// Takes a convoy's place and budget for a source ID, and leaves the receipt open.
    Reserve(String),
    /// Sends a convoy from the road near `from`: to `to`, or else along that road. It reserves the
    /// source if no receipt is open.
    #[non_exhaustive]
    Dispatch {
        source: String,
        from: Position,
        #[serde(default)]
        to: Option<Position>,
        #[serde(default)]
        tactics: Tactics,
        #[serde(default = "ussr")]
        faction: String,
        #[serde(default = "supply")]
        formation: String,
    },
    /// Like `Dispatch`, from a given pose for each vehicle, the lead's first, along a given route.
    #[non_exhaustive]
    DispatchAuthored {
        source: String,
        poses: Vec<AuthoredPose>,
        route: Vec<Position>,
        #[serde(default)]
        tactics: Tactics,
        #[serde(default = "ussr")]
        faction: String,
        #[serde(default = "supply")]
        formation: String,
    },
    /// Like `Dispatch`, to the base that HQ believes to be in most need, by a way that keeps clear of
    /// its beliefs and of reported wrecks.
    #[non_exhaustive]
    Resupply {
        source: String,
        from: Position,
        #[serde(default)]
        tactics: Tactics,
        #[serde(default = "ussr")]
        faction: String,
        #[serde(default = "supply")]
        formation: String,
    },
    /// Puts new items into the stock of a base, which is any named place.
    #[non_exhaustive]
    Stock { base: String, item: String, count: u32 },
    /// Releases every open order of a source's convoy.
    Stop(String),

    /// Puts a group on the ledger that takes no part in the hunt.
    #[non_exhaustive]
    SpawnBackground {
        name: String,
        at: Position,
        size: usize,
        #[serde(default = "ussr")]
        faction: String,
    },
    /// Puts a patrol on the ground, one of whom is its radio operator. One that is to `stay` takes no tasks.
    #[non_exhaustive]
    SpawnPatrol {
        name: String,
        at: Position,
        #[serde(default)]
        facing: f32,
        #[serde(default = "four")]
        size: usize,
        #[serde(default)]
        stay: bool,
        #[serde(default = "ussr")]
        faction: String,
        /// Whether its first man has a dog.
        #[serde(default)]
        dog: bool,
        /// In place of the rules' `lights.flares`.
        #[serde(default)]
        flares: Option<u32>,
    },
    /// Parks an empty vehicle that is on no ledger, as `PlaceWreck` would a wreck.
    #[non_exhaustive]
    SpawnVehicle {
        name: String,
        at: Position,
        #[serde(default)]
        facing: Option<f32>,
        #[serde(default)]
        kind: Option<String>,
    },
    /// Puts an escapee on the ground, facing so many compass degrees. A `bot` plays by himself.
    #[non_exhaustive]
    SpawnEscapee {
        name: String,
        at: Position,
        #[serde(default)]
        facing: f32,
        #[serde(default)]
        weapon: Armament,
        #[serde(default)]
        bot: bool,
        /// Whether he is moved up to 300 m, out of the soldiers' sight and reach.
        #[serde(default)]
        safe: bool,
    },
    /// Leaves a wreck of a catalog vehicle: by default the longest, lying along any road there.
    #[non_exhaustive]
    PlaceWreck {
        at: Position,
        #[serde(default)]
        facing: Option<f32>,
        #[serde(default)]
        kind: Option<String>,
    },

    /// Moves an escapee at once. Nothing moves a vehicle or one of HQ's people this way.
    #[non_exhaustive]
    Teleport { who: String, to: Position },
    /// Sends an escapee on foot, out of any vehicle.
    #[non_exhaustive]
    Walk { who: String, to: Position },
    /// Has an escapee who is in a driver's seat drive there.
    #[non_exhaustive]
    Drive { who: String, to: Position },
    /// Has an escapee go to a vehicle and get in, as a player would.
    #[non_exhaustive]
    Board { who: String, vehicle: String },
    /// Has an armed escapee shoot at a vehicle, a person or a group, whenever he sees it in range.
    #[non_exhaustive]
    Attack { who: String, target: String },
    /// Has an escapee take a weapon, magazines and a radio from the nearest stopped vehicle, body or stock in reach.
    Scavenge(String),
    /// Gives an escapee a player's input, which lasts until the next. His rounds meet the enemy where
    /// they were `delay` seconds ago, which is at most 0.4.
    #[non_exhaustive]
    Steer {
        who: String,
        control: Control,
        #[serde(default)]
        delay: f32,
    },
    /// Gives an escapee on foot the pose that a host's own controller has moved him to: x, y and z.
    #[non_exhaustive]
    Pose {
        who: String,
        at: (f32, f32, f32),
        #[serde(default)]
        facing: f32,
    },
    /// Puts an escapee in the nearest vehicle in reach. In one that stands, he takes the wheel.
    Enter(String),
    /// Takes an escapee out of his vehicle.
    Leave(String),
    /// Moves cargo from a vehicle to one person beside it: so many, or all that he can carry.
    #[non_exhaustive]
    Loot {
        who: String,
        vehicle: String,
        #[serde(default)]
        rifles: Option<u32>,
        #[serde(default)]
        magazines: Option<u32>,
    },

    /// Starts or ends the jamming of all radio.
    Jam(bool),
    /// Wrecks a vehicle and kills those inside.
    Destroy(String),
    /// Stops a vehicle until it is healed, and harms nobody.
    Immobilise(String),
    /// Kills `who`.
    Kill(String),
    /// Takes `who` prisoner.
    Capture(String),
    /// Keeps `who`, and a vehicle of that name, from harm and capture, but not from sight.
    Protect(String),
    /// Hands a person, or the first active member of a group, to a player.
    TakeOver(String),
    /// Moves `who` to another group on the ledger, which is formed if it is new.
    #[non_exhaustive]
    Regroup { who: String, group: String },
    /// Puts a formation on the ledger, on the nearest road that fits it. One that is to `stay` takes no tasks.
    #[non_exhaustive]
    SpawnUnit {
        name: String,
        at: Position,
        formation: String,
        #[serde(default)]
        facing: Option<f32>,
        #[serde(default)]
        stay: bool,
        #[serde(default = "ussr")]
        faction: String,
    },
    /// Gives a unit a standing order: a patrol, a motorised unit, or a convoy that has ended.
    #[non_exhaustive]
    Order { who: String, order: UnitOrder },
    /// Has an escapee on foot stand, crouch or lie flat.
    #[non_exhaustive]
    Stance { who: String, stance: Stance },
    /// Makes a sound that carries so many metres over open ground.
    #[non_exhaustive]
    Noise { at: Position, metres: f32 },
    /// Has an escapee on foot throw a stone, which makes a noise where it lands: towards a point, or ahead.
    #[non_exhaustive]
    Throw {
        who: String,
        #[serde(default)]
        to: Option<Position>,
    },
    /// Carries several actions out, in order. One that is refused does not stop the rest.
    Do(Vec<Action>),
    /// Adds to a counter, which starts at 0. `by` may be negative, and is 1 by default.
    #[non_exhaustive]
    Add {
        counter: String,
        #[serde(default = "one")]
        by: i64,
    },
    /// Shows a message to the players, or `to` one of them.
    #[non_exhaustive]
    Say {
        text: String,
        #[serde(default)]
        to: Option<String>,
    },
    /// Ends the round, with any word as its outcome.
    #[non_exhaustive]
    End { outcome: String },
    /// Takes a share of the health of a vehicle, or of `who`, from 0 to 1. Whoever is hurt `by`
    /// an enemy learns where that came from, as he does from a shot.
    #[non_exhaustive]
    Damage {
        who: String,
        amount: f32,
        #[serde(default)]
        by: Option<String>,
    },
    /// Gives a share of its health back to a vehicle that is no wreck, or to `who` if he lives.
    #[non_exhaustive]
    Heal { who: String, amount: f32 },
    /// Puts an escapee there, unhurt, free and with a full load, whatever has become of him.
    #[non_exhaustive]
    Respawn {
        who: String,
        at: Position,
        /// Whether he is moved up to 300 m, out of the soldiers' sight and reach.
        #[serde(default)]
        safe: bool,
    },
    /// Takes an obstacle, a vehicle or `who` out of the world.
    Remove(String),
    /// Puts up a box that stops sight, shots, people and vehicles, such as a door or a gate. Its
    /// size is width, height and length, and its length lies along `facing`. One of that name is moved.
    #[non_exhaustive]
    PlaceObstacle {
        name: String,
        at: Position,
        size: (f32, f32, f32),
        #[serde(default)]
        facing: f32,
    },
    /// Opens, shuts or locks a gate, on the next tick.
    #[non_exhaustive]
    Gate { name: String, state: GateState },
    /// Has an escapee open or shut the gate within 2 m. One that is locked takes 30 s of noisy work.
    Open(String),
    /// Has an escapee cut the fence within 2 m, which takes 20 s, or force a locked gate.
    Cut(String),
    /// Puts a search helicopter and its crew of two on the ledger, based there. One that is to `stay` takes no tasks.
    #[non_exhaustive]
    SpawnHelicopter {
        name: String,
        at: Position,
        #[serde(default)]
        stay: bool,
        #[serde(default = "ussr")]
        faction: String,
    },
    /// Has an escapee knock a soldier out from behind, within 1.5 m: the nearest of `target`, or of any.
    #[non_exhaustive]
    TakeDown {
        who: String,
        #[serde(default)]
        target: Option<String>,
    },
    /// Has an escapee on foot give up.
    Surrender(String),
    /// Has an escapee tell the bots within 100 m of him what to do.
    #[non_exhaustive]
    Tell { who: String, bots: BotOrder },
    /// Has a sensor or an informer at `from` radio HQ that someone is within `spread` metres of `seen`.
    #[non_exhaustive]
    Report {
        from: Position,
        seen: Position,
        #[serde(default)]
        spread: f32,
    },
    /// Has a unit wait at its post until HQ's alert is at that level.
    #[non_exhaustive]
    HoldInReserve { who: String, level: AlertLevel },
    /// Carries one of these out, as the seed picks.
    OneOf(Vec<Action>),
}

/// Where one vehicle of an authored dispatch starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AuthoredPose {
    /// Its middle.
    pub at: Position,
    /// Compass degrees.
    #[serde(default)]
    pub facing: f32,
    /// The ground's height there, if the author gives it.
    #[serde(default)]
    pub altitude: Option<f32>,
}

impl AuthoredPose {
    /// On the ground there, facing so many compass degrees.
    pub fn new(at: Position, facing: f32) -> Self {
        Self { at, facing, altitude: None }
    }

    /// The same, at the height that the author gives.
    pub fn altitude(self, altitude: f32) -> Self {
        Self { altitude: Some(altitude), ..self }
    }
}
