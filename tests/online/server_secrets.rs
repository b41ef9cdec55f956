//! What a server keeps from players: seeds, keys, unseen enemies, and routes that nobody asked to open.

use std::fs;

use bevy::prelude::*;
use dragnet::view::Source;
use dragnet::{Join, JournalEntry, ServerClock};
use dragnet_store::SaveHead;
use serde_json::Value;

use super::hosted_server::{Please, builder, obliging, protocol};
use crate::support::{Client, Game, Play, Served, Shell, at_once, eventually, loopback, walled};

fn brief_rounds() -> Shell {
    let shell = Shell::new();
    shell.write("s.ron", Play::text("", "").replace("time_limit: 1200", "time_limit: 1"));
    shell
}

fn first_seeds(server: &Served) -> Vec<u64> {
    let mut seeds = Vec::new();
    eventually("two rounds", || {
        seeds.push(server.status()["seed"].as_u64().unwrap());
        seeds.dedup();
        seeds.len() == 2
    });
    seeds
}

#[test]
fn each_round_has_a_seed_from_the_system_which_is_logged_and_recorded_and_told_to_no_player() {
    let mut all = Vec::new();
    for shell in [brief_rounds(), brief_rounds()] {
        let server = Served::start(shell.folder(), "s.ron --record r");
        let seeds = first_seeds(&server);
        let mut anna = Client::join(&Join::player(&server.url, "anna"));
        eventually("she is in", || anna.update().clock().is_some());
        assert!(anna.clock().is_some_and(|ServerClock { seed, .. }| (2..100).contains(&seed)));
        assert!(shell.read("log").contains(&format!("seed={}", seeds[0])));
        let mut recording =
            dragnet_store::Recording::open(fs::File::open(shell.path("r")).unwrap()).unwrap();
        let recorded: Vec<u64> = std::iter::from_fn(|| recording.next_part().unwrap())
            .filter_map(|part| {
                if let dragnet_store::Part::Start(save) = part {
                    Some(save.head.seed)
                } else {
                    None
                }
            })
            .collect();
        assert!(recorded.contains(&seeds[0]));
        all.extend(seeds);
    }
    all.sort_unstable();
    assert!(all[0] > 1000 && all.windows(2).all(|pair| pair[1] - pair[0] > 1000), "{all:?}");
}

#[test]
fn a_seed_that_is_given_is_played_and_then_the_next() {
    let shell = brief_rounds();
    let seeds = first_seeds(&Served::start(shell.folder(), "s.ron --seed 70"));
    assert!((70..99).contains(&seeds[0]) && seeds[1] == seeds[0] + 1, "{seeds:?}");
}

