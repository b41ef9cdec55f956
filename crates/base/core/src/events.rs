//! Every kind of event that the journal holds, with its fields.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::reason::Reason;

/// One field of a kind of event.
pub struct EventField {
    pub name: &'static str,
    pub is_text: bool,
}

trait FieldType: Serialize + DeserializeOwned {
    const IS_TEXT: bool = false;

    fn to_json(&self) -> Value {
        json!(self)
    }

    /// Makes it what the journal's line would read as.
    fn round(&mut self) {}

    /// An older recording may lack a field of text, which then reads as empty.
    fn from_json(value: Option<&Value>) -> Option<Self> {
        match value {
            Some(value) => Self::deserialize(value).ok(),
            None => [Value::Null, "".into()].iter().find_map(|it| Self::deserialize(it).ok()),
        }
    }
}

/// The journal gives a measurement to two decimal places. Adding zero turns -0 into 0.
fn to_hundredths(figure: f32) -> f64 {
    (f64::from(figure) * 100.0).round() / 100.0 + 0.0
}

impl FieldType for f32 {
    fn to_json(&self) -> Value {
        json!(to_hundredths(*self))
    }

    fn round(&mut self) {
        *self = to_hundredths(*self) as f32;
    }
}

impl<T: FieldType> FieldType for Option<T> {
    const IS_TEXT: bool = T::IS_TEXT;

    fn to_json(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::to_json)
    }

    fn round(&mut self) {
        self.iter_mut().for_each(T::round);
    }
}

impl FieldType for String {
    const IS_TEXT: bool = true;
}

impl FieldType for Reason {
    const IS_TEXT: bool = true;
}

impl FieldType for u32 {}
impl FieldType for u64 {}
impl FieldType for i64 {}
impl FieldType for usize {}
impl FieldType for Vec<usize> {}

macro_rules! events {
    ($($variant:ident $kind:literal { $($field:ident: $type:ty),* })*) => {
        /// Something that happened. Each variant has the fields of its kind in the journal.
        ///
        /// A later version may add fields, so end each pattern with `..`.
        #[derive(bevy_ecs::event::Event, Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum GameEvent {
            $(
                #[doc = concat!("`", $kind, "`")]
                $variant { $($field: $type),* },
            )*
        }

        /// Each kind of event, and its fields.
        pub const EVENT_KINDS: &[(&str, &[EventField])] = &[$(
            ($kind, &[$(EventField { name: stringify!($field), is_text: <$type>::IS_TEXT }),*])
        ),*];

        impl GameEvent {
            pub(crate) fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $kind,)*
                }
            }

            pub(crate) fn round(&mut self) {
                match self {
                    $(Self::$variant { $($field),* } => { $(FieldType::round($field);)* })*
                }
            }

            pub(crate) fn fields(&self) -> Vec<(&'static str, Value)> {
                match self {
                    $(Self::$variant { $($field),* } => vec![$((stringify!($field), $field.to_json())),*],)*
                }
            }

            pub(crate) fn read<'a>(kind: &str, get: impl Fn(&str) -> Option<&'a Value>) -> Option<Self> {
                match kind {
                    $($kind => Some(Self::$variant {
                        $($field: FieldType::from_json(get(stringify!($field)))?),*
                    }),)*
                    _ => None,
                }
            }
        }
    };
}

