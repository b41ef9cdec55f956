//! Stable codes for why something was refused or ended.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! reasons {
    ($($(#[$doc:meta])* $variant:ident $code:literal,)*) => {
        /// Why something was refused or ended. The journal gives its [`code`](Self::code).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Reason {
            $($(#[$doc])* #[serde(rename = $code)] $variant,)*
        }

        impl Reason {
            /// Every code.
            pub const CODES: &[&str] = &[$($code),*];

            /// The code that the journal uses.
            pub fn code(self) -> &'static str {
                Self::CODES[self as usize]
            }
        }
    };
}

reasons! {
    /// The source ID has been reserved or dispatched before.
    SourceUsed "source_used",
    /// The pool has given out all its convoys.
    ConvoyLimit "convoy_limit",
    /// The ceiling on bodies or on formations would be passed.
    Budget "budget",
    /// The receipt is forged or from another pool.
    BadReceipt "bad_receipt",
    /// The catalog has no such faction.
    UnknownFaction "unknown_faction",
    /// A crew's group template is not empty.
    CrewTemplate "crew_template",
    /// No road near the point can hold a column.
    NoRoad "no_road",
    /// More roads are near the point than the plan may weigh.
    TooManyRoads "too_many_roads",
    /// No way leads to the destination, or there is no room to park there.
    NoPath "no_path",
    /// The route has too many points.
    RouteTooLong "route_too_long",
    /// The ground is wet, too low or too uneven.
    BadGround "bad_ground",
    /// Something stands in the way.
    Obstructed "obstructed",
    /// No base has reported that it lacks ammunition.
    NoNeed "no_need",
    /// The vehicle was destroyed.
    Destroyed "destroyed",
    /// The vehicle is no longer in the world.
    Removed "removed",
    /// No original crew member who can drive is left.
    CrewDead "crew_dead",
    /// A crew member was captured.
    CrewCaptured "crew_captured",
    /// A crew member left the group, or an outsider joined it.
    CrewRegrouped "crew_regrouped",
    /// A leg ran past its deadline.
    LegTimeout "leg_timeout",
    /// The convoy was told to stop.
    Stopped "stopped",
    /// A player got into one of the convoy's vehicles.
    PlayerEntered "player_entered",
    /// A player took over a crew member.
    PlayerTookOver "player_took_over",
    /// The crews were not all seated in time.
    NotReady "not_ready",
    /// A vehicle or its crew could not be created.
    SpawnFailed "spawn_failed",
    /// The next waypoint could not be created.
    WaypointFailed "waypoint_failed",
    /// Whoever carried the radio is dead.
    CarrierDead "carrier_dead",
    /// Whoever carried the radio was captured.
    CarrierCaptured "carrier_captured",
    /// Whoever carried the radio has left the group.
    NoCarrier "no_carrier",
    /// Jamming drowned the message.
    Jammed "jammed",
    /// The link budget does not close from there.
    NoSignal "no_signal",
    /// Too many messages of its kind were waiting.
    QueueFull "queue_full",
    /// HQ no longer wanted the command when it was delivered.
    Vetoed "vetoed",
    /// The command is for someone else.
    Misaddressed "misaddressed",
    /// The command, or a later one, has been heard before.
    Repeated "repeated",
    /// The command came too late.
    Expired "expired",
    /// The sighting behind a hold is too old.
    StaleEvidence "stale_evidence",
    /// A resume does not name the sighting that the vehicle is held on.
    WrongEvidence "wrong_evidence",
    /// Nothing has that name, or that place is not known.
    UnknownName "unknown_name",
    /// The name is taken.
    NameTaken "name_taken",
    /// The subject is in no state to do that.
    Unable "unable",
    /// The subject is too far away.
    OutOfReach "out_of_reach",
    /// The action's own figures are wrong.
    Invalid "invalid",
    /// The catalog has no such formation.
    UnknownFormation "unknown_formation",
    /// The trail runs into water.
    Water "water",
    /// The trail ends where he got into a vehicle.
    Vehicle "vehicle",
    /// The trail is too old to follow, or just ends.
    Faded "faded",
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.code())
    }
}

/// A reason, with prose that says what was wrong and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// The stable code.
    pub reason: Reason,
    /// Prose for people, which may change between versions.
    pub detail: String,
}

impl Reason {
    #[doc(hidden)]
    pub fn because(self, detail: impl Into<String>) -> Refusal {
        Refusal { reason: self, detail: detail.into() }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.reason, self.detail)
    }
}

impl std::error::Error for Refusal {}
