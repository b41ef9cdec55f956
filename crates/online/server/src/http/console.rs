//! What the console draws. It asks several times a second, and so needs no place among the clients.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header;
use axum::routing::get;
use axum::{Json, Router};
use dragnet_page::Troupe;
use dragnet_sim::{MissionText, probe};
use serde::Deserialize;
use serde_json::json;

use super::fault::bad;
use super::health::trouble;
use super::shared::{Answer, App, Shared};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    /// The unit or escapee whose chains are wanted.
    about: Option<String>,
}

pub(super) fn routes() -> Router<Arc<Shared>> {
    let chart = async |State(shared): App| {
        let staged = shared.staged.borrow().clone();
        Shared::chart(staged).await.map(|it| ([(header::CONTENT_TYPE, "application/gzip")], it))
    };
    Router::new().route("/v1/chart", get(chart)).route("/v1/picture", get(picture))
}

async fn picture(State(shared): App, wanted: Result<Query<Wanted>, QueryRejection>) -> Answer {
    let Query(Wanted { about }) = wanted.map_err(|fault| bad(fault.body_text()))?;
    let copied = shared.ask(move |game, run| {
        let (scenario, simulation) = (run.scenario(), run.simulation());
        let head = json!({
            "round": game.players.notes.round,
            "scene": format!("{:016x}", game.staged.borrow().digest),
            "scenario": scenario.name(),
            "choice": game.players.notes.choice.as_ref().map_or(scenario.name(), |it| &it.scenario),
            "difficulty": scenario.setup().difficulty,
            "seed": scenario.seed().to_string(),
            "tick": simulation.tick(),
            "title": MissionText::new(&simulation.mission(), None).title,
            "lobby": *game.lobby.borrow(),
            "units": Vec::from_iter(simulation.units().into_iter().filter(|it| it.strength > 0).map(|it| it.name)),
            "is_jammed": probe::is_jammed(simulation),
            "tick_ms": game.load * 1000.0,
            "dropped_ticks": game.metrics.dropped_ticks.get(),
        });
        let latest = game.annals.chronicle.latest(simulation.seconds(), about.as_deref());
        (head, probe::figures(simulation), latest)
    });
    let (mut picture, figures, latest) = copied.await?;
    picture["trouble"] = trouble(&shared, Instant::now()).into();
    picture["moves"] = json!(Troupe::default().moves_to(figures.iter()));
    picture["latest"] = json!(latest);
    Ok(Json(picture))
}
