//! The data folder of the real binary, through crashes and a full disk.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use dragnet_store::SAVE;

use crate::command_line::scenario;
use crate::support::{Served, Shell, TOKEN, eventually};

const SERVE: &str = "serve --listen 127.0.0.1:0 --http 127.0.0.1:0";

/// It saves as often as it can, and keeps two.
fn busy() -> Shell {
    let shell = Shell::new();
    shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 9999"));
    shell
        .write("c.ron", r#"Config(scenario: "s.ron", autosave_interval: 0.02, autosaves_kept: 2)"#);
    shell
}

fn saves(shell: &Shell) -> Vec<PathBuf> {
    let mut all: Vec<_> = shell
        .path("dragnet-data/saves")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    all.sort();
    all
}

#[test]
fn killed_at_50_moments_it_always_restarts_from_a_whole_save() {
    let (shell, mut known_saved) = (busy(), 0);
    for kill in 0..50_u64 {
        let server = Served::start(shell.folder(), "--config c.ron");
        let (tick, saved) = (server.tick(), server.metric("saves_total"));
        assert!(
            tick >= known_saved && !shell.read("log").contains("damaged"),
            "after kill {kill}: {}",
            shell.read("log")
        );
        // Three may have been under way, so the fourth from now is no older than this tick.
        eventually("it saves", || server.metric("saves_total") >= saved + 4.0);
        known_saved = tick;
        std::thread::sleep(Duration::from_micros(kill * 7919 % 30_000));
    }
    assert_eq!(Served::start(shell.folder(), "--config c.ron").stop("TERM"), 0);
    assert!(known_saved > 100 && saves(&shell).len() == 2);
}

#[test]
fn a_damaged_save_is_passed_over_kept_and_reported() {
    let shell = busy();
    let server = Served::start(shell.folder(), "s.ron");
    let good = server.call("/v1/save", Some(""))["tick"].clone();
    server.stop("TERM");
    let newest = saves(&shell).pop().unwrap();
    let mut bytes = fs::read(&newest).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(&newest, bytes).unwrap();
    Served::start(shell.folder(), "--config c.ron").stop("TERM");
    let log = shell.read("log");
    assert!(
        log.contains("passed over a damaged save")
            && log.contains(&format!("manual.save\" tick={good} ")),
        "{log}"
    );
    assert!(newest.with_added_extension("damaged").exists());
}

#[test]
fn a_save_of_another_scenario_or_a_newer_version_is_refused_by_name_and_kept() {
    let shell = busy();
    Served::start(shell.folder(), "s.ron").stop("TERM");
    shell.write("other.ron", shell.read("s.ron").replace("\"t\"", "\"other\""));
    shell.refuses(
        &format!("{SERVE} other.ron"),
        &["00000001-auto.save", "save of \"t\", not of \"other\"", "--fresh"],
    );
    // A comment makes no other scenario.
    Served::start(
        shell.write("s.ron", format!("// note\n{}", shell.read("s.ron"))).folder(),
        "s.ron",
    )
    .stop("TERM");

    let (older, mut bytes) = (saves(&shell).remove(0), fs::read(&saves(&shell)[0]).unwrap());
    bytes[SAVE.magic.len()] = 200;
    fs::write(&older, &bytes).unwrap();
    shell.refuses(&format!("{SERVE} s.ron"), &["00000001-auto.save", "version 200", "newer"]);
    let server = Served::start(shell.folder(), "--config c.ron --fresh");
    eventually("it rotates", || server.metric("saves_total") > 5.0);
    assert_eq!(
        fs::read(shell.path("dragnet-data/saves-kept-1/00000001-auto.save")).unwrap(),
        bytes
    );
}

#[test]
fn two_servers_cannot_share_a_data_folder() {
    let shell = busy();
    let _first = Served::start(shell.folder(), "s.ron");
    shell.refuses(&format!("{SERVE} s.ron --fresh"), &["another server", "dragnet-data"]);
}

#[test]
fn a_disk_that_takes_no_more_is_reported_and_the_server_and_its_last_save_survive() {
    let shell = busy();
    Served::start(shell.folder(), "s.ron").stop("TERM");
    let (before, bytes) = (saves(&shell), fs::read(&saves(&shell)[0]).unwrap());
    // A limit on file size fails a write part way, as a full disk does, and needs no privileges.
    let prelude = format!("ulimit -f 4; export DRAGNET_ADMIN_TOKEN={TOKEN}");
    let server = Served::after(shell.folder(), &prelude, "--config c.ron --record r");
    eventually("saves fail and the recording ends", || {
        server.metric("save_failures_total") > 3.0 && server.status()["recording"] == false
    });
    eventually("an admin is told", || server.call_as(Some(TOKEN), "/v1/save", Some("")).0 == 507);
    assert!(
        server.status()["save_error"].is_string() && shell.read("log").contains("could not save")
    );
    assert_eq!((server.call_as(None, "/health", None).0, server.stop("TERM")), (503, 1));
    assert!(saves(&shell) == before && fs::read(&before[0]).unwrap() == bytes);
}

#[test]
fn a_save_put_there_by_hand_is_resumed_and_a_fresh_start_that_fails_leaves_it() {
    let shell = busy();
    shell
        .write("dragnet-data/saves/notes.txt", "")
        .passes("run s.ron --save-at 0 --save dragnet-data/saves/mine.save --set until=At(0)");
    shell.write("s.ron", shell.read("s.ron").replace("script:", "until: At(0), script:"));
    shell.refuses(&format!("{SERVE} s.ron --fresh --record missing/r"), &["missing/r"]);
    Served::start(shell.write("c.ron", "Config(on_end: Stay)").folder(), "s.ron --config c.ron")
        .stop("TERM");
    assert!(shell.read("log").contains("resumed save=\"dragnet-data/saves/mine.save"));
}
