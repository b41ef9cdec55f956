//! Every kind of event that the journal holds, with its fields.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{JournalEntry, Reason};

/// A measurement that the journal gives to two decimal places.
#[derive(Clone, Copy, Debug)]
pub struct Rounded(pub f32);

impl Serialize for Rounded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Adding zero turns -0 into 0.
        serializer.serialize_f64((f64::from(self.0) * 100.0).round() / 100.0 + 0.0)
    }
}

/// One field of a kind of event.
pub struct EventField {
    pub name: &'static str,
    pub is_text: bool,
}

trait FieldType {
    const IS_TEXT: bool = false;
}

impl FieldType for String {
    const IS_TEXT: bool = true;
}

impl FieldType for &str {
    const IS_TEXT: bool = true;
}

impl FieldType for Reason {
    const IS_TEXT: bool = true;
}

impl FieldType for Rounded {}
impl<T: FieldType> FieldType for Option<T> {
    const IS_TEXT: bool = T::IS_TEXT;
}
impl FieldType for u32 {}
impl FieldType for u64 {}
impl FieldType for i64 {}
impl FieldType for usize {}
impl FieldType for Vec<usize> {}

// Each type is one word, so that `plain!` can match it.
type Word = &'static str;
type MaybeText = Option<String>;
type MaybeRounded = Option<Rounded>;
type MaybeId = Option<u64>;
type Counts = Vec<usize>;

/// The type that a host reads a field as.
macro_rules! plain {
    (Word) => { String };
    (Rounded) => { f32 };
    (MaybeText) => { Option<String> };
    (MaybeRounded) => { Option<f32> };
    (MaybeId) => { Option<u64> };
    (Counts) => { Vec<usize> };
    ($same:ident) => { $same };
}

macro_rules! events {
    ($($variant:ident $kind:literal { $($field:ident: $type:ident),* })*) => {
        #[derive(Clone, Debug)]
        pub enum Event {
            $($variant { $($field: $type),* },)*
        }

        /// A journal entry as a Rust value. Each variant has the fields of its kind.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum GameEvent {
            $(
                #[doc = concat!("`", $kind, "`")]
                #[non_exhaustive]
                $variant { $($field: plain!($type)),* },
            )*
        }

        /// Each kind of event, and its fields.
        pub const EVENT_KINDS: &[(&str, &[EventField])] = &[$(
            ($kind, &[$(EventField { name: stringify!($field), is_text: <$type>::IS_TEXT }),*])
        ),*];

        impl Event {
            pub(crate) fn into_parts(self) -> (&'static str, Vec<(&'static str, Value)>) {
                match self {
                    $(Self::$variant { $($field),* } => {
                        ($kind, vec![$((stringify!($field), json!($field))),*])
                    })*
                }
            }
        }

        impl GameEvent {
            pub(crate) fn of(entry: &JournalEntry) -> Option<Self> {
                match entry.kind() {
                    $($kind => Some(Self::$variant { $($field: entry.read(stringify!($field))?),* }),)*
                    _ => None,
                }
            }
        }
    };
}

