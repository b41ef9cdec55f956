//! Players and spectators, on real UDP to the real binary.

use std::io::Write;
use std::net::{TcpStream, UdpSocket};

use dragnet::{
    Control, Join, Mission, ObjectiveState, PlayerControl, PlayerRequest, ServerClock, Stance,
};
use serde_json::Value;

use crate::support::{Client, DISPATCH, Play, Served, Shell, TOKEN, eventually};

/// The crews take minutes to board, so the convoy waits beside the players' start.
fn waiting_convoy() -> Shell {
    let shell = Shell::new();
    shell.write(
        "s.ron",
        format!(
            r#"Scenario(version: 1, name: "t", map: "road.map", time_limit: 9999, player_start: Near(who: "c/1", right: -4),
            rules: (convoy: (seat_time: 100, ready_deadline: 9999)),
            script: [(when: At(0), then: {DISPATCH}), (when: At(0), then: SpawnVehicle(name: "far", at: Xz(0, 0)))])"#
        ),
    );
    shell
}

fn until<const N: usize>(
    what: &str,
    mut clients: [&mut Client; N],
    mut holds: impl FnMut(&mut [&mut Client; N]) -> bool,
) {
    eventually(what, || {
        clients.iter_mut().for_each(|client| _ = client.update());
        holds(&mut clients)
    });
}

fn steer(client: &mut Client, control: Control) {
    client.app.insert_resource(PlayerControl(control));
}