#[test]
fn a_name_is_safe_though_its_player_chose_no_key() {
    let shell = Shell::new();
    let server = Served::start(shell.write("s.ron", Play::text("", "")).folder(), "s.ron");
    let ask = |name: &str| {
        let body = format!(r#"{{"protocol": {}, "name": "{name}"}}"#, dragnet_net::PROTOCOL);
        server.call_as(None, "/v1/join", Some(&body))
    };
    let anna = Join::player(&server.url, "anna");
    let mut client = Client::join(&anna);
    eventually("she is in", || client.update().sees("anna").is_some());
    server.call("/v1/kick", Some(r#"{"name": "anna"}"#));
    assert!(ask("anna").0 == 409 && anna.clone().key("guess").request().is_err());
    assert!(anna.request().is_ok());
    assert!(serde_json::from_str::<Value>(&ask("ben").1).unwrap()["key"].is_string());
}

#[test]
fn equal_keys_are_stored_unlike_and_in_files_that_others_cannot_read() {
    let mut digests = Vec::new();
    for shell in [Shell::new(), Shell::new()] {
        let server =
            Served::start(shell.write("s.ron", Play::text("", "")).folder(), "s.ron --record r");
        for name in ["anna", "ben"] {
            let mut client = Client::join(&Join::player(&server.url, name).key("same"));
            eventually("he is in", || client.update().sees(name).is_some());
        }
        let path = shell.path(server.call("/v1/save", Some(""))["save"].as_str().unwrap());
        let notes = SaveHead::read(&mut fs::File::open(&path).unwrap()).unwrap().notes;
        digests.extend(["anna", "ben"].map(|name| notes[name].clone()));
        #[cfg(unix)]
        for private in [path, shell.path("r"), shell.path("dragnet-data/saves")] {
            assert_eq!(
                std::os::unix::fs::MetadataExt::mode(&private.metadata().unwrap()) & 0o007,
                0
            );
        }
    }
    digests.sort();
    digests.dedup();
    assert_eq!(digests.len(), 4);
}

#[test]
fn a_player_can_take_no_name_that_the_scenario_can_create() {
    let lines = r#"
        (when: At(900), then: Dispatch(source: "supply", from: Xz(-900, 0), to: Xz(900, 0))),
        (when: At(900), then: Reserve("spare")),
        (when: At(900), then: SpawnPatrol(name: "red", at: Xz(0, 0))),
        (when: At(900), then: Regroup(who: "red", group: "lost")),
        (when: Every(900), then: Resupply(source: "wave{n}", from: Xz(0, 0))),"#;
    let scenario = Play::parse(walled(&[]), "chaos: (until: 1, interval: 900),", lines).unwrap();
    let server = dragnet::server::builder(scenario).listen(loopback()).start().unwrap();
    for name in
        ["supply", "spare", "red", "lost", "wave12", "hq", "helicopter", "helicopter2", "chaos77"]
    {
        let refusal = server.join(name).request().err().map(|it| it.to_string());
        assert!(refusal.is_some_and(|it| it.contains("the scenario's")), "{name}");
    }
    assert!(server.join("wave").request().is_ok());
}

#[test]
fn an_enemy_who_is_only_heard_is_sent_as_a_rough_sound_and_not_as_a_body() {
    let script = at_once(&[
        r#"SpawnUnit(name: "p", at: Xz(-40, 0), formation: "jeep", facing: 90, stay: true)"#,
        r#"Order(who: "p", order: Patrol([Xz(60, 0), Xz(-60, 0)]))"#,
    ]);
    let map = walled(&[((0.0, -50.0), 900.0, 6.0)]);
    let scenario = Play::parse(map, "player_start: Xz(0, -100),", &script).unwrap();
    let server = dragnet::server::builder(scenario).listen(loopback()).start().unwrap();
    let mut anna = Game::on(Source::server(&server.join("anna")).unwrap(), |_: &mut App| {});
    anna.until("she has heard it for a while", |it| {
        assert!(it.get::<Transform>("p/0").is_none());
        it.count("sound.heard") >= 6
    });
    let place = |it: &JournalEntry| {
        Vec2::from(["x", "z"].map(|axis| it.get(axis).unwrap().as_f64().unwrap() as f32))
    };
    for sound in anna.journal.iter().filter(|it| it.kind() == "sound.heard") {
        assert_eq!((sound.text("by"), sound.text("sound")), (Some("anna"), Some("engine")));
        // Every spot of that stretch of road is 100 to 117 m from her, and seems as far.
        assert!((place(sound).distance(Vec2::new(0.0, -100.0)) - 112.5).abs() < 0.5, "{sound:?}");
    }
}

#[test]
fn the_http_routes_leave_loopback_only_when_that_is_asked_for_by_name() {
    let everywhere = ([0, 0, 0, 0], 0).into();
    let server = builder("", &[]).listen(everywhere).start().unwrap();
    assert!(
        server.http_address().ip().is_loopback() && server.game_address().ip().is_unspecified()
    );
    assert!(Game::join(&server.join("anna"), |_: &mut App| {}).status().is_some());
    let asked = builder("", &[]).http(everywhere).listen(loopback()).start().unwrap();
    assert!(asked.http_address().ip().is_unspecified());
}

#[test]
fn a_prisoner_whose_place_is_still_secret_is_not_sent() {
    let fields = r#"player_start: Xz(0, -100), objectives: [
        (name: "codes", at: [Xz(-60, -100)]),
        (name: "pilot", at: [Xz(0, 0), Xz(50, 0)], pick: true, after: ["codes"], free: ["pilot"])],"#;
    let script = at_once(&[r#"SpawnEscapee(name: "pilot", at: Objective("pilot"))"#]);
    let scenario = Play::parse(walled(&[((0.0, -50.0), 900.0, 6.0)]), fields, &script).unwrap();
    let server =
        dragnet::server::builder(scenario).listen(loopback()).plugin(obliging).start().unwrap();
    let mut anna = Game::join(&server.join("anna"), protocol);
    let seconds = |game: &Game| game.app.world().resource::<dragnet::view::Playback>().seconds();
    let joined = seconds(&anna);
    anna.until("time passes", |it| seconds(it) > joined + 1.5);
    assert!(anna.get::<Transform>("pilot").is_none());
    anna.send(Please(r#"Teleport(who: "anna", to: Xz(-60, -100))"#.into()));
    anna.until("she is told where he is", |it| it.get::<Transform>("pilot").is_some());
}
