//! The HTTP routes of the real binary.

use dragnet::Join;
use serde_json::Value;

use crate::support::{Served, Shell, TOKEN, eventually, scenario};

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 9999"));
    shell
}

#[test]
#[cfg(unix)]
fn a_wrong_or_missing_secret_changes_nothing_is_rate_limited_and_never_reaches_the_log() {
    let shell = shell();
    let server = Served::with_secrets(
        shell.folder(),
        &[("DRAGNET_ADMIN_TOKEN", TOKEN), ("DRAGNET_PASSWORD", "sésame")],
        "s.ron --log json -v",
    );
    let hash = server.call("/v1/pause", Some(""))["state_hash"].clone();
    let reads = ["status", "convoys", "units", "beliefs", "journal"].map(|route| (route, None));
    for (route, body) in reads.into_iter().chain(
        ["actions", "save", "pause", "resume", "kick"].map(|route| (route, Some(r#"Stop("c")"#))),
    ) {
        assert_eq!(server.call_as(None, &format!("/v1/{route}"), body).0, 401, "{route}");
    }
    assert_eq!(server.call_as(Some("the-admin-toke"), "/v1/actions", Some(r#"Stop("c")"#)).0, 401);
    let player = Join::player(&server.url, "anna");
    for join in
        [player.clone(), player.clone().password("guess"), Join::spectator(&server.url, "guess")]
    {
        assert!(join.request().err().unwrap().to_string().contains("(401)"));
    }
    assert_eq!((&server.status()["state_hash"], &server.status()["paused"]), (&hash, &true.into()));
    player.clone().password("sésame").request().unwrap();

    assert!((0..100).any(|_| server.call_as(Some("guess"), "/v1/status", None).0 == 429));
    assert!((0..100).any(|_| {
        player.clone().password("guess").request().err().unwrap().to_string().contains("(429)")
    }));
    server.stop("TERM");
    let log = shell.read("log");
    assert!(
        log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok())
            && log.contains("a wrong password")
    );
    assert!(
        [TOKEN, "the-admin-toke", "sésame", "guess"].iter().all(|secret| !log.contains(secret))
    );
}

#[test]
fn actions_come_as_ron_or_json_and_a_wrong_one_is_told_why() {
    let shell = shell();
    let server = Served::start(shell.folder(), "s.ron");
    server.call("/v1/actions", Some("Jam(true)"));
    server.call("/v1/actions", Some(r#"{"SpawnPatrol": {"name": "p", "at": {"Xz": [0, 100]}}}"#));
    server.call(
        "/v1/actions",
        Some(r#"{"Order": {"who": "p", "order": {"Garrison": {"Xz": [50, 100]}}}}"#),
    );
    let units = server.call("/v1/units", None);
    let patrol = units.as_array().unwrap().iter().find(|unit| unit["name"] == "p").unwrap();
    assert_eq!(
        patrol["standing_order"],
        serde_json::json!({ "kind": "garrison", "points": [[50.0, 100.0]] })
    );
    let huge = " ".repeat(65_537);
    let wrong = [
        ("Despatch()", 400, "`Dispatch`"),
        (r#"{"Stop": 3}"#, 400, "expected a string"),
        (r#"PlaceWreck(at: Place("port"))"#, 400, "unknown place"),
        ("PlaceWreck(at: Xz(NaN, 0))", 400, "off the map"),
        (r#"Stop("nobody")"#, 409, "unknown_name"),
        (&huge, 413, "65536 bytes"),
    ];
    for (body, status, cause) in wrong {
        let reply = server.call_as(Some(TOKEN), "/v1/actions", Some(body));
        assert!(reply.0 == status && reply.1.contains(cause), "{reply:?}");
    }
    eventually("a loss is counted", || {
        server.metric(r#"radio_losses_total{reason="jammed"}"#) > 0.0
    });
    assert_eq!(
        server.call("/v1/journal?limit=1000", None).to_string().matches("action.refused").count(),
        1
    );
    assert!(
        server.call("/v1/beliefs", None)["beliefs"].is_array() && server.metric("entities") > 30.0
    );
}

#[test]
fn a_pause_stops_the_tick_and_is_healthy() {
    let shell = shell();
    let server = Served::start(shell.folder(), "s.ron");
    let (tick, beats) =
        (server.call("/v1/pause", Some(""))["tick"].clone(), server.metric("tick_seconds_count"));
    eventually("time passes", || server.metric("tick_seconds_count") > beats + 20.0);
    assert!(tick == server.tick() && server.call_as(None, "/health", None).0 == 200);
    server.call("/v1/resume", Some(""));
    eventually("it runs", || tick != server.tick());
}

#[test]
fn a_client_of_another_version_is_told_both() {
    let shell = shell();
    let reply = Served::start(shell.folder(), "s.ron").call_as(
        None,
        "/v1/join",
        Some(r#"{"protocol": 99, "version": "7.0.0", "novelty": 1}"#),
    );
    assert!(
        reply.0 == 426 && reply.1.contains("7.0.0") && reply.1.contains(env!("CARGO_PKG_VERSION")),
        "{reply:?}"
    );
}

#[test]
#[cfg(unix)]
fn with_no_set_up_it_makes_a_private_token_and_flags_override_the_config() {
    use std::os::unix::fs::PermissionsExt;
    let shell = shell();
    shell.write("c.ron", shell.passes("show config")).passes("check c.ron");
    let server = Served::with_secrets(
        shell.folder(),
        &[],
        "--config c.ron --data d --public-addr 127.0.0.2:9",
    );
    let status = server.call_as(Some(shell.read("d/admin-token").trim()), "/v1/status", None);
    assert!(status.0 == 200 && status.1.contains("\"escape\"") && server.udp == "127.0.0.2:9");
    assert_eq!(shell.path("d/admin-token").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    shell
        .write("c.ron", "Config(version: 1,\n max_clients: 0)")
        .refuses("serve --config c.ron", &["c.ron:2: max_clients", "1 to 256"]);
}

#[test]
fn the_config_can_have_it_stay_or_exit_when_the_scenario_ends() {
    let shell = Shell::new();
    shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 0.2"));
    assert_eq!(
        Served::start(
            shell.write("c.ron", "Config(on_end: Exit)").folder(),
            "s.ron --config c.ron"
        )
        .wait(),
        0
    );
    let server = Served::start(
        shell.write("c.ron", "Config(on_end: Stay)").folder(),
        "s.ron --config c.ron",
    );
    let seed = server.status()["seed"].clone();
    eventually("it goes on", || server.tick() > 60);
    assert_eq!((&server.status()["seed"], &server.status()["ended"]), (&seed, &true.into()));
}

#[test]
fn joins_that_never_connect_take_no_place_in_the_round() {
    let shell = shell();
    let server = Served::start(
        shell.write("c.ron", "Config(max_clients: 1)").folder(),
        "s.ron --config c.ron",
    );
    let hash = server.call("/v1/pause", Some(""))["state_hash"].clone();
    assert!((0..10).all(|name| Join::player(&server.url, &format!("p{name}")).request().is_ok()));
    assert_eq!(server.status()["state_hash"], hash);
}
