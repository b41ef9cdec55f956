//! Players in browsers. Each is a client of the relay like any other, but for how his messages travel.
//!
//! What the other systems address to him is gathered here into a *parcel* for each frame. So he
//! has no filter of his own, and his input meets the same checks.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use bevy_replicon::shared::backend::connected_client::{NetworkId, NetworkIdMap};
use dragnet_view::{Alterations, Figure, MissionStatus, PlayerRequest, PlayerStatus};

use crate::alterations::Told;
use crate::audience::tell_players;
use crate::inputs::Allowance;
use crate::line::Line;
use crate::mission::MissionNews;
use crate::nearby::NearbyEvents;
use crate::peer::{Admitted, Arrived, Browser};
use crate::replication::{Replicator, Shown};
use crate::{Claim, Inbound, Input, OwnState, ServerClock};

/// The most events that wait for a browser that is behind.
const EVENTS_WAITING: usize = 256;

pub(crate) fn plugin(app: &mut App) {
    let post = post_parcels.run_if(resource_changed::<ServerTick>);
    let systems = (gather_messages, post).chain().after(tell_players).before(ServerSystems::Send);
    app.add_systems(PostUpdate, systems);
}

/// It must not block, and says whether it took what it was given.
pub type Letterbox = Box<dyn Fn(ToBrowser) -> bool + Send + Sync>;

pub enum ToBrowser {
    Parcel(Box<Parcel>),
    /// Why he is dismissed, in words for him.
    Farewell(String),
}

/// All that he may know now. One that he misses is made good by the next.
pub struct Parcel {
    pub clock: ServerClock,
    pub figures: Vec<Figure>,
    pub status: Option<PlayerStatus>,
    pub alterations: Arc<Alterations>,
    /// If there is news of it.
    pub mission: Option<MissionStatus>,
    /// The journal's lines, as JSON.
    pub events: Vec<String>,
}

pub enum FromBrowser {
    Arrived(Claim, Letterbox),
    Input(Input),
    Request(PlayerRequest),
    Chat(String),
    Ready,
    Left,
}

#[derive(Component)]
pub(crate) struct Outbox {
    pub letterbox: Letterbox,
    status: Option<PlayerStatus>,
    mission: Option<MissionStatus>,
    events: Vec<String>,
}

pub(crate) fn hear_browser(
    In((id, message)): In<(u64, FromBrowser)>,
    (ids, line): (Res<NetworkIdMap>, Res<Line>),
    mut allowances: Query<&mut Allowance, With<Browser>>,
    mut inputs: MessageWriter<FromClient<Input>>,
    mut requests: MessageWriter<FromClient<PlayerRequest>>,
    mut commands: Commands,
) {
    let client = ids.get(&NetworkId::new(id)).copied();
    match (message, client) {
        (FromBrowser::Arrived(claim, letterbox), _) => {
            let outbox = Outbox { letterbox, status: None, mission: None, events: Vec::new() };
            let state = (Allowance::default(), Told::default(), Shown::default(), outbox);
            commands.spawn((Browser, NetworkId::new(id), Arrived(claim.role.clone()), state));
            line.inbound.send(Inbound::Seated(id, claim)).ok();
        }
        (_, None) => {}
        (FromBrowser::Input(message), Some(client)) => {
            inputs.write(FromClient { client_id: client.into(), message });
        }
        (FromBrowser::Request(message), Some(client)) => {
            requests.write(FromClient { client_id: client.into(), message });
        }
        (FromBrowser::Chat(text), Some(client)) => {
            match allowances.get_mut(client).is_ok_and(|mut it| it.take_chat()) {
                true => _ = line.inbound.send(Inbound::Chat(id, text)),
                false => line.count_refusal(),
            }
        }
        (FromBrowser::Ready, Some(_)) => _ = line.inbound.send(Inbound::Ready(id)),
        (FromBrowser::Left, Some(client)) => commands.entity(client).despawn(),
    }
}

fn gather_messages(
    mut states: MessageReader<ToClients<OwnState>>,
    mut missions: MessageReader<ToClients<MissionNews>>,
    mut events: MessageReader<ToClients<NearbyEvents>>,
    mut outboxes: Query<&mut Outbox>,
) {
    let mut deliver = |targets: &SendTargets, put: &dyn Fn(&mut Outbox)| {
        if let SendTargets::Single(ClientId::Client(client)) = *targets
            && let Ok(mut outbox) = outboxes.get_mut(client)
        {
            put(&mut outbox);
        }
    };
    for ToClients { targets, message } in states.read() {
        deliver(targets, &|it| it.status.clone_from(&message.status));
    }
    for ToClients { targets, message } in missions.read() {
        deliver(targets, &|it| it.mission = Some(message.0.clone()));
    }
    for ToClients { targets, message } in events.read() {
        deliver(targets, &|it| {
            it.events.extend_from_slice(&message.0);
            it.events.drain(..it.events.len().saturating_sub(EVENTS_WAITING));
        });
    }
}

fn post_parcels(
    mut browsers: Query<(&mut Outbox, &Shown, &Told), With<Admitted>>,
    clock: Single<&ServerClock>,
    replicator: Res<Replicator>,
) {
    for (mut outbox, shown, told) in &mut browsers {
        let parcel = Parcel {
            clock: **clock,
            figures: replicator.figures(shown).cloned().collect(),
            status: outbox.status.clone(),
            alterations: told.0.clone(),
            mission: outbox.mission.clone(),
            events: outbox.events.clone(),
        };
        if (outbox.letterbox)(ToBrowser::Parcel(parcel.into())) {
            (outbox.mission, outbox.events) = (None, Vec::new());
        }
    }
}
