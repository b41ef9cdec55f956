//! What both ends must agree on.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::renet::{ChannelConfig, ConnectionConfig};
use bevy_replicon_renet::{RenetChannelsExt, RepliconRenetPlugins};
use dragnet_view::{Control, Identity, Insight, Looks, Pose, Stage};
use serde::{Deserialize, Serialize};

use crate::mission::MissionNews;

/// It rises with any change to what this file registers.
pub const PROTOCOL: u32 = 4;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The most that one update sends one client. More would overflow a usual socket's buffer.
pub(crate) const BYTES_PER_UPDATE: usize = 60_000;
/// The most that may wait in one channel.
pub(crate) const CHANNEL_BYTES: usize = 5 << 20;

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<StatesPlugin>() {
        app.add_plugins(StatesPlugin);
    }
    // The relay sends when it has a frame, not on a schedule.
    let server = ServerPlugin { tick_schedule: None, ..default() };
    app.add_plugins((RepliconPlugins.set(server), RepliconRenetPlugins))
        .replicate::<ServerClock>()
        .replicate::<Identity>()
        .replicate::<Looks>()
        .replicate_as::<Pose, PackedPose>()
        .add_client_message::<Input>(Channel::Unreliable)
        .add_client_message::<PlayerRequest>(Channel::Ordered)
        .add_server_message::<MissionNews>(Channel::Unreliable)
        .add_server_message::<Bulletin>(Channel::Ordered);
}

pub(crate) fn connection_config(world: &World) -> ConnectionConfig {
    let channels = world.resource::<RepliconChannels>();
    let sized = |channel| ChannelConfig { max_memory_usage_bytes: CHANNEL_BYTES, ..channel };
    ConnectionConfig {
        available_bytes_per_tick: BYTES_PER_UPDATE as u64,
        server_channels_config: channels.server_configs().into_iter().map(sized).collect(),
        client_channels_config: channels.client_configs(),
    }
}

/// The server's time, on an entity of its own that every client has.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServerClock {
    /// The round's seed, which tells one round from the next.
    pub seed: u64,
    /// The tick that the poses are from.
    pub tick: u64,
    /// How far the escape has got.
    pub stage: Stage,
}

impl ServerClock {
    #[doc(hidden)]
    pub fn new(seed: u64, tick: u64, stage: Stage) -> Self {
        Self { seed, tick, stage }
    }
}

/// A player's control. A lost one is made good by the next, and the count puts them in order.
#[derive(Message, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Input {
    pub count: u64,
    pub control: Control,
}

/// Write it as a Bevy message, to do something once.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayerRequest {
    /// Get into the nearest vehicle in reach. In one that stands, take the wheel.
    Enter,
    /// Get out.
    Leave,
    /// Take a weapon and magazines from the nearest stopped vehicle, body or stock in reach.
    Scavenge,
    /// Throw a stone ahead, which makes a noise where it lands.
    Throw,
}

/// A Bevy message that spectators get twice a second.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bulletin {
    /// Orders, states, messages and beliefs.
    pub insight: Insight,
    /// The journal's lines since the last one, as JSON.
    pub events: Vec<String>,
}

impl Bulletin {
    #[doc(hidden)]
    pub fn new(insight: Insight, events: Vec<String>) -> Self {
        Self { insight, events }
    }
}

/// Poses are most of the traffic, so their angles go as small whole numbers.
#[derive(Serialize, Deserialize)]
struct PackedPose {
    position: [f32; 3],
    rotation: [i16; 4],
    steer: i8,
    turret: i16,
}

const STEPS_PER_UNIT: f32 = 8000.0;
const STEPS_PER_LOCK: f32 = 100.0;

impl From<Pose> for PackedPose {
    fn from(Pose { position, rotation, steer, turret, .. }: Pose) -> Self {
        let pack = |figure: f32| (figure * STEPS_PER_UNIT).round() as i16;
        Self {
            position,
            rotation: rotation.map(pack),
            steer: (steer * STEPS_PER_LOCK).round() as i8,
            turret: pack(turret),
        }
    }
}

#[doc(hidden)]
impl From<PackedPose> for Pose {
    fn from(packed: PackedPose) -> Self {
        let (mut pose, unpack) = (Self::default(), |steps: i16| f32::from(steps) / STEPS_PER_UNIT);
        (pose.position, pose.steer, pose.turret) =
            (packed.position, f32::from(packed.steer) / STEPS_PER_LOCK, unpack(packed.turret));
        pose.rotation = Vec4::from(packed.rotation.map(unpack)).normalize_or(Vec4::W).into();
        pose
    }
}