events! {
    ActionRefused "action.refused" { action: String, who: Option<String>, reason: Reason, detail: String }

    ChaosFault "chaos.fault" { fault: String, on: Option<String> }
    ChaosSettled "chaos.settled" { held: usize }
    ConvoyReserved "convoy.reserved" { source: String }
    ConvoyRefused "convoy.refused" { source: String, reason: Reason, detail: String }
    ConvoyDispatched "convoy.dispatched" { source: String, waypoints: usize, metres: f32 }
    ConvoyReady "convoy.ready" { source: String, crew: Vec<usize> }
    ConvoyEnded "convoy.ended" { source: String, arrived: usize, released: usize, crew: Vec<usize> }
    LedgerRecorded "ledger.recorded" { who: String, record: String, bodies: usize }

    CargoLoaded "cargo.loaded" { source: String, rifles: u32, magazines: u32, failed: u32 }
    CargoLooted "cargo.looted" { who: String, vehicle: String, rifles: u32, magazines: u32 }

    CargoUnloaded "cargo.unloaded" { source: String, base: String, rifles: u32, magazines: u32 }
    SupplyChosen "supply.chosen" { source: String, base: String, need: u32 }
    WeaponFired "weapon.fired" { who: String, weapon: String, target: Option<String> }
    WeaponBlocked "weapon.blocked" { who: String, by: String }
    WeaponReloaded "weapon.reloaded" { who: String, weapon: String }
    WeaponEmptied "weapon.emptied" { who: String, weapon: String }
    WeaponResupplied "weapon.resupplied" { who: String, base: String, magazines: u32 }
    TeamDismounted "team.dismounted" { who: String, team: String, size: usize }
    TeamFlanked "team.flanked" { who: String, degrees: u32 }
    TeamReboarded "team.reboarded" { who: String, team: String, size: usize }
    RoundCalled "round.called" { who: String }
    RoundHelicopter "round.helicopter" { x: f32, z: f32 }
    RoundEnded "round.ended" { outcome: String, escaped: usize }
    ObjectiveOpened "objective.opened" { objective: String }
    ObjectiveDone "objective.done" { objective: String, who: String }
    ObjectiveFailed "objective.failed" { objective: String, who: String }
    ObjectiveTaken "objective.taken" { objective: String, who: String }
    ObjectiveDropped "objective.dropped" { objective: String, who: String }
    ChargeSet "charge.set" { objective: String, who: String, vehicle: String }
    MessageSaid "message.said" { text: String, to: Option<String> }
    CounterChanged "counter.changed" { counter: String, value: i64 }
    UnitArrived "unit.arrived" { who: String, x: f32, z: f32 }
    UnitBlocked "unit.blocked" { who: String, x: f32, z: f32 }
    UnitTurnedOut "unit.turned_out" { who: String }
    UnitSplit "unit.split" { who: String, party: String, size: usize }
    BlockSet "block.set" { who: String, x: f32, z: f32 }
    BlockLifted "block.lifted" { who: String, x: f32, z: f32 }
    WaypointReached "waypoint.reached" { who: String, index: usize }
    VehicleHeld "vehicle.held" { who: String, index: usize }
    VehicleResumed "vehicle.resumed" { who: String, index: usize }
    VehicleArrived "vehicle.arrived" { who: String }
    VehicleReleased "vehicle.released" { who: String, reason: Reason, detail: String }
    VehicleDamaged "vehicle.damaged" { who: String, by: Option<String>, health: f32 }
    VehicleRepaired "vehicle.repaired" { who: String, health: f32 }
    VehicleRemoved "vehicle.removed" { who: String }
    VehicleDestroyed "vehicle.destroyed" { who: String }
    VehicleImmobilised "vehicle.immobilised" { who: String }
    VehicleOverturned "vehicle.overturned" { who: String }
    VehicleManoeuvred "vehicle.manoeuvred" { who: String, manoeuvre: String }
    VehicleYielded "vehicle.yielded" { who: String, to: String }
    VehicleRerouted "vehicle.rerouted" { who: String, around: String, metres: f32, moved: usize }
    VehicleCollided "vehicle.collided" { who: String, with: String, speed: f32 }

    ObstaclePlaced "obstacle.placed" { obstacle: String, x: f32, z: f32 }
    ObstacleRemoved "obstacle.removed" { obstacle: String }

    GateOpened "gate.opened" { gate: String, who: Option<String> }
    GateShut "gate.shut" { gate: String, who: Option<String> }
    BarrierBreached "barrier.breached" { x: f32, z: f32, who: Option<String> }
    GapFound "gap.found" { by: String, x: f32, z: f32 }
    TrailFound "trail.found" { by: String, x: f32, z: f32 }
    TrailLost "trail.lost" { by: String, x: f32, z: f32, reason: Reason }
    DogBarked "dog.barked" { who: String, x: f32, z: f32 }
    FlareLit "flare.lit" { who: String, x: f32, z: f32 }
    AircraftTookOff "aircraft.took_off" { who: String }
    AircraftLanded "aircraft.landed" { who: String, x: f32, z: f32 }
    PersonSeated "person.seated" { who: String, vehicle: String, seat: String }
    PersonWounded "person.wounded" { who: String, by: Option<String>, health: f32 }
    PersonHealed "person.healed" { who: String, health: f32 }
    PersonRemoved "person.removed" { who: String }
    PersonFainted "person.fainted" { who: String }
    PersonWoke "person.woke" { who: String }
    PersonTakenDown "person.taken_down" { who: String, by: String }
    PersonChallenged "person.challenged" { who: String, by: String }
    PersonSurrendered "person.surrendered" { who: String }
    BotsTold "bots.told" { who: String, word: String, bots: usize }
    BreakFound "break.found" { by: String, missing: usize }
    PersonRevived "person.revived" { who: String, by: String }
    PersonFreed "person.freed" { who: String, by: String }
    PersonRespawned "person.respawned" { who: String }
    PersonKilled "person.killed" { who: String }
    PersonCaptured "person.captured" { who: String }
    PersonRegrouped "person.regrouped" { who: String, group: String }
    PersonSeen "person.seen" { who: String, by: String }
    SoundHeard "sound.heard" { by: String, sound: String, x: f32, z: f32 }
    UnitReacted "unit.reacted" { who: String, reaction: String }
    WreckFound "wreck.found" { who: String, by: String }
    BodyFound "body.found" { who: String, by: String }

    RadioSent "radio.sent" { id: u64, from: String, to: String, message: String }
    RadioDelivered "radio.delivered" { id: u64, from: String, to: String, message: String }
    RadioLost "radio.lost" { id: u64, from: String, to: String, message: String, reason: Reason }
    RadioDropped "radio.dropped" { from: String, to: String, message: String, reason: Reason }
    RadioTaken "radio.taken" { who: String, from: String }
    RadioOverheard "radio.overheard" { who: String, text: String, x: Option<f32>, z: Option<f32> }
    CommandIgnored "command.ignored" { command: u64, to: String, order: String, reason: Reason }

    BeliefNew "belief.new" { belief: u64, x: f32, z: f32, report: u64 }
    BeliefSuperseded "belief.superseded" { belief: u64, x: f32, z: f32, report: u64 }
    BeliefClosed "belief.closed" { belief: u64, x: f32, z: f32, report: u64 }
    BeliefRetired "belief.retired" { belief: u64, x: f32, z: f32, report: u64 }
    AreaSwept "area.swept" { x: f32, z: f32, report: u64, by: String }
    HqOrder "hq.order" {
        command: u64, to: String, order: String, x: Option<f32>, z: Option<f32>, report: Option<u64>,
        why: String
    }
    HqAlert "hq.alert" { level: String, report: Option<u64> }
    HqChannel "hq.channel" { report: u64 }
    RunCutShort "run.cut_short" {}
}
