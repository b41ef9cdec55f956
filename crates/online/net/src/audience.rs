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
use crate::line::{Untold, Witnessed};
use crate::nearby::NearbyEvents;
use crate::pacing::has_room;
use crate::protocol::ReliableChannels;
use crate::replication::{Shown, hide_the_unseen};

/// What anyone would notice of a person or a vehicle that he is shown.
const VISIBLE: [&str; 19] = [
    "person.taken_down",
    "person.surrendered",
    "dog.barked",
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
const PRIVATE: [&str; 7] = [
    "radio.overheard",
    "radio.taken",
    "bots.told",
    "action.refused",
    "weapon.blocked",
    "weapon.emptied",
    "cargo.looted",
];
const OF_THE_MISSION: [&str; 3] = ["objective.", "round.", "charge."];

pub(crate) fn plugin(app: &mut App) {
    let system = tell_players.after(hide_the_unseen).before(ServerSystems::Send);
    app.init_resource::<Untold>()
        .add_systems(PostUpdate, system.run_if(resource_changed::<ServerTick>));
}

enum Audience<'a> {
    All,
    One(&'a str),
    /// Only he, and he is not told the name of the unit that did it.
    Subject(&'a str),
    /// Those who are shown this figure.
    Witnesses(Entity),
    /// These connections. Only those who are shown that figure learn that it was he who did it.
    Bystanders(&'a [u64], Option<Entity>),
}

fn audience<'a>(
    Witnessed { entry, by }: &'a Witnessed,
    figures: &Query<(Entity, &Identity)>,
) -> Option<Audience<'a>> {
    let (kind, who) = (entry.kind(), entry.text("who"));
    let figure = || figures.iter().find(|it| Some(it.1.name.as_str()) == who).map(|it| it.0);
    if !by.is_empty() {
        Some(Audience::Bystanders(by, figure()))
    } else if kind == "message.said" {
        Some(entry.text("to").map_or(Audience::All, Audience::One))
    } else if kind == "person.challenged" {
        who.map(Audience::Subject)
    } else if PRIVATE.contains(&kind) {
        who.map(Audience::One)
    } else if VISIBLE.contains(&kind) {
        figure().map(Audience::Witnesses)
    } else {
        OF_THE_MISSION.iter().any(|start| kind.starts_with(start)).then_some(Audience::All)
    }
}

fn without(entry: &JournalEntry, field: &str) -> String {
    let mut line = serde_json::json!(entry);
    line.as_object_mut().and_then(|fields| fields.shift_remove(field));
    line.to_string()
}

pub(crate) fn tell_players(
    mut untold: ResMut<Untold>,
    players: Query<(Entity, &NetworkId, &Player, &Shown, Option<&ClientVisibility>)>,
    figures: Query<(Entity, &Identity)>,
    (server, channels): (Res<RenetServer>, Res<ReliableChannels>),
    mut messages: MessageWriter<ToClients<NearbyEvents>>,
) {
    let Untold { events: entries, heard } = std::mem::take(&mut *untold);
    let audiences = entries.iter().filter_map(|it| Some((audience(it, &figures)?, &it.entry)));
    let lines: Vec<_> =
        audiences.map(|(to, entry)| (to, entry, serde_json::json!(entry).to_string())).collect();
    for (client, id, player, shown, visibility) in &players {
        // A host's own filters may hide more.
        let is_shown = |figure| {
            shown.0.contains_key(&figure) && visibility.is_none_or(|it| it.get(figure).is_empty())
        };
        let for_him = |(audience, entry, line): &(Audience, &JournalEntry, String)| match *audience
        {
            Audience::All => Some(line.clone()),
            Audience::One(name) => (name == player.name()).then(|| line.clone()),
            Audience::Subject(name) => (name == player.name()).then(|| without(entry, "by")),
            Audience::Witnesses(figure) => is_shown(figure).then(|| line.clone()),
            Audience::Bystanders(ids, _) if !ids.contains(&id.get()) => None,
            Audience::Bystanders(_, doer) if doer.is_some_and(is_shown) => Some(line.clone()),
            Audience::Bystanders(..) => Some(without(entry, "who")),
        };
        let heard = heard
            .iter()
            .filter(|it| it.0 == id.get())
            .map(|it| serde_json::json!(it.1).to_string());
        let own: Vec<String> = lines.iter().filter_map(for_him).chain(heard).collect();
        if !own.is_empty() && has_room(&server, id, channels.events) {
            let targets = SendTargets::Single(client.into());
            messages.write(ToClients { targets, message: NearbyEvents(own) });
        }
    }
}
