//! Every kind of event that the journal holds, with its fields.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::Reason;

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

macro_rules! events {
    ($($variant:ident $kind:literal { $($field:ident: $type:ty),* })*) => {
        #[derive(Clone, Debug)]
        pub enum Event {
            $($variant { $($field: $type),* },)*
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
    };
}

events! {
    ActionRefused "action.refused" { action: &'static str, who: Option<String>, reason: Reason, detail: String }

    ChaosFault "chaos.fault" { fault: String, on: Option<String> }
    ChaosSettled "chaos.settled" { held: usize }
    ConvoyReserved "convoy.reserved" { source: String }
    ConvoyRefused "convoy.refused" { source: String, reason: Reason, detail: String }
    ConvoyDispatched "convoy.dispatched" { source: String, waypoints: usize, metres: Rounded }
    ConvoyReady "convoy.ready" { source: String, crew: Vec<usize> }
    ConvoyEnded "convoy.ended" { source: String, arrived: usize, released: usize, crew: Vec<usize> }
    LedgerRecorded "ledger.recorded" { who: String, record: &'static str, bodies: usize }

    CargoLoaded "cargo.loaded" { source: String, rifles: u32, magazines: u32, failed: u32 }
    CargoLooted "cargo.looted" { who: String, vehicle: String, rifles: u32, magazines: u32 }

    CargoUnloaded "cargo.unloaded" { source: String, base: String, rifles: u32, magazines: u32 }
    SupplyChosen "supply.chosen" { source: String, base: String, need: u32 }
    WeaponFired "weapon.fired" { who: String, weapon: String, target: Option<String> }
    WeaponReloaded "weapon.reloaded" { who: String, weapon: String }
    WeaponEmptied "weapon.emptied" { who: String, weapon: String }
    WeaponResupplied "weapon.resupplied" { who: String, base: String, magazines: u32 }
    TeamDismounted "team.dismounted" { who: String, team: &'static str, size: usize }
    TeamFlanked "team.flanked" { who: String, degrees: u32 }
    TeamReboarded "team.reboarded" { who: String, team: &'static str, size: usize }
    RoundCalled "round.called" { who: String }
    RoundHelicopter "round.helicopter" { x: Rounded, z: Rounded }
    RoundEnded "round.ended" { outcome: String, escaped: usize }
    ObjectiveOpened "objective.opened" { objective: String }
    ObjectiveDone "objective.done" { objective: String, who: String }
    ObjectiveFailed "objective.failed" { objective: String, who: String }
    ObjectiveTaken "objective.taken" { objective: String, who: String }
    ObjectiveDropped "objective.dropped" { objective: String, who: String }
    ChargeSet "charge.set" { objective: String, who: String, vehicle: String }
    MessageSaid "message.said" { text: String, to: Option<String> }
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
    VehicleDestroyed "vehicle.destroyed" { who: String }
    VehicleImmobilised "vehicle.immobilised" { who: String }
    VehicleOverturned "vehicle.overturned" { who: String }
    VehicleManoeuvred "vehicle.manoeuvred" { who: String, manoeuvre: &'static str }
    VehicleYielded "vehicle.yielded" { who: String, to: String }
    VehicleRerouted "vehicle.rerouted" { who: String, around: String, metres: Rounded, moved: usize }
    VehicleCollided "vehicle.collided" { who: String, with: String, speed: Rounded }

    PersonSeated "person.seated" { who: String, vehicle: String, seat: String }
    PersonWounded "person.wounded" { who: String, by: String, health: Rounded }
    PersonFainted "person.fainted" { who: String }
    PersonWoke "person.woke" { who: String }
    PersonRevived "person.revived" { who: String, by: String }
    PersonFreed "person.freed" { who: String, by: String }
    PersonRespawned "person.respawned" { who: String }
    PersonKilled "person.killed" { who: String }
    PersonCaptured "person.captured" { who: String }
    PersonRegrouped "person.regrouped" { who: String, group: String }
    PersonSeen "person.seen" { who: String, by: String }
    SoundHeard "sound.heard" { by: String, sound: &'static str, x: Rounded, z: Rounded }
    UnitReacted "unit.reacted" { who: String, reaction: &'static str }
    WreckFound "wreck.found" { who: String, by: String }
    BodyFound "body.found" { who: String, by: String }

    RadioSent "radio.sent" { id: u64, from: String, to: String, message: &'static str }
    RadioDelivered "radio.delivered" { id: u64, from: String, to: String, message: &'static str }
    RadioLost "radio.lost" { id: u64, from: String, to: String, message: &'static str, reason: Reason }
    RadioDropped "radio.dropped" { from: String, to: String, message: &'static str, reason: Reason }
    CommandIgnored "command.ignored" { command: u64, to: String, order: &'static str, reason: Reason }

    BeliefNew "belief.new" { belief: u64, x: Rounded, z: Rounded, report: u64 }
    BeliefSuperseded "belief.superseded" { belief: u64, x: Rounded, z: Rounded, report: u64 }
    BeliefRetired "belief.retired" { belief: u64, x: Rounded, z: Rounded, report: u64 }
    AreaSwept "area.swept" { x: Rounded, z: Rounded, report: u64, by: String }
    HqOrder "hq.order" {
        command: u64, to: String, order: &'static str, x: Option<Rounded>, z: Option<Rounded>, report: Option<u64>,
        why: &'static str
    }
}
