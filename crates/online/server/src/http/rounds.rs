//! The admin's routes for what is played.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use dragnet_sim::Difficulty;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::oneshot;

use super::fault::bad;
use super::shared::{Answer, App, Shared, aside};
use crate::data::SaveKind;
use crate::rounds::prepare;
use crate::seeds::seeded;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    scenario: Option<String>,
    seed: Option<u64>,
    difficulty: Option<Difficulty>,
}

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/v1/round", post(start_round)).route("/v1/choices", get(choices))
}

async fn choices(State(shared): App) -> Answer {
    let missions = shared.missions.clone();
    let scenario = shared.staged.borrow().scenario.clone();
    let formations = Vec::from_iter(scenario.setup().catalog.formations.keys());
    Ok(Json(
        json!({ "missions": aside(move || missions.names()).await?, "formations": formations }),
    ))
}

/// The old round plays on while the new one is built. It answers once the new one is in a save.
async fn start_round(State(shared): App, body: Bytes) -> Answer {
    let Wanted { scenario, seed, difficulty } = match body.trim_ascii() {
        [] => Wanted::default(),
        text => serde_json::from_slice(text).map_err(bad)?,
    };
    let last = shared.ask(|game, run| (game.players.notes.choice.clone(), run.scenario().clone()));
    let ((last_choice, last), missions) = (last.await?, shared.missions.clone());
    let built = aside(move || -> anyhow::Result<_> {
        let choice = missions.choose(last_choice, scenario, difficulty);
        let mission = missions.open(&choice)?;
        let next = match seed {
            Some(seed) => mission.with_seed(seed),
            None => seeded(&mission, (last.name() == mission.name()).then(|| last.seed()))?,
        };
        Ok((choice, mission, prepare(next)?))
    });
    let (choice, mission, next) = built.await?.map_err(|error| bad(format!("{error:#}")))?;
    let (reply, written) = oneshot::channel();
    let begun = shared.ask(move |game, run| {
        tracing::info!(scenario = choice.scenario, "an admin started a round");
        (game.scenario, game.players.notes.choice) = (mission, Some(choice));
        game.change_round(run, next);
        game.saver.as_ref().map(|it| it.offer(game.save_job(run, SaveKind::Auto, Some(reply))));
        let it = run.scenario();
        json!({ "scenario": it.name(), "seed": it.seed(), "difficulty": it.setup().difficulty })
    });
    let mut answer = begun.await?;
    answer["saved"] = matches!(written.await, Ok(Ok(_))).into();
    Ok(Json(answer))
}
