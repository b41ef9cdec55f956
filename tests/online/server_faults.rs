//! The real server when it is crowded, signalled, upgraded, or let down by its machine.

use std::fs;
use std::net::{TcpListener, UdpSocket};

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy_replicon_renet::netcode::ConnectToken;
use dragnet::{Join, ServerClock};
use serde_json::Value;

use crate::support::{Client, Served, Shell, TOKEN, eventually, fixture, scenario};

fn shell(config: &str) -> Shell {
    let shell = Shell::new();
    shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 9999"));
    shell.write("c.ron", format!(r#"Config(scenario: "s.ron", {config})"#));
    shell
}

/// All have their tokens before any connects. Gives those who stay, once each is in or out.
fn rush(joins: impl Iterator<Item = Join>) -> Vec<Client> {
    let tickets: Vec<_> = joins.map(|join| join.request().unwrap()).collect();
    let mut clients: Vec<_> = tickets.into_iter().map(Client::connect).collect();
    eventually("each is in or out", || {
        clients.iter_mut().for_each(|client| _ = client.update());
        clients.iter_mut().all(|client| client.link().loss().is_some() || client.clock().is_some())
    });
    let (staying, refused): (Vec<_>, _) =
        clients.into_iter().partition(|it| it.link().loss().is_none());
    for mut client in refused {
        assert!(client.link().loss().unwrap().contains("full"), "{:?}", client.link());
        assert!(client.sees("c/0").is_none());
    }
    staying
}

#[test]
fn those_who_fetch_tokens_together_get_only_the_places_that_there_are() {
    for (places, players) in [(2, 6), (32, 50)] {
        let shell = shell(&format!("max_clients: {places}"));
        let server = Served::start(shell.folder(), "--config c.ron");
        let staying = rush((0..players).map(|n| Join::player(&server.url, &format!("p{n}"))));
        let status = server.status();
        assert_eq!((staying.len(), status["clients"].as_array().unwrap().len()), (places, places));
        assert_eq!(status["round"]["escapees"].as_object().unwrap().len(), places);
    }
    let shell = shell("max_clients: 2");
    let server = Served::start(shell.folder(), "--config c.ron");
    assert_eq!(rush((0..4).map(|_| Join::spectator(&server.url, TOKEN))).len(), 2);
}

#[test]
fn a_token_fetched_early_does_not_take_a_name_from_the_one_who_came_first() {
    let shell = shell("");
    let server = Served::start(shell.folder(), "--config c.ron");
    let anna = |key| Join::player(&server.url, "anna").key(key);
    let (hers, his) = (anna("hers").request().unwrap(), anna("his").request().unwrap());
    let mut first = Client::connect(hers);
    eventually("she is in", || first.update().sees("anna").is_some());
    let mut second = Client::connect(his);
    eventually("he is turned away", || second.update().link().loss().is_some());
    assert!(second.sees("anna").is_none() && first.update().link().loss().is_none());
    assert!(anna("hers").request().is_ok() && anna("his").request().is_err());
}

#[test]
#[cfg(target_os = "linux")]
fn every_signal_that_ends_it_saves_first_and_nohup_is_obeyed() {
    let shell = shell("");
    let saves = || shell.path("dragnet-data/saves").read_dir().unwrap().count();
    for (earlier, signal) in ["HUP", "USR1", "USR2", "ALRM", "XCPU"].into_iter().enumerate() {
        // `env` undoes whatever the test's own parent ignores.
        let server = Served::after(shell.folder(), "exec env --default-signal", "--config c.ron");
        assert_eq!((server.stop(signal), saves()), (0, earlier + 1), "{signal}");
    }
    let server = Served::after(shell.folder(), "exec nohup", "--config c.ron");
    server.signal("HUP");
    let tick = server.tick();
    eventually("it plays on", || server.tick() > tick + 30);
}

#[test]
#[cfg(target_os = "linux")]
fn a_saves_folder_that_cannot_be_written_stops_the_start() {
    let shell = shell("");
    fs::create_dir(shell.path("dragnet-data")).unwrap();
    // Not even root can make a file there.
    std::os::unix::fs::symlink("/proc/self", shell.path("dragnet-data/saves")).unwrap();
    let serve = "serve s.ron --listen 127.0.0.1:0 --http 127.0.0.1:0";
    shell.refuses(serve, &["cannot write saves to dragnet-data/saves"]);
}

#[test]
fn it_is_unhealthy_while_it_cannot_save_and_healthy_again_after() {
    let shell = shell("autosave_interval: 0.1");
    let server = Served::start(shell.folder(), "--config c.ron");
    let health = || server.call_as(None, "/health", None);
    assert_eq!(health().0, 200);
    fs::rename(shell.path("dragnet-data/saves"), shell.path("away")).unwrap();
    eventually("it says so", || matches!(health(), (503, text) if text.contains("save failed")));
    fs::rename(shell.path("away"), shell.path("dragnet-data/saves")).unwrap();
    eventually("it recovers", || health().0 == 200);
}

#[test]
fn a_fault_that_may_pass_exits_with_1_so_that_the_server_is_started_again() {
    let (shell, any) = (shell(""), "127.0.0.1:0");
    fs::create_dir(shell.path("dragnet-data")).unwrap();
    let (udp, tcp) = (UdpSocket::bind(any).unwrap(), TcpListener::bind(any).unwrap());
    let serve = format!("serve s.ron --listen {any} --http {any}");
    for (line, words) in [
        (format!("serve s.ron --listen {} --http {any}", udp.local_addr().unwrap()), "UDP"),
        (format!("serve s.ron --listen {any} --http {}", tcp.local_addr().unwrap()), "TCP"),
        // The resolver fails on this name without asking anyone.
        (format!("{serve} --public-addr no..such"), "cannot look up"),
    ] {
        let output = shell.run(&line);
        assert!(output.status == 1 && output.stderr.contains(words), "{}", output.stderr);
    }
    for address in ["0.0.0.0", "game:port", "http://game"] {
        shell.refuses(&format!("{serve} --public-addr {address}"), &["HOST:PORT"]);
    }
    for address in ["::1", "[::1]:7777"] {
        shell.refuses(&format!("{serve} --public-addr {address}"), &["is IPv6", "IPv4 alone"]);
    }
}

#[test]
fn a_token_names_only_the_address_to_dial() {
    let shell = shell("");
    for (flags, wanted) in [("", "127.0.0.1:"), ("--public-addr 127.0.0.2:9", "127.0.0.2:9")] {
        let server = Served::on_every_interface(shell.folder(), &format!("s.ron {flags}"));
        let reply = server.call(
            "/v1/join",
            Some(&format!(r#"{{"protocol": {}, "name": "a"}}"#, dragnet_net::PROTOCOL)),
        );
        let bytes = BASE64_STANDARD.decode(reply["token"].as_str().unwrap()).unwrap();
        let addresses = ConnectToken::read(&mut &bytes[..]).unwrap().server_addresses;
        let addresses: Vec<_> = addresses.iter().flatten().map(ToString::to_string).collect();
        assert!(addresses.len() == 1 && addresses[0].starts_with(wanted), "{addresses:?}");
        if flags.is_empty() {
            assert_eq!(rush([Join::player(&server.url, "b")].into_iter()).len(), 1);
        }
    }
}

#[test]
fn the_docs_name_each_metric_as_it_is_served() {
    let shell = shell("");
    let (server, mut text) = (Served::start(shell.folder(), "s.ron"), String::new());
    server.call("/v1/actions", Some("Jam(true)"));
    eventually("a metric that has labels is there too", || {
        text = server.call_as(None, "/metrics", None).1;
        text.contains("jammed")
    });
    let kinds = text.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split_once(' '));
    let mut served: Vec<_> = kinds
        .map(|(name, kind)| format!("{name}{}", if kind == "counter" { "_total" } else { "" }))
        .collect();
    let words = include_str!("../../docs/server.md").split('`');
    let mut documented: Vec<_> = words.filter(|word| word.starts_with("dragnet_")).collect();
    served.sort();
    documented.sort();
    assert!(served.len() > 10 && served == documented, "{served:?} {documented:?}");
}

/// The first release wrote it, for a built-in `radio-delivered` whose text was `server.ron`.
#[test]
fn it_resumes_the_data_folder_of_an_older_build_and_plays_the_new_text_from_the_next_round() {
    let (shell, name) = (Shell::new(), "00000001-manual.save");
    let old = fs::read(fixture("v1-states/server.save")).unwrap();
    shell.write(&format!("dragnet-data/saves/{name}"), &old);
    shell.write("c.ron", r#"Config(scenario: "radio-delivered", pause_when_empty: true)"#);
    let server = Served::start(shell.folder(), "--config c.ron");
    let then: Value =
        serde_json::from_slice(&fs::read(fixture("v1-states/server.json")).unwrap()).unwrap();
    let status = server.status();
    assert_eq!(
        (&status["tick"], &status["scenario"]),
        (&then["insight"]["tick"], &"older text".into())
    );
    assert!(
        fs::read(shell.path(&format!("dragnet-data/saves-before-upgrade/{name}"))).unwrap() == old
    );

    let anna = |key| Join::player(&server.url, "anna").key(key);
    assert!(anna("his").request().is_err());
    let (old_scene, mut client) =
        (anna("hers").post("/v1/scene").unwrap(), Client::join(&anna("hers")));
    eventually("she has her body", || client.update().sees("anna").is_some());
    let figures = then["figures"].as_array().unwrap();
    let hers = figures.iter().find(|it| it["identity"]["name"] == "anna").unwrap();
    let (identity, pose, _) = client.sees("anna").unwrap();
    assert!(hers["identity"]["id"] == identity.id);
    assert!(
        (hers["pose"]["position"][0].as_f64().unwrap() - f64::from(pose.position[0])).abs() < 0.5
    );

    // The new text has another map, which she has to fetch.
    eventually("she is in the next", || {
        client.update().clock().is_some_and(|ServerClock { seed, .. }| seed == 2)
    });
    let new_scene = anna("hers").post("/v1/scene").unwrap();
    assert!(server.status()["scenario"] == "radio-delivered" && new_scene != old_scene);
    assert_eq!(client.clock().unwrap().scene, dragnet_sim::Scene::digest(&new_scene));
}
