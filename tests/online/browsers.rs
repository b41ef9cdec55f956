//! A player's socket. `tests/browser` has the page itself.

use std::io::Write;

use bevy::prelude::*;
use dragnet::Join;
use dragnet::replicon::prelude::*;
use dragnet::server::Player;
use serde_json::json;

use super::field;
use crate::support::{Client, Seat, Served, eventually, loopback};

#[test]
fn a_browser_walks_and_chats_beside_a_player_on_udp_and_comes_back_to_his_body() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron");
    let mut bert = Client::join(&Join::player(&server.url, "bert"));
    let mut anna = Seat::join(&server.url, ("anna", "hers"), &[]);
    anna.until(|it| it.push([1.0, 0.0]).x_of("anna") > 210.0);
    eventually("he sees her", || bert.update().x_of("anna") > 205.0);
    anna.send(json!({ "chat": format!("hello\u{7}{}", "!".repeat(999)) }));
    let said = format!("anna: hello{}", "!".repeat(154));
    eventually("he reads it", || {
        let mission = &bert.update().app.world().resource::<dragnet::Mission>().0;
        mission.messages.iter().any(|it| it.text == said)
    });
    anna.send(json!({ "request": "Cut" }))
        .until(|it| it.told["captions"].to_string().contains("Cannot"));

    let thief = Seat::join(&server.url, ("anna", "his"), &[]);
    assert!(thief.farewell().unwrap().contains("another key"));
    let again = Seat::join(&server.url, ("anna", "hers"), &[]);
    assert!(again.x_of("anna") > 210.0);
    assert!(
        anna.until(|it| it.farewell().is_some()).farewell().unwrap().contains("somewhere else")
    );
    assert!(!shell.read("log").contains("hers"));
}

#[test]
fn a_browsers_input_is_held_to_the_same_ranges_and_rates() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron");
    let mut anna = Seat::join(&server.url, ("anna", "hers"), &[]);
    let turned =
        json!({ "push": [1, 0], "run": true, "brake": false, "stance": "Standing", "facing": 999 });
    anna.send(json!({ "keys": turned })).send(json!({ "keys": { "pose": [0, 0] } })).send(json!(7));
    eventually("they are refused", || server.metric("refused_inputs_total") == 3.0);
    let first = server.tick();
    (0..300).for_each(|_| _ = anna.push([1e30, 0.0]).push([9.0, 0.0]));
    eventually("most are refused", || server.metric("refused_inputs_total") > 300.0);
    let x = anna.until(|it| it.push([9.0, 0.0]).x_of("anna") > 203.0).x_of("anna");
    assert!(x - 200.0 <= 5.0 * (server.tick() - first) as f64 / 60.0 + 0.1, "{x}");

    let mut bert = Seat::join(&server.url, ("bert", "his"), &[]);
    bert.send(json!({ "chat": "x".repeat(5000) }));
    anna.socket.get_mut().write_all(&[0xff; 64]).unwrap();
    eventually("both are dropped", || server.call("/v1/players", None) == json!([]));
}

#[test]
fn a_browser_that_says_nothing_is_dropped_and_the_game_goes_on() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron");
    let mut nameless = Seat::open(&server.url, &[]).unwrap();
    let (mut anna, mut mute) =
        [("anna", "a"), ("mute", "b")].map(|it| Seat::join(&server.url, it, &[])).into();
    mute.push([0.0, 0.0]);
    anna.until(|it| {
        it.push([0.0, 0.0]);
        server.call("/v1/players", None)[1].is_null()
    });
    assert_eq!(server.call("/v1/players", None)[0]["name"], "anna");
    assert!(nameless.socket.read().is_err());
}

#[test]
fn only_the_servers_own_page_may_open_a_socket() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron");
    let refusal = |headers: &[(&'static str, &str)]| Seat::open(&server.url, headers).err();
    let named = [("host", "game.example.org"), ("origin", "https://game.example.org")];
    assert_eq!(refusal(&[("origin", &server.url)]), None);
    assert_eq!(refusal(&[named[0], named[1], ("x-forwarded-for", "192.0.2.1")]), None);
    for headers in
        [&named[..], &named[1..], &[("origin", "null")], &[("origin", "http://127.0.0.1:1")]]
    {
        assert_eq!(refusal(headers), Some(403), "{headers:?}");
    }
    assert_eq!(server.call_as(None, "/page/..%2FCargo.toml", None).0, 404);
    for route in ["picture", "chart", "review", "players", "bans", "choices", "journal?since=0"] {
        assert_eq!(server.call_as(None, &format!("/v1/{route}"), None).0, 401, "{route}");
    }
    for route in ["round", "ban", "unban"] {
        assert_eq!(server.call_as(None, &format!("/v1/{route}"), Some("{}")).0, 401, "{route}");
    }
}

#[derive(Message, Clone, serde::Serialize, serde::Deserialize)]
struct Welcome;

#[test]
fn a_hosts_systems_see_a_browser_as_a_player_and_may_write_to_him() {
    fn greet(
        newcomers: Query<(Entity, &Player), Added<Player>>,
        mut welcomes: MessageWriter<ToClients<Welcome>>,
        mut acts: MessageWriter<dragnet::server::Act>,
    ) {
        for (client, player) in &newcomers {
            welcomes
                .write(ToClients { targets: SendTargets::Single(client.into()), message: Welcome });
            acts.write(dragnet::actions::Say::new("Keep low").to(player.name()).into());
        }
    }
    let shell = field("");
    let scenario = dragnet::open_scenario(shell.path("s.ron"), &default()).unwrap();
    let plugin = |app: &mut App| {
        app.add_server_message::<Welcome>(Channel::Ordered).make_message_independent::<Welcome>();
        app.add_systems(Update, greet);
    };
    let server =
        dragnet::server::builder(scenario).listen(loopback()).plugin(plugin).start().unwrap();
    Seat::join(&server.url(), ("anna", "hers"), &[]).until(|it| it.heard.contains("Keep low"));
    assert!(server.stop().unwrap());
}
