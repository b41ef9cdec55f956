//! The data folder of the real binary, through crashes and a full disk.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::path::PathBuf;
use std::time::Duration;

use dragnet_store::SAVE;

use crate::support::{Served, Shell, TOKEN, eventually, scenario};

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
    // Neither a comment nor a seed makes another scenario.
    Served::start(
        shell
            .write(
                "s.ron",
                format!("// note\n{}", shell.read("s.ron").replace("script:", "seed: 4, script:")),
            )
            .folder(),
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
    let server = Served::after(shell.folder(), "ulimit -f 4; exec", "--config c.ron --record r");
    eventually("saves fail and the recording waits", || {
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

/// Saves by hand, and gives that save's tick and path.
fn save(server: &Served, shell: &Shell) -> (u64, PathBuf) {
    let reply = server.call("/v1/save", Some(""));
    (reply["tick"].as_u64().unwrap(), shell.path(reply["save"].as_str().unwrap()))
}

/// The tick that a server stands at, which waits for a player, as it starts.
fn starts_at(shell: &Shell, flags: &str) -> u64 {
    shell.write("waits.ron", r#"Config(scenario: "s.ron", pause_when_empty: true)"#);
    Served::start(shell.folder(), &format!("--config waits.ron {flags}")).tick()
}

#[test]
fn an_older_save_copied_in_under_any_name_is_neither_resumed_nor_removed() {
    let names = [
        "2027-01-02.save",
        "backup-auto.save",
        "00000000-auto.save",
        "20270102-auto.save",
        ".mine.save.bak",
    ];
    for has_list in [true, false] {
        let shell = busy();
        let server = Served::start(shell.folder(), "s.ron");
        let (early, old) = save(&server, &shell);
        eventually("play goes on", || server.tick() > early + 20);
        let late = server.call("/v1/pause", Some(""))["tick"].as_u64().unwrap();
        server.stop("TERM");
        let copies = names.map(|name| shell.path("dragnet-data/saves").join(name));
        copies.iter().for_each(|copy| _ = fs::copy(&old, copy).unwrap());
        if !has_list {
            fs::remove_file(shell.path("dragnet-data/saves.json")).unwrap();
        }
        assert_eq!(starts_at(&shell, ""), late);
        let server = Served::start(shell.folder(), "--config c.ron");
        eventually("it rotates", || server.metric("saves_total") > 8.0);
        server.stop("TERM");
        assert!(copies.iter().all(|copy| copy.exists()) && starts_at(&shell, "") > late);
    }
}

#[test]
fn a_save_copied_over_an_autosave_is_not_the_servers_any_more() {
    let shell = busy();
    let server = Served::start(shell.folder(), "s.ron");
    let (early, old) = save(&server, &shell);
    eventually("play goes on", || server.tick() > early + 5);
    let middle = save(&server, &shell).0;
    eventually("play goes on", || server.tick() > middle + 5);
    server.stop("TERM");
    let (newest, renamed) =
        (saves(&shell).pop().unwrap(), shell.path("dragnet-data/saves/keep.save"));
    fs::rename(&newest, &renamed).unwrap();
    assert!(starts_at(&shell, "") > middle);
    fs::remove_file(renamed).unwrap();
    fs::copy(&old, &newest).unwrap();
    assert_eq!(starts_at(&shell, ""), middle);
    let server = Served::start(shell.folder(), "--config c.ron");
    eventually("it rotates", || server.metric("saves_total") > 8.0);
    assert!(fs::read(newest).unwrap() == fs::read(old).unwrap());
}

#[test]
fn going_back_to_a_chosen_save_lasts_and_keeps_the_newer_ones() {
    let shell = busy();
    let server = Served::start(shell.folder(), "--config c.ron");
    server.call("/v1/pause", Some(""));
    let early = server.tick();
    eventually("it is saved", || server.call_as(Some(TOKEN), "/v1/save", Some("")).0 == 200);
    let chosen = saves(&shell).into_iter().find(|it| it.to_string_lossy().contains("manual"));
    fs::copy(chosen.unwrap(), shell.path("chosen")).unwrap();
    server.call("/v1/resume", Some(""));
    eventually("play goes on", || server.tick() > early + 30);
    server.stop("TERM");
    let before = saves(&shell);
    shell.refuses(&format!("{SERVE} s.ron --resume c.ron"), &["c.ron", "not a Dragnet save"]);
    assert_eq!([starts_at(&shell, "--resume chosen"), starts_at(&shell, "")], [early; 2]);
    let [list, away] = ["dragnet-data/saves.json", "away"].map(|name| shell.path(name));
    fs::rename(&list, &away).unwrap();
    assert_eq!(starts_at(&shell, ""), early);
    fs::rename(&away, &list).unwrap();
    let server = Served::start(shell.folder(), "--config c.ron");
    eventually("it rotates", || server.metric("saves_total") > 8.0);
    assert!(before.iter().all(|save| save.exists()));
}

#[test]
fn idle_connections_leave_files_for_saves_and_room_for_requests() {
    let shell = busy();
    let server = Served::after(shell.folder(), "ulimit -n 64; exec", "--config c.ron");
    let dawdle = |number: usize| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let start = b"POST /v1/join HTTP/1.1\r\nContent-Length: 100\r\n\r\n{";
        stream.write_all(&start[..start.len() * (number % 2)]).unwrap();
        stream
    };
    let _idle: Vec<_> = (0..150).map(dawdle).collect();
    let saved = server.metric("saves_total");
    eventually("it saves", || server.metric("saves_total") > saved + 5.0);
    assert_eq!(server.metric("save_failures_total"), 0.0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_recording_outlasts_a_moment_of_full_disk_with_nothing_missing() {
    use rustix::process::{Pid, Resource, getrlimit, prlimit};
    let shell = busy();
    let server = Served::start(shell.folder(), "s.ron --record r");
    let limit_files = |current| {
        let limit = rustix::process::Rlimit { current, ..getrlimit(Resource::Fsize) };
        prlimit(Pid::from_raw(server.pid() as i32), Resource::Fsize, limit).unwrap();
    };
    let health = || server.call_as(None, "/health", None).0;
    limit_files(Some(shell.path("r").metadata().unwrap().len() + 100));
    eventually("it says so", || health() == 503 && server.status()["recording"] == false);
    let failed_at = server.tick();
    eventually("more is played", || server.tick() > failed_at + 70);
    limit_files(getrlimit(Resource::Fsize).current);
    eventually("it recovers", || health() == 200 && server.status()["recording"] == true);
    let end = server.call("/v1/pause", Some(""))["tick"].clone();
    assert_eq!(server.stop("TERM"), 0);
    let replay = shell.passes("replay r");
    assert!(
        replay.starts_with(&format!("SAME t: {end} ticks")) && replay.contains("1 round"),
        "{replay}"
    );
}
