//! What can be read from any action.

use dragnet_mission::BotOrder;
use dragnet_view::PlayerRequest;

use crate::action::Action;

impl Action {
    /// What a player's request comes to.
    #[doc(hidden)]
    pub fn requested(who: &str, request: PlayerRequest) -> Self {
        let who = who.to_owned();
        match request {
            PlayerRequest::Enter => Self::Enter(who),
            PlayerRequest::Scavenge => Self::Scavenge(who),
            PlayerRequest::Throw => Self::Throw { who, to: None },
            PlayerRequest::Open => Self::Open(who),
            PlayerRequest::Cut => Self::Cut(who),
            PlayerRequest::TakeDown => Self::TakeDown { who, target: None },
            PlayerRequest::Surrender => Self::Surrender(who),
            PlayerRequest::Follow => Self::Tell { who, bots: BotOrder::Follow },
            PlayerRequest::Wait => Self::Tell { who, bots: BotOrder::Wait },
            PlayerRequest::GoOn => Self::Tell { who, bots: BotOrder::GoOn },
            _ => Self::Leave(who),
        }
    }

    /// The word that a script uses for it.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Reserve(_) => "Reserve",
            Self::Dispatch { .. } => "Dispatch",
            Self::DispatchAuthored { .. } => "DispatchAuthored",
            Self::Resupply { .. } => "Resupply",
            Self::Stock { .. } => "Stock",
            Self::Attack { .. } => "Attack",
            Self::Scavenge(_) => "Scavenge",
            Self::Stop(_) => "Stop",
            Self::SpawnBackground { .. } => "SpawnBackground",
            Self::SpawnEscapee { .. } => "SpawnEscapee",
            Self::PlaceWreck { .. } => "PlaceWreck",
            Self::Teleport { .. } => "Teleport",
            Self::SpawnPatrol { .. } => "SpawnPatrol",
            Self::SpawnVehicle { .. } => "SpawnVehicle",
            Self::Walk { .. } => "Walk",
            Self::Drive { .. } => "Drive",
            Self::Jam(_) => "Jam",
            Self::Board { .. } => "Board",
            Self::Steer { .. } => "Steer",
            Self::Pose { .. } => "Pose",
            Self::Enter(_) => "Enter",
            Self::Leave(_) => "Leave",
            Self::Loot { .. } => "Loot",
            Self::Destroy(_) => "Destroy",
            Self::Immobilise(_) => "Immobilise",
            Self::Kill(_) => "Kill",
            Self::Capture(_) => "Capture",
            Self::Protect(_) => "Protect",
            Self::TakeOver(_) => "TakeOver",
            Self::Regroup { .. } => "Regroup",
            Self::SpawnUnit { .. } => "SpawnUnit",
            Self::Order { .. } => "Order",
            Self::Stance { .. } => "Stance",
            Self::Noise { .. } => "Noise",
            Self::Throw { .. } => "Throw",
            Self::Do(_) => "Do",
            Self::Add { .. } => "Add",
            Self::Say { .. } => "Say",
            Self::End { .. } => "End",
            Self::Damage { .. } => "Damage",
            Self::Heal { .. } => "Heal",
            Self::Respawn { .. } => "Respawn",
            Self::Remove(_) => "Remove",
            Self::PlaceObstacle { .. } => "PlaceObstacle",
            Self::Gate { .. } => "Gate",
            Self::Open(_) => "Open",
            Self::Cut(_) => "Cut",
            Self::SpawnHelicopter { .. } => "SpawnHelicopter",
            Self::TakeDown { .. } => "TakeDown",
            Self::Surrender(_) => "Surrender",
            Self::Tell { .. } => "Tell",
            Self::Report { .. } => "Report",
            Self::HoldInReserve { .. } => "HoldInReserve",
            Self::OneOf(_) => "OneOf",
        }
    }

    /// Itself, or all that a `Do` or a `OneOf` holds.
    #[doc(hidden)]
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Do(actions) | Self::OneOf(actions) => {
                actions.iter().flat_map(Self::parts).collect()
            }
            _ => vec![self],
        }
    }

    /// Whom it is for, or what it would create.
    #[doc(hidden)]
    pub fn subject(&self) -> Option<&str> {
        match self {
            Self::SpawnBackground { name, .. }
            | Self::SpawnPatrol { name, .. }
            | Self::SpawnVehicle { name, .. }
            | Self::SpawnHelicopter { name, .. }
            | Self::SpawnEscapee { name, .. }
            | Self::PlaceObstacle { name, .. }
            | Self::SpawnUnit { name, .. } => Some(name),
            Self::Teleport { who, .. }
            | Self::Walk { who, .. }
            | Self::Drive { who, .. }
            | Self::Board { who, .. }
            | Self::Attack { who, .. }
            | Self::Steer { who, .. }
            | Self::Pose { who, .. }
            | Self::Loot { who, .. }
            | Self::Regroup { who, .. }
            | Self::Order { who, .. }
            | Self::Stance { who, .. }
            | Self::Throw { who, .. }
            | Self::Damage { who, .. }
            | Self::Heal { who, .. }
            | Self::Respawn { who, .. }
            | Self::TakeDown { who, .. }
            | Self::Tell { who, .. }
            | Self::HoldInReserve { who, .. }
            | Self::Surrender(who)
            | Self::Remove(who)
            | Self::Open(who)
            | Self::Cut(who)
            | Self::Scavenge(who)
            | Self::Enter(who)
            | Self::Leave(who)
            | Self::Destroy(who)
            | Self::Immobilise(who)
            | Self::Kill(who)
            | Self::Capture(who)
            | Self::Protect(who)
            | Self::TakeOver(who)
            | Self::Stop(who) => Some(who),
            _ => None,
        }
    }

    /// The formation that it names.
    pub(crate) fn formation(&self) -> Option<&str> {
        match self {
            Self::SpawnUnit { formation, .. }
            | Self::Resupply { formation, .. }
            | Self::Dispatch { formation, .. }
            | Self::DispatchAuthored { formation, .. } => Some(formation),
            _ => None,
        }
    }

    /// The source ID that it reserves or dispatches.
    pub(crate) fn source(&self) -> Option<&str> {
        match self {
            Self::Reserve(source)
            | Self::Resupply { source, .. }
            | Self::Dispatch { source, .. }
            | Self::DispatchAuthored { source, .. } => Some(source),
            _ => None,
        }
    }
}
