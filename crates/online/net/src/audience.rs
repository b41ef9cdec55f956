//! Tells each player of the events that he could know of.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::shared::backend::connected_client::NetworkId;
use bevy_replicon_renet::RenetServer;
use dragnet_core::JournalEntry;
use dragnet_view::Identity;

use crate::Player;
use crate::line::Untold;
use crate::nearby::NearbyEvents;
use crate::pacing::has_room;
use crate::protocol::ReliableChannels;
use crate::replication::hide_the_unseen;

/// What anyone would notice of a person or a vehicle that he is shown.
const VISIBLE: [&str; 16] = [
    "weapon.fired",
    "weapon.reloaded",
    "person.wounded",
    "person.healed",
    "person.fainted",
    "person.woke",
    "person.revived",
    "person.freed",
    "person.respawned",
    "person.killed",
    "person.captured",
    "person.seated",
    "vehicle.damaged",
    "vehicle.destroyed",
    "vehicle.immobilised",
    "vehicle.collided",
];
const PRIVATE: [&str; 4] = ["action.refused", "weapon.blocked", "weapon.emptied", "cargo.looted"];
const OF_THE_MISSION: [&str; 4] = ["objective.", "round.", "charge.", "obstacle."];

pub(crate) fn plugin(app: &mut App) {
    let system = tell_players.after(hide_the_unseen).before(ServerSystems::Send);
    app.init_resource::<Untold>()
        .add_systems(PostUpdate, system.run_if(resource_changed::<ServerTick>));
}

enum Audience<'a> {
    All,
    One(&'a str),
    /// Those who are shown this figure.
    Witnesses(Entity),
}

fn audience<'a>(
    entry: &'a JournalEntry,
    figures: &Query<(Entity, &Identity)>,
) -> Option<Audience<'a>> {
    let (kind, who) = (entry.kind(), entry.text("who"));
    if kind == "message.said" {
        Some(entry.text("to").map_or(Audience::All, Audience::One))
    } else if PRIVATE.contains(&kind) {
        who.map(Audience::One)
    } else if VISIBLE.contains(&kind) {
        figures
            .iter()
            .find(|it| Some(it.1.name.as_str()) == who)
            .map(|it| Audience::Witnesses(it.0))
    } else {
        OF_THE_MISSION.iter().any(|start| kind.starts_with(start)).then_some(Audience::All)
    }
}

fn tell_players(
    mut untold: ResMut<Untold>,
    players: Query<(Entity, &NetworkId, &Player, &ClientVisibility)>,
    figures: Query<(Entity, &Identity)>,
    (server, channels): (Res<RenetServer>, Res<ReliableChannels>),
    mut messages: MessageWriter<ToClients<NearbyEvents>>,
) {
    let Untold { events: entries, heard } = std::mem::take(&mut *untold);
    let line = |entry| Some((audience(entry, &figures)?, serde_json::json!(entry).to_string()));
    let lines: Vec<_> = entries.iter().filter_map(line).collect();
    for (client, id, player, visibility) in &players {
        let is_for_him = |line: &&(Audience, String)| match line.0 {
            Audience::All => true,
            Audience::One(name) => name == player.name(),
            Audience::Witnesses(figure) => visibility.get(figure).is_empty(),
        };
        let heard = heard
            .iter()
            .filter(|it| it.0 == id.get())
            .map(|it| serde_json::json!(it.1).to_string());
        let own: Vec<String> =
            lines.iter().filter(is_for_him).map(|line| line.1.clone()).chain(heard).collect();
        if !own.is_empty() && has_room(&server, id, channels.events) {
            let targets = SendTargets::Single(client.into());
            messages.write(ToClients { targets, message: NearbyEvents(own) });
        }
    }
}
