//! What a group can tell HQ.

use dragnet_core::Ticks;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{AlertLevel, CommandId, CrewAddress, Evidence, Look};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The ID of the radio message that carries it. It says only who sent it and when, so no gap
    /// between two IDs tells of a report that was lost.
    pub id: u64,
    /// The unit, the convoy's crew, the alarm or the sensor that sent it.
    pub from: String,
    pub news: Option<News>,
    pub status: Option<Status>,
}

impl Report {
    pub fn word(&self) -> &'static str {
        match self.news {
            Some(News::Sighting { .. } | News::Tip { .. }) => "sighting",
            Some(News::Missing { .. }) => "roll_call",
            Some(News::Assault(_)) => "assault",
            Some(News::RadioLost(_)) => "radio_lost",
            Some(News::Body(_)) => "body",
            Some(News::Gap(_)) => "gap",
            Some(News::Trail { .. }) => "trail",
            Some(News::Stopped(_)) => "stopped",
            Some(News::Sound { .. } | News::Helicopter { .. }) => "sound",
            Some(News::Alarm { .. }) => "alarm",
            Some(News::Distress(_)) => "distress",
            Some(News::Wreck(_)) => "wreck",
            Some(News::Swept(_)) => "swept",
            None => "status",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum News {
    Sighting {
        id: u64,
        seen: Observation,
        is_mounted: bool,
        /// How many escapees the group has in sight there, he included.
        heads: usize,
    },
    /// One of HQ's own dead.
    Body(Observation),
    Distress(Observation),
    Wreck(Observation),
    Swept(Sweep),
    /// An escapee who is dead or a prisoner.
    Stopped(Observation),
    /// Something that was heard, and came from within `spread` of there.
    Sound {
        heard: Observation,
        spread: f32,
        is_engine: bool,
    },
    /// The same, of a helicopter.
    Helicopter {
        heard: Observation,
        spread: f32,
    },
    /// One of the mission's objectives, by its index, has been done there.
    Alarm {
        objective: usize,
        raised: Observation,
    },
    /// A hole in a fence or a hedge, which is not on the map, or a gate that has been forced.
    Gap(Observation),
    /// A dog has his scent. `passed` is where, and about when he was there.
    Trail {
        passed: Observation,
        /// The way that the trail runs. There is none if the dog smells the man himself.
        heading: Option<Vec2>,
    },
    /// A sensor's or an informer's word that someone was within `spread` of there.
    Tip {
        seen: Observation,
        spread: f32,
    },
    /// The result of a roll call. `counted` has the compound's middle, and when those who are newly missing were last there.
    Missing {
        count: usize,
        counted: Observation,
        /// Half the compound's width and depth.
        yard: Vec2,
    },
    /// A soldier has come round. It has where and when he fell.
    Assault(Observation),
    /// One of HQ's radios has been taken there.
    RadioLost(Observation),
}

/// Where and when something was seen, which is earlier than its report arrives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub at: Vec2,
    pub time: Ticks,
}

/// The end of a search, or of any task that found no way.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    pub command: CommandId,
    /// The point that was to be searched.
    pub at: Vec2,
    pub time: Ticks,
    /// False if the unit found no way there.
    pub was_reached: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub time: Ticks,
    pub at: Vec2,
    /// Those alive and free.
    pub strength: usize,
    pub ammunition: Ammunition,
    pub duty: Duty,
    /// Where it has looked lately and seen nobody, oldest first.
    pub looks: Vec<Look>,
    /// Where the first of its vehicles is that it can still drive.
    pub vehicle: Option<Vec2>,
    #[serde(default)]
    pub kit: Kit,
    /// For a reserve, the level from which HQ may call it.
    #[serde(default)]
    pub reserve: Option<AlertLevel>,
}

/// What a unit has to hunt with, beside its eyes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    pub flares: u32,
    pub has_searchlight: bool,
    /// A dog that can work, and whether it is on a trail or casting for one.
    pub has_dog: bool,
    pub is_tracking: bool,
    /// The seconds for which a helicopter can search before it must go home. Other units have `None`.
    pub fuel: Option<f32>,
}

impl Kit {
    /// That of two groups together.
    pub fn and(self, other: Self) -> Self {
        Self {
            flares: self.flares.saturating_add(other.flares),
            has_searchlight: self.has_searchlight || other.has_searchlight,
            has_dog: self.has_dog || other.has_dog,
            is_tracking: self.is_tracking || other.is_tracking,
            fuel: self.fuel.or(other.fuel),
        }
    }
}

/// A group's rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ammunition {
    pub small_arms: u32,
    pub mounted: u32,
    /// What its small arms are short of a full load.
    pub lacking: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Duty {
    Unit {
        takes_tasks: bool,
        is_motorised: bool,
        has_standing_order: bool,
        tasking: Tasking,
        /// The last that it took up.
        command: CommandId,
        /// Its last search, repeated here in case the report of it was lost.
        swept: Option<Sweep>,
    },
    Crew {
        address: CrewAddress,
        is_original: bool,
        /// Whether it has infantry who get out on a hold.
        dismounts: bool,
        order: CrewOrder,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CrewOrder {
    Seating,
    Moving,
    Held(Evidence),
    Finished,
}

/// Whose order a unit is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tasking {
    /// Its standing order, or none.
    Own,
    /// HQ's, and it has nothing to go back to.
    Tasked,
    /// HQ's, until HQ sends it back.
    Borrowed,
}