events! {
    ActionRefused "action.refused" { action: Word, who: MaybeText, reason: Reason, detail: String }

    ChaosFault "chaos.fault" { fault: String, on: MaybeText }
    ChaosSettled "chaos.settled" { held: usize }
    ConvoyReserved "convoy.reserved" { source: String }
    ConvoyRefused "convoy.refused" { source: String, reason: Reason, detail: String }
    ConvoyDispatched "convoy.dispatched" { source: String, waypoints: usize, metres: Rounded }
    ConvoyReady "convoy.ready" { source: String, crew: Counts }
    ConvoyEnded "convoy.ended" { source: String, arrived: usize, released: usize, crew: Counts }
    LedgerRecorded "ledger.recorded" { who: String, record: Word, bodies: usize }

    CargoLoaded "cargo.loaded" { source: String, rifles: u32, magazines: u32, failed: u32 }
    CargoLooted "cargo.looted" { who: String, vehicle: String, rifles: u32, magazines: u32 }

    CargoUnloaded "cargo.unloaded" { source: String, base: String, rifles: u32, magazines: u32 }
    SupplyChosen "supply.chosen" { source: String, base: String, need: u32 }
    WeaponFired "weapon.fired" { who: String, weapon: String, target: MaybeText }
    WeaponBlocked "weapon.blocked" { who: String, by: String }
    WeaponReloaded "weapon.reloaded" { who: String, weapon: String }
    WeaponEmptied "weapon.emptied" { who: String, weapon: String }
    WeaponResupplied "weapon.resupplied" { who: String, base: String, magazines: u32 }
    TeamDismounted "team.dismounted" { who: String, team: Word, size: usize }
    TeamFlanked "team.flanked" { who: String, degrees: u32 }
    TeamReboarded "team.reboarded" { who: String, team: Word, size: usize }
    RoundCalled "round.called" { who: String }
    RoundHelicopter "round.helicopter" { x: Rounded, z: Rounded }
    RoundEnded "round.ended" { outcome: String, escaped: usize }
    ObjectiveOpened "objective.opened" { objective: String }
    ObjectiveDone "objective.done" { objective: String, who: String }
    ObjectiveFailed "objective.failed" { objective: String, who: String }
    ObjectiveTaken "objective.taken" { objective: String, who: String }
    ObjectiveDropped "objective.dropped" { objective: String, who: String }
    ChargeSet "charge.set" { objective: String, who: String, vehicle: String }
    MessageSaid "message.said" { text: String, to: MaybeText }
    CounterChanged "counter.changed" { counter: String, value: i64 }
    UnitArrived "unit.arrived" { who: String, x: Rounded, z: Rounded }
    UnitSplit "unit.split" { who: String, party: String, size: usize }
    BlockSet "block.set" { who: String, x: Rounded, z: Rounded }
    BlockLifted "block.lifted" { who: String, x: Rounded, z: Rounded }
    WaypointReached "waypoint.reached" { who: String, index: usize }
    VehicleHeld "vehicle.held" { who: String, index: usize }
    VehicleResumed "vehicle.resumed" { who: String, index: usize }
    VehicleArrived "vehicle.arrived" { who: String }
    VehicleReleased "vehicle.released" { who: String, reason: Reason, detail: String }
    VehicleDamaged "vehicle.damaged" { who: String, by: MaybeText, health: Rounded }
    VehicleRepaired "vehicle.repaired" { who: String, health: Rounded }
    VehicleRemoved "vehicle.removed" { who: String }
    VehicleDestroyed "vehicle.destroyed" { who: String }
    VehicleImmobilised "vehicle.immobilised" { who: String }
    VehicleOverturned "vehicle.overturned" { who: String }
    VehicleManoeuvred "vehicle.manoeuvred" { who: String, manoeuvre: Word }
    VehicleYielded "vehicle.yielded" { who: String, to: String }
    VehicleRerouted "vehicle.rerouted" { who: String, around: String, metres: Rounded, moved: usize }
    VehicleCollided "vehicle.collided" { who: String, with: String, speed: Rounded }

    ObstaclePlaced "obstacle.placed" { obstacle: String, x: Rounded, z: Rounded }
    ObstacleRemoved "obstacle.removed" { obstacle: String }

    PersonSeated "person.seated" { who: String, vehicle: String, seat: String }
    PersonWounded "person.wounded" { who: String, by: MaybeText, health: Rounded }
    PersonHealed "person.healed" { who: String, health: Rounded }
    PersonRemoved "person.removed" { who: String }
    PersonFainted "person.fainted" { who: String }
    PersonWoke "person.woke" { who: String }
    PersonRevived "person.revived" { who: String, by: String }
    PersonFreed "person.freed" { who: String, by: String }
    PersonRespawned "person.respawned" { who: String }
    PersonKilled "person.killed" { who: String }
    PersonCaptured "person.captured" { who: String }
    PersonRegrouped "person.regrouped" { who: String, group: String }
    PersonSeen "person.seen" { who: String, by: String }
    SoundHeard "sound.heard" { by: String, sound: Word, x: Rounded, z: Rounded }
    UnitReacted "unit.reacted" { who: String, reaction: Word }
    WreckFound "wreck.found" { who: String, by: String }
    BodyFound "body.found" { who: String, by: String }

    RadioSent "radio.sent" { id: u64, from: String, to: String, message: Word }
    RadioDelivered "radio.delivered" { id: u64, from: String, to: String, message: Word }
    RadioLost "radio.lost" { id: u64, from: String, to: String, message: Word, reason: Reason }
    RadioDropped "radio.dropped" { from: String, to: String, message: Word, reason: Reason }
    CommandIgnored "command.ignored" { command: u64, to: String, order: Word, reason: Reason }

    BeliefNew "belief.new" { belief: u64, x: Rounded, z: Rounded, report: u64 }
    BeliefSuperseded "belief.superseded" { belief: u64, x: Rounded, z: Rounded, report: u64 }
    BeliefRetired "belief.retired" { belief: u64, x: Rounded, z: Rounded, report: u64 }
    AreaSwept "area.swept" { x: Rounded, z: Rounded, report: u64, by: String }
    HqOrder "hq.order" {
        command: u64, to: String, order: Word, x: MaybeRounded, z: MaybeRounded, report: MaybeId,
        why: Word
    }
    RunCutShort "run.cut_short" {}
}
