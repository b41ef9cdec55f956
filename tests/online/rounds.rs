//! Starting rounds, holding them, and reading their journal and review.

use bevy::prelude::*;
use dragnet::Join;
use dragnet::view::Landscape;
use serde_json::{Value, json};

use super::field;
use crate::support::{Client, Game, Seat, Served, TOKEN, eventually};

const OTHER: &str = r#"Scenario(version: 2, name: "other", map: "proving-ground", time_limit: 3000, player_start: Xz(100, -200),
    places: {"well": Xz(100, -150)}, until: After(event: "message.said"), script: [])"#;

#[test]
fn another_mission_keeps_every_player_and_outlasts_a_kill() {
    let shell = field("");
    shell.write("other.ron", OTHER);
    let server = Served::start(shell.folder(), "s.ron");
    let mut bert = Game::join(&Join::player(&server.url, "bert"), |_: &mut App| {});
    let mut anna = Seat::join(&server.url, ("anna", "hers"), &[]);
    server.call("/v1/save", Some(""));
    let begun = server
        .call("/v1/round", Some(r#"{"scenario": "other.ron", "seed": 7, "difficulty": "Hard"}"#));
    assert_eq!(
        begun,
        json!({ "scenario": "other", "seed": 7, "difficulty": "Hard", "saved": true })
    );
    anna.until(|it| it.charts == 2 && it.x_of("anna") < 150.0);
    bert.until("he has the new map", |it| {
        it.app.world().resource::<Landscape>().places().contains_key("well")
    });
    bert.until("he is at the new start", |it| {
        it.get::<dragnet::Pose>("bert").is_some_and(|it| it.position[0] < 150.0)
    });
    assert_eq!(server.call("/v1/players", None).as_array().unwrap().len(), 2);
    drop(server);

    let server = Served::start(shell.folder(), "s.ron");
    let played = || ["scenario", "difficulty"].map(|it| server.status()[it].clone());
    assert_eq!(
        (played(), &server.status()["seed"]),
        (["other", "Hard"].map(Value::from), &json!(7))
    );
    server.call("/v1/actions", Some(r#"Say(text: "over")"#));
    eventually("the next round", || server.status()["seed"] != 7);
    assert!(server.status()["seed"].as_u64() > Some(1000), "the next seed is secret again");
    assert_eq!(played(), ["other", "Hard"]);
    server.call("/v1/round", Some(r#"{"scenario": "field"}"#));
    assert_eq!(played(), ["field", "Hard"]);
    drop(server);
    assert_eq!(Served::start(shell.folder(), "s.ron --fresh").status()["difficulty"], "Normal");
}

#[test]
fn a_change_of_difficulty_keeps_the_flags_and_a_bad_request_changes_nothing() {
    let (shell, elsewhere) = (field(""), field(""));
    shell.write("bad.ron", "Scenario(version: 2, nmae: 1)");
    let server = Served::start(shell.folder(), "s.ron --set name=renamed --seed 4");
    for (body, cause) in [
        (json!({ "scenario": "nonesuch" }), "bad.ron"),
        (json!({ "scenario": "bad.ron" }), "nmae"),
        (json!({ "scenario": elsewhere.path("s.ron") }), "own folders"),
        (json!({ "scenario": "dragnet-data/admin-token" }), "own folders"),
        (json!({ "difficulty": "Brutal" }), "Easy"),
        (json!({ "sede": 1 }), "sede"),
    ] {
        let (status, answer) = server.call_as(Some(TOKEN), "/v1/round", Some(&body.to_string()));
        assert!(status == 400 && answer.contains(cause), "{status} {answer}");
    }
    let begun = server.call("/v1/round", Some(r#"{"difficulty": "Easy"}"#));
    assert_eq!(
        begun,
        json!({ "scenario": "renamed", "seed": 5, "difficulty": "Easy", "saved": true })
    );
}

#[test]
fn each_round_is_held_until_enough_players_are_ready() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron --wait-for 2");
    let mut bert = Client::join(&Join::player(&server.url, "bert"));
    eventually("he is in", || bert.update().clock().is_some());
    let mut anna = Seat::join(&server.url, ("anna", "hers"), &[]);
    for _ in 0..2 {
        anna.until(|it| it.told["lobby"]["waiting"] == json!([1, 2]));
        (0..5).for_each(|_| anna.read());
        assert_eq!(server.tick(), 0);
        anna.send(json!("ready")).until(|it| it.told["tick"].as_u64() > Some(0));
        bert.update();
        server.call("/v1/round", Some(""));
    }
    server.call("/v1/resume", Some(""));
    eventually("an admin starts it", || server.tick() > 0);
    shell.refuses("serve s.ron --wait-for 33", &["wait_for"]);
}

#[test]
fn the_journal_comes_whole_in_pages_and_the_last_round_has_a_review() {
    let shell = field(
        r#"(when: Every(0.1), then: Do([Add(counter: "n"), Add(counter: "n"), Add(counter: "n")]))"#,
    );
    let server = Served::start(shell.folder(), "s.ron");
    assert_eq!(server.call_as(Some(TOKEN), "/v1/review", None).0, 404);
    let (mut since, mut values) = (0, Vec::new());
    eventually("more than the tail holds", || {
        server.call("/v1/actions", Some(r#"Add(counter: "n")"#));
        let page = server.call(&format!("/v1/journal?since={since}&limit=20"), None);
        for event in page.as_array().unwrap() {
            values.extend(event["value"].as_u64());
            since = event["tick"].as_u64().unwrap() + 1;
        }
        values.len() > 1100
    });
    assert!(values.iter().copied().eq(1..=values.len() as u64), "{values:?}");
    assert_eq!(server.call("/v1/journal?since=0&limit=1", None)[0]["value"], 1);
    assert_eq!(server.call(&format!("/v1/journal?since={}", u64::MAX), None), json!([]));

    server.call("/v1/round", Some(""));
    let (status, page) = server.call_as(Some(TOKEN), "/v1/review", None);
    assert!(status == 200 && page.starts_with(dragnet_page::REVIEW_START));
    assert!(server.call("/v1/journal?since=0", None).as_array().unwrap().len() < 1000);
}