#[test]
#[cfg(unix)]
fn two_players_see_each_other_take_a_truck_and_the_recording_replays_to_the_same_hash() {
    let shell = waiting_convoy();
    let server = Served::start(shell.folder(), "s.ron --record game.rec");
    let [mut anna, mut ben] =
        ["anna", "ben"].map(|name| Client::join(&Join::player(&server.url, name)));
    let mut watcher = Client::join(&Join::spectator(&server.url, TOKEN));
    until("all see", [&mut anna, &mut ben, &mut watcher], |[anna, ben, watcher]| {
        anna.sees("ben")
            .and(anna.sees("c/5"))
            .and(ben.sees("anna"))
            .and(watcher.sees("far"))
            .is_some()
    });
    steer(&mut ben, Control::walking(1.0, 0.0));
    anna.app.world_mut().write_message(PlayerRequest::Enter);
    until("anna is in", [&mut anna, &mut ben, &mut watcher], |[_, ben, _]| {
        ben.sees("anna").unwrap().2.riding.is_some()
    });
    assert_eq!(
        server.call("/v1/convoys", None)[0]["vehicles"][5]["order"]["released"],
        "player_entered"
    );

    // She has a passenger's seat, and takes the wheel.
    anna.app.world_mut().write_message(PlayerRequest::Enter);
    steer(&mut anna, Control::driving(0.5, 0.0, 0.0));
    until(
        "she drives, he walks, and the spectator is told",
        [&mut anna, &mut ben, &mut watcher],
        |[anna, ben, watcher]| {
            let is_told = watcher
                .bulletins
                .iter()
                .flat_map(|bulletin| &bulletin.events)
                .any(|event| event.contains("player_entered"));
            ben.x_of("c/1") > -945.0 && anna.x_of("ben") > -945.0 && is_told
        },
    );
    anna.app.world_mut().write_message(PlayerRequest::Leave);
    until("anna is out", [&mut anna, &mut ben], |[anna, _]| {
        anna.sees("anna").unwrap().2.riding.is_none()
    });
    assert!(anna.sees("far").is_none() && anna.bulletins.is_empty());
    server.call("/v1/actions", Some(r#"Teleport(who: "ben", to: Xz(-50, 20))"#));
    until("sight follows the body", [&mut anna, &mut ben], |[anna, ben]| {
        ben.sees("far").is_some() && anna.sees("ben").is_none()
    });

    let hash = server.call("/v1/pause", Some(""))["state_hash"].clone();
    assert_eq!(server.stop("TERM"), 0);
    until("the end is told", [&mut anna], |[anna]| {
        anna.link().loss() == Some("the server closed the connection")
    });
    let replay: Value = serde_json::from_str(&shell.passes("replay game.rec --json")).unwrap();
    assert!(replay["state_hash"] == hash && replay["inputs"].as_u64() >= Some(7), "{replay}");
}

#[test]
#[cfg(unix)]
fn a_dropped_player_rejoins_his_own_body_and_nobody_else_does() {
    let shell = waiting_convoy();
    let server = Served::start(shell.folder(), "s.ron");
    let join = |server: &Served, key: &str| Join::player(&server.url, "anna").key(key);
    let mut first = Client::join(&join(&server, "hers"));
    steer(&mut first, Control::walking(-1.0, 0.0));
    until("she walks", [&mut first], |[anna]| anna.x_of("anna") < -950.0);
    assert!(join(&server, "his").request().err().unwrap().to_string().contains("another key"));
    assert!(
        Join::player(&server.url, "far")
            .request()
            .err()
            .unwrap()
            .to_string()
            .contains("the scenario's")
    );

    let (body, mut second) = (first.sees("anna").unwrap().0, Client::join(&join(&server, "hers")));
    until("the new link replaces the old", [&mut first, &mut second], |[old, new]| {
        old.link().loss().is_some() && new.x_of("anna") < -950.0
    });
    server.call("/v1/kick", Some(r#"{"name": "anna"}"#));
    until("she is kicked", [&mut second], |[anna]| anna.link().loss().is_some());

    assert_eq!(server.stop("INT"), 0);
    let server = Served::start(shell.folder(), "s.ron");
    assert!(join(&server, "his").request().is_err());
    let mut third = Client::join(&join(&server, "hers"));
    until("she is back after a restart", [&mut third], |[anna]| {
        anna.sees("anna").is_some_and(|found| found.0 == body && found.1.position[0] < -950.0)
    });
}

#[test]
#[cfg(unix)]
fn the_next_round_has_the_same_clients_and_waits_for_a_player() {
    let shell = waiting_convoy();
    shell.write("s.ron", shell.read("s.ron").replace("time_limit: 9999", "time_limit: 1"));
    shell.write(
        "c.ron",
        r#"Config(version: 1, scenario: "s.ron", pause_when_empty: true, record: "r")"#,
    );
    let server = Served::start(shell.folder(), "--config c.ron");
    eventually("it idles", || server.metric("tick_seconds_count") > 10.0);
    assert_eq!(server.tick(), 0);
    let mut anna = Client::join(&Join::player(&server.url, "anna"));
    until("the third round", [&mut anna], |[anna]| {
        let world = anna.app.world_mut();
        world.query::<&ServerClock>().iter(world).any(|clock| clock.seed >= 3)
            && anna.sees("anna").is_some()
    });
    assert_eq!((shell.read("log").matches(" connected").count(), server.stop("TERM")), (1, 0));
    assert!(
        serde_json::from_str::<Value>(&shell.passes("replay r --json")).unwrap()["rounds"].as_u64()
            >= Some(3)
    );
}

#[test]
fn junk_nan_floods_and_those_who_stop_reading_harm_nobody_else() {
    let shell = waiting_convoy();
    let server = Served::start(shell.folder(), "s.ron");
    let [mut anna, mut rogue, mut frozen] =
        ["anna", "rogue", "frozen"].map(|name| Client::join(&Join::player(&server.url, name)));
    steer(&mut frozen, Control::walking(0.0, -1.0));
    until("all are in", [&mut anna, &mut rogue, &mut frozen], |[anna, rogue, _]| {
        rogue.sees("rogue").is_some()
            && anna.sees("frozen").is_some_and(|found| found.1.position[2] < -4.0)
    });
    let mut dawdler = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    dawdler.write_all(b"POST /v1/join HTTP/1.1\r\nContent-Length: 100\r\n\r\n{").unwrap();
    let (start, junk, mut round) =
        (rogue.sees("rogue").unwrap().1, UdpSocket::bind("127.0.0.1:0").unwrap(), 0_usize);
    steer(&mut anna, Control::walking(-1.0, 0.0));
    until("anna plays on", [&mut anna, &mut rogue], |[anna, rogue]| {
        round += 1;
        (0..20).for_each(|part| {
            _ = junk
                .send_to(&vec![(round + part) as u8; (round * 37 + part * 71) % 1500], &server.udp)
                .unwrap()
        });
        steer(
            rogue,
            if round % 2 == 0 {
                Control::walking(f32::NAN, 0.0)
            } else {
                Control::walking(50.0, 0.0)
            },
        );
        rogue.app.world_mut().write_message_batch([PlayerRequest::Leave; 20]);
        anna.x_of("anna") < -962.0
    });
    assert!(
        rogue.sees("rogue").unwrap().1 == start && server.metric("refused_inputs_total") > 100.0
    );
    // One who has fallen silent stands still.
    let (stood, tick) = (anna.sees("frozen").unwrap().1, server.tick());
    until("time passes", [&mut anna], |_| server.tick() > tick + 30);
    assert!(
        anna.sees("frozen").unwrap().1 == stood && server.call_as(None, "/health", None).0 == 200
    );
    assert!(server.metric("sent_bytes_total") > 0.0 && shell.read("log").lines().count() < 20);
}

#[test]
fn a_player_shoots_and_once_dead_sees_only_what_the_other_escapees_do() {
    let shell = waiting_convoy();
    let server = Served::start(shell.folder(), "s.ron");
    let mut anna = Client::join(&Join::player(&server.url, "anna"));
    steer(&mut anna, Control::default().firing([0.0, 0.0, -40.0]));
    until("she sees her tracer", [&mut anna], |[anna]| {
        anna.sees("anna").is_some_and(|found| found.2.shot.is_some()) && anna.sees("c/1").is_some()
    });
    assert!(server.status()["round"]["rounds_fired"].as_u64() > Some(0));

    server.call("/v1/actions", Some(r#"SpawnEscapee(name: "friend", at: Xz(20, 20))"#));
    assert!(anna.update().sees("far").is_none());
    server.call("/v1/actions", Some(r#"Kill("anna")"#));
    until("she has his eyes", [&mut anna], |[anna]| {
        anna.sees("far").and(anna.sees("friend")).and(anna.sees("anna")).is_some()
            && anna.sees("c/1").is_none()
    });
    assert!(anna.bulletins.is_empty());
}

#[test]
fn a_player_is_sent_an_enemy_only_once_he_could_see_him() {
    let shell = Shell::new();
    shell.write(
        "s.ron",
        r#"Scenario(version: 2, name: "t", map: "road.map", time_limit: 9999, visibility: 200,
        player_start: Xz(0, 0), rules: (sight: (notice_time: 600), round: (safe_range: 0)), script: [
            (when: At(0), then: SpawnPatrol(name: "near", at: Xz(150, 0), size: 1, stay: true)),
            (when: At(0), then: SpawnPatrol(name: "far", at: Xz(-300, 0), size: 1, stay: true)),
        ])"#,
    );
    let server = Served::start(shell.folder(), "s.ron");
    let mut anna = Client::join(&Join::player(&server.url, "anna"));
    until("she sees one", [&mut anna], |[anna]| anna.sees("near/operator").is_some());
    steer(&mut anna, Control::default().in_stance(Stance::Prone));
    until("she is down", [&mut anna], |[anna]| {
        anna.sees("anna").is_some_and(|it| it.2.stance == Some(Stance::Prone))
    });
    assert!(anna.sees("far/operator").is_none());
    server.call("/v1/actions", Some(r#"Teleport(who: "anna", to: Xz(-150, 0))"#));
    until("she sees only the other", [&mut anna], |[anna]| {
        anna.sees("far/operator").is_some() && anna.sees("near/operator").is_none()
    });
}

#[test]
fn a_player_is_told_his_objectives_and_his_own_messages_and_sees_the_helicopter_come_and_go() {
    let fields = r#"player_start: Xz(0, 0), objectives: [
        (name: "ride", text: "Wave", at: [Xz(200, 0)], radius: 300, opens_in: 1, helicopter: true, flight_path: [Xz(201, 0)]),
        (name: "exit", at: [Xz(900, 0), Xz(-900, 0)], pick: true, after: ["never"]),
        (name: "never", at: [Xz(0, 500)])],"#;
    let lines = r#"(when: At(0), then: Do([Say(text: "all"), Say(text: "hers", to: "anna"), Say(text: "his", to: "ben")]))"#;
    let shell = Shell::new();
    let server = Served::start(shell.write("s.ron", Play::text(fields, lines)).folder(), "s.ron");
    let mut anna = Client::join(&Join::player(&server.url, "anna"));
    let mission = |client: &Client| client.app.world().resource::<Mission>().0.clone();
    until("it has landed, and she has waved", [&mut anna], |[anna]| {
        let first = mission(anna).objectives.first().map(|it| it.state);
        first == Some(ObjectiveState::Done) && anna.sees("helicopter").is_some()
    });
    let told = mission(&anna);
    assert_eq!(Vec::from_iter(told.messages.iter().map(|it| it.text.as_str())), ["all", "hers"]);
    assert_eq!((told.objectives[0].text.as_str(), told.objectives[1].places.len()), ("Wave", 2));
    assert_eq!((told.team[0].name.as_str(), told.team[0].rounds), ("anna", Some(120)));
    until("it has gone", [&mut anna], |[anna]| anna.sees("helicopter").is_none());
}
