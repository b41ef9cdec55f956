//! What both ends must agree on.

use std::time::Duration;

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::renet::{ChannelConfig, ConnectionConfig, SendType};
use bevy_replicon_renet::{RenetChannelsExt, RepliconRenetClientPlugin, RepliconRenetServerPlugin};
use dragnet_view::{Alteration, Happened, Identity, Insight, Looks, PlayerRequest, Pose, Stage};
use serde::{Deserialize, Serialize};

use crate::mission::MissionNews;
use crate::nearby::NearbyEvents;
use crate::{Input, OwnState};

/// It rises with any change to what this file registers. Replicon compares the types' paths too.
pub const PROTOCOL: u32 = 9;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The most that one update sends one client. More would overflow a usual socket's buffer.
pub(crate) const BYTES_PER_UPDATE: usize = 60_000;
/// The most that may wait in one channel.
pub(crate) const CHANNEL_BYTES: usize = 5 << 20;
/// A lost message is sent again after this long. Frames wait for the figures that they bring.
const RESEND_TIME: Duration = Duration::from_millis(150);

/// The reliable channels that a slow client could fill.
#[derive(Resource)]
pub(crate) struct ReliableChannels {
    pub bulletins: usize,
    pub events: usize,
    pub alterations: usize,
}

/// An app that has replicon already keeps it as it is.
pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<StatesPlugin>() {
        app.add_plugins(StatesPlugin);
    }
    if !app.is_plugin_added::<RepliconSharedPlugin>() {
        app.add_plugins(RepliconPlugins);
    }
    if !app.is_plugin_added::<RepliconRenetClientPlugin>() {
        app.add_plugins(RepliconRenetClientPlugin);
    }
    if !app.is_plugin_added::<RepliconRenetServerPlugin>() {
        app.add_plugins(RepliconRenetServerPlugin);
    }
    app.add_message::<Happened>()
        .replicate::<ServerClock>()
        .replicate::<Identity>()
        .replicate::<Looks>()
        .replicate_as::<Pose, PackedPose>()
        .add_client_message::<Input>(Channel::Unreliable)
        .add_client_message::<PlayerRequest>(Channel::Ordered)
        .add_server_message::<MissionNews>(Channel::Unreliable)
        .add_server_message::<OwnState>(Channel::Unreliable)
        .make_message_independent::<OwnState>();
    let next = app.world().resource::<RepliconChannels>().server_channels().len();
    app.add_server_message::<Bulletin>(Channel::Ordered)
        .add_server_message::<NearbyEvents>(Channel::Ordered)
        .add_server_message::<AlterationNews>(Channel::Ordered)
        .make_message_independent::<AlterationNews>()
        .insert_resource(ReliableChannels {
            bulletins: next,
            events: next + 1,
            alterations: next + 2,
        });
}

pub(crate) fn connection_config(channels: &RepliconChannels) -> ConnectionConfig {
    let tuned = |mut channel: ChannelConfig| {
        if let SendType::ReliableOrdered { resend_time } = &mut channel.send_type {
            *resend_time = RESEND_TIME;
        }
        ChannelConfig { max_memory_usage_bytes: CHANNEL_BYTES, ..channel }
    };
    ConnectionConfig {
        available_bytes_per_tick: BYTES_PER_UPDATE as u64,
        server_channels_config: channels.server_configs().into_iter().map(tuned).collect(),
        client_channels_config: channels.client_configs().into_iter().map(tuned).collect(),
    }
}

/// The server's time, on an entity of its own that every client has.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServerClock {
    /// The round's number, which tells one round from the next. Its true seed is secret.
    pub seed: u64,
    /// The tick that the poses are from.
    pub tick: u64,
    /// How far the escape has got.
    pub stage: Stage,
    /// The digest of the round's map and vehicles. A client fetches them again when it changes.
    #[doc(hidden)]
    pub scene: u64,
}

impl ServerClock {
    #[doc(hidden)]
    pub fn new(round: u64, tick: u64, stage: Stage, scene: u64) -> Self {
        Self { seed: round, tick, stage, scene }
    }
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

/// What has changed since the last one, of the gates, gaps and obstacles that a client knows of.
#[derive(Message, Serialize, Deserialize)]
pub(crate) struct AlterationNews(pub Vec<Alteration>);

/// Poses are most of the traffic, so their angles go as small whole numbers.
#[derive(Serialize, Deserialize)]
struct PackedPose {
    position: [f32; 3],
    rotation: [i16; 4],
    steer: i8,
    turret: i16,
    aim: Option<[i16; 3]>,
}

const STEPS_PER_UNIT: f32 = 8000.0;
const STEPS_PER_LOCK: f32 = 100.0;

impl From<Pose> for PackedPose {
    fn from(Pose { position, rotation, steer, turret, aim, .. }: Pose) -> Self {
        let pack = |figure: f32| (figure * STEPS_PER_UNIT).round() as i16;
        Self {
            position,
            rotation: rotation.map(pack),
            steer: (steer * STEPS_PER_LOCK).round() as i8,
            turret: pack(turret),
            aim: aim.map(|aim| aim.map(pack)),
        }
    }
}

#[doc(hidden)]
impl From<PackedPose> for Pose {
    fn from(packed: PackedPose) -> Self {
        let (mut pose, unpack) = (Self::default(), |steps: i16| f32::from(steps) / STEPS_PER_UNIT);
        (pose.position, pose.steer, pose.turret) =
            (packed.position, f32::from(packed.steer) / STEPS_PER_LOCK, unpack(packed.turret));
        pose.aim = packed.aim.map(|aim| aim.map(unpack));
        pose.rotation = Vec4::from(packed.rotation.map(unpack)).normalize_or(Vec4::W).into();
        pose
    }
}
