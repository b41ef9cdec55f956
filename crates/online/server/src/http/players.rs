//! The admin's routes for who plays: the list, kicks and bans.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use dragnet_net::Role;
use serde::Deserialize;
use serde_json::json;

use super::fault::{Fault, bad};
use super::shared::{Answer, App, Shared};
use crate::bans::{Ban, HashedKey, MAX_BANS};
use crate::players::{BANNED, Players};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Named {
    name: String,
}

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/v1/players", get(players))
        .route("/v1/kick", post(kick))
        .route("/v1/bans", get(bans))
        .route("/v1/ban", post(ban))
        .route("/v1/unban", post(unban))
}

fn name_in(body: &[u8]) -> Result<String, Fault> {
    let named = serde_json::from_slice::<Named>(body);
    Ok(named.map_err(|error| bad(format!(r#"write {{"name": "…"}}: {error}"#)))?.name)
}

fn unwritten(error: anyhow::Error) -> Fault {
    Fault(StatusCode::INSUFFICIENT_STORAGE, format!("could not write the bans: {error}"))
}

async fn players(State(shared): App) -> Answer {
    let list = shared.ask(|game, run| {
        let describe = |(id, role): (&u64, &Role)| {
            let (is_ready, is_player) =
                (game.players.browsers.get(id), matches!(role, Role::Player(_)));
            let status = run.simulation().player_status(role.name()).filter(|_| is_player);
            json!({
                "name": role.name(),
                "spectator": !is_player,
                "browser": is_ready.is_some(),
                "ready": is_player && is_ready != Some(&false),
                "life": status.map(|it| it.life),
            })
        };
        game.players.connected.iter().map(describe).collect::<Vec<_>>()
    });
    let mut list = list.await?;
    list.sort_by(|a, b| a["name"].as_str().cmp(&b["name"].as_str()));
    Ok(Json(list.into()))
}

async fn kick(State(shared): App, body: Bytes) -> Answer {
    let name = name_in(&body)?;
    let absent = Fault(StatusCode::NOT_FOUND, format!("nobody named {name:?} is connected"));
    let kicked = Json(json!({ "kicked": name }));
    let cause = "an admin has sent you off";
    let kick = shared.ask(move |game, _| game.players.dismiss(cause, |role| role.name() == name));
    kick.await?.then_some(kicked).ok_or(absent)
}

async fn bans(State(shared): App) -> Answer {
    let describe =
        |it: &Ban| json!({ "name": it.name, "by_key": it.key.is_some(), "address": it.address });
    shared.with_bans(move |bans| Json(bans.all().iter().map(describe).collect())).await
}

async fn ban(State(shared): App, body: Bytes) -> Answer {
    let name = name_in(&body)?;
    Players::check_name(&name).map_err(bad)?;
    let (banned, known) = (name.clone(), name.clone());
    let found = shared.ask(move |game, _| {
        let Players { notes, connected, .. } = &game.players;
        let digest = notes.roster.get(&known).filter(|it| !it.is_empty()).cloned();
        let saved =
            digest.map(|digest| HashedKey { salt: notes.salt.clone(), name: known, digest });
        (saved, Vec::from_iter(connected.values().map(|it| it.name().to_owned())))
    });
    let (saved, others) = found.await?;
    let names = shared.with_bans(move |bans| match bans.all().len() < MAX_BANS {
        true => bans.ban(&banned, saved, &others).map_err(unwritten),
        false => Err(Fault(StatusCode::CONFLICT, format!("there are {MAX_BANS} bans already"))),
    });
    let names = names.await??;
    tracing::info!(name, "an admin banned a player");
    let bar = shared.ask(move |game, _| {
        game.players.dismiss(BANNED, |role| matches!(role, Role::Player(it) if names.contains(it)));
        game.players.barred.extend(names);
    });
    bar.await.map(|()| Json(json!({ "banned": name })))
}

async fn unban(State(shared): App, body: Bytes) -> Answer {
    let name = name_in(&body)?;
    let absent = Fault(StatusCode::NOT_FOUND, format!("nobody named {name:?} is banned"));
    let answer = Json(json!({ "unbanned": name }));
    shared
        .with_bans(move |bans| bans.unban(&name))
        .await?
        .map_err(unwritten)?
        .then_some(())
        .ok_or(absent)?;
    // Those who are still banned get no new token.
    shared.ask(|game, _| game.players.barred.clear()).await.map(|()| answer)
}
