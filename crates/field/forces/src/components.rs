//! What people, vehicles and groups are made of. The other files change it, each by its own intents.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, StableId, Ticks};
use dragnet_view::{Life, Stance};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::aircraft::Aircraft;
use crate::rules::FieldRules;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Person>("person").register_state::<Side>("side");
    app.register_state::<Life>("life").register_state::<Health>("health");
    app.register_state::<Abilities>("abilities").register_state::<OnFoot>("on_foot");
    app.register_state::<Removed>("removed").register_state::<Protected>("protected");
    app.register_state::<PlayerControlled>("player_controlled");
    app.register_state::<Fetching>("fetching").register_state::<Posture>("posture");
    app.register_state::<Gaze>("gaze").register_state::<Conspicuity>("conspicuity");
    app.register_state::<Vehicle>("vehicle").register_state::<Loaded>("loaded");
    app.register_link::<SeatedIn>("seated_in").register_state::<Seat>("seat");
    app.register_state::<Boarding>("boarding").register_state::<Dismounted>("dismounted");
    app.register_state::<ManningGun>("manning_gun").register_state::<Turret>("turret");
    app.register_state::<Group>("group").register_link::<MemberOf>("member_of");
    app.register_link::<CrewOf>("crew_of").register_state::<Aircraft>("aircraft");
    app.register_state::<Hiding>("hiding").register_state::<Tolerated>("tolerated");
    app.register_state::<Held>("held").register_state::<Unmissed>("unmissed");
    app.register_state::<Surrendered>("surrendered").init_resource::<Skill>();
}

/// Whom a person fights for.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable)]
pub enum Side {
    Hq,
    Escapees,
}

/// On a person whose character is not as fast or as keen as the rules say. Each is a factor.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Abilities {
    pub speed: f32,
    pub sight: f32,
    pub hearing: f32,
}

impl Default for Abilities {
    fn default() -> Self {
        Self { speed: 1.0, sight: 1.0, hearing: 1.0 }
    }
}

/// On a person or a vehicle that has been hit: from 1 down to 0.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Health(pub(crate) f32);

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Person {
    /// His name among the catalog's characters. With none, he is the catalog's `escapee`.
    pub character: Option<String>,
}

/// Where a person who is in no vehicle stands or lies.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OnFoot {
    pub at: Vec3,
    pub heading: Vec2,
}

/// On a person or a vehicle that an action has taken out of the world. It has no place, and the
/// books count it as lost.
#[derive(Component, Serialize, Deserialize)]
pub struct Removed;

/// Safe from harm and capture.
#[derive(Component, Serialize, Deserialize)]
pub struct Protected;

/// A player, or a script in a player's place, decides what this person does.
#[derive(Component, Serialize, Deserialize)]
pub struct PlayerControlled;

/// On a soldier who is going over to an escapee whom he saw lying.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Fetching {
    pub whom: StableId,
    /// Where he saw him.
    pub at: Vec3,
    /// Where he stood, or was going.
    pub back_to: Vec2,
}

/// On someone on foot who is not standing, or is on his way down.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Posture {
    pub(crate) shown: Stance,
    pub wanted: Stance,
    pub(crate) due: Ticks,
}

/// On a soldier or a vehicle that shows no light. A soldier crouches too, while he keeps still.
#[derive(Component, Serialize, Deserialize)]
pub struct Hiding;

/// On an inmate whom soldiers leave alone. They neither report him nor lay hands on him.
#[derive(Component, Serialize, Deserialize)]
pub struct Tolerated;

/// On a soldier who is being taken down. He can do nothing.
#[derive(Component, Serialize, Deserialize)]
pub struct Held;

/// On a soldier who has been taken down: until when his group will not miss him, unless one of them sees him.
#[derive(Component, Serialize, Deserialize)]
pub struct Unmissed(pub Ticks);

/// On an escapee who has given up: where he did.
#[derive(Component, Serialize, Deserialize)]
pub struct Surrendered(pub Vec2);

/// How many times as quick and as accurate HQ's people are as the catalog says. It follows from the setup, and so is no state.
#[derive(Resource, Clone, Copy)]
pub struct Skill(pub f32);

impl Default for Skill {
    fn default() -> Self {
        Self(1.0)
    }
}

/// On a soldier on foot who looks another way than he stands or walks.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Gaze(pub Vec2);

/// On a person on foot or a vehicle: how much it stands out, where that is not 1.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Conspicuity(pub f32);

impl Posture {
    /// The most that someone can make of a pace.
    pub fn limit(posture: Option<&Self>, pace: f32, rules: &FieldRules) -> f32 {
        rules.limit_pace(Self::wanted_by(posture), pace)
    }

    pub fn wanted_by(posture: Option<&Self>) -> Stance {
        posture.map_or(Stance::Standing, |it| it.wanted)
    }
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Vehicle {
    /// Its name in the catalog.
    pub kind: String,
}

/// On a person or a vehicle: the rounds that are in its weapon.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Loaded(pub u32);

#[derive(Component)]
#[relationship(relationship_target = Occupants)]
pub struct SeatedIn(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = SeatedIn)]
pub struct Occupants(Vec<Entity>);

/// An index into the seats of the vehicle that a person is in.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable)]
pub struct Seat(pub usize);

/// A person on the way to a seat. If it cannot be had when the time comes, he stays where he is.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Boarding {
    pub vehicle: StableId,
    pub seat: Seat,
    pub due: Ticks,
}

/// On someone who has been ordered out of his vehicle, with the seat that he left.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Dismounted(pub Seat);

/// On a crew member who has been given his seat's gun.
#[derive(Component, Serialize, Deserialize)]
pub struct ManningGun;

/// On a vehicle: how its gun is turned, and how it is turning.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Turret {
    /// The radians to the right.
    pub angle: f32,
    /// What is added to it at each of so many ticks.
    pub pace: f32,
    pub ticks_left: u64,
}

/// A ledger record. It stays when the group's last member dies.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub record: Record,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Record {
    Convoy {
        source: String,
    },
    Patrol,
    Background,
    /// One vehicle's people, in a unit that is no convoy.
    Unit,
}

impl Record {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Convoy { .. } => "convoy",
            Self::Patrol => "patrol",
            Self::Background => "background",
            Self::Unit => "unit",
        }
    }
}

#[derive(Component)]
#[relationship(relationship_target = Members)]
pub struct MemberOf(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = MemberOf)]
pub struct Members(Vec<Entity>);

/// Links a group to the vehicle that it was formed for.
#[derive(Component)]
#[relationship(relationship_target = Crews)]
pub struct CrewOf(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = CrewOf)]
pub struct Crews(Vec<Entity>);
