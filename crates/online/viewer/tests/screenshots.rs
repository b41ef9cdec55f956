//! The real viewer under Xvfb, with Mesa's software Vulkan. `.ci/run` lists the packages.
#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use dragnet::{Body, BodyKind, Overrides, RecordingWriter, Run};
use tempfile::TempDir;

const VIEWER: &str = env!("CARGO_BIN_EXE_dragnet-viewer");
const DISTANCE_M: f32 = 130.0;
const TOKEN: &str = "the-admin-token";

/// A convoy on a straight road along X. With `seat_time` long, it never moves.
fn scenario(seat_time: f32) -> (TempDir, PathBuf) {
    let (folder, map) = (
        tempfile::tempdir().unwrap(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/v1.map"),
    );
    let text = format!(
        r#"Scenario(version: 1, name: "t", map: {map:?}, time_limit: 9999, rules: (convoy: (seat_time: {seat_time}, ready_deadline: 9999)),
        script: [(when: At(0), then: Dispatch(source: "c", from: Xz(-300, 0), to: Xz(400, 0)))])"#
    );
    let path = folder.path().join("s.ron");
    fs::write(&path, text).unwrap();
    (folder, path)
}

fn start(path: &Path) -> Run {
    Run::new(dragnet::open_scenario(path, &Overrides::default()).unwrap())
}

fn under_xvfb(folder: &Path) -> Command {
    let mut command = Command::new("xvfb-run");
    command
        .args(["--auto-servernum", "--server-args=-screen 0 1280x720x24", VIEWER])
        .current_dir(folder);
    command
        .env("XDG_RUNTIME_DIR", folder)
        .env_remove("DRAGNET_ADMIN_TOKEN")
        .env_remove("DRAGNET_PASSWORD");
    command
}

fn look_down_on(name: &str, mut command: Command, folder: &Path) -> (png::OutputInfo, Vec<u8>) {
    let view = format!(
        "--screenshot shot.png --camera map --select {name} --distance {DISTANCE_M} --bare --layers"
    );
    let output = command.args(view.split(' ')).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(folder.join("shot.png")).unwrap()))
            .read_info()
            .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap(), pixels)
}

/// Each vehicle must be olive paint or canvas, with asphalt ahead of it and behind.
fn assert_drawn(command: Command, folder: &Path, bodies: &[Body]) {
    let (frame, pixels) = look_down_on("c/2", command, folder);
    let vehicles: Vec<&Body> =
        bodies.iter().filter(|body| body.kind == BodyKind::Vehicle).collect();
    let [middle_x, _, middle_z] = vehicles[2].position;
    // The lens is 45° high.
    let px_per_m = frame.height as f32 / 2.0 / (DISTANCE_M * 0.414_213_6);
    let is_painted = |x: f32, z: f32| {
        let column = frame.width as f32 / 2.0 + (x - middle_x) * px_per_m;
        let row = frame.height as f32 / 2.0 + (z - middle_z) * px_per_m;
        let pixel = &pixels[(row as usize * frame.width as usize + column as usize) * 3..];
        (0.0..frame.width as f32)
            .contains(&column)
            .then(|| f32::from(pixel[1]) > 1.3 * f32::from(pixel[2]))
    };
    let mut checked = 0;
    for (vehicle, length) in vehicles.iter().zip([4.03, 7.37, 7.37, 4.03, 6.74, 4.03_f32]) {
        let [x, _, z] = vehicle.position;
        let along = [length / 2.0 - 0.7, length / 2.0 + 1.0, -length / 2.0 - 1.0]
            .map(|ahead| is_painted(x + ahead, z));
        if along.iter().all(Option::is_some) {
            assert_eq!(along, [true, false, false].map(Some), "{}", vehicle.name);
            checked += 1;
        }
    }
    assert!(checked >= 5);
}

#[test]
fn a_scenario_and_its_recording_are_drawn_where_the_convoy_is() {
    let (folder, path) = scenario(0.5);
    let (mut run, file) = (start(&path), File::create(folder.path().join("r")).unwrap());
    let mut writer = RecordingWriter::new(file, &run).unwrap();
    let mut at_20_s = Vec::new();
    for tick in 1..=25 * 60 {
        run.step();
        writer.observe(&run).unwrap();
        at_20_s = if tick == 20 * 60 { run.simulation().bodies() } else { at_20_s };
    }
    assert!(at_20_s[0].speed > 5.0);
    for source in ["s.ron", "r"] {
        let mut command = under_xvfb(folder.path());
        command.args([source, "--at", "20"]);
        assert_drawn(command, folder.path(), &at_20_s);
    }
}

#[test]
fn the_night_is_dark_except_in_a_torchs_beam() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = under_xvfb(folder.path());
    command.args(["stealth-night", "--at", "45"]);
    let (frame, pixels) = look_down_on("patrol/operator", command, folder.path());
    // The patrol walks east, and 50 pixels are about 7 m.
    let [behind, ahead] = [frame.width / 2 - 100, frame.width / 2 + 50]
        .map(|column| pixels[(frame.height / 2 * frame.width + column) as usize * 3 + 1]);
    assert!(behind < 60 && ahead > 120, "{behind} {ahead}");
}

#[test]
fn a_flare_lights_the_ground_though_it_is_off_the_screen_itself() {
    let [before, after] = ["15", "28"].map(|second| {
        let folder = tempfile::tempdir().unwrap();
        let mut command = under_xvfb(folder.path());
        command.args(["night-flare", "--at", second]);
        let (frame, pixels) = look_down_on("upright", command, folder.path());
        pixels[(frame.height / 2 * frame.width + frame.width / 2 - 100) as usize * 3 + 1]
    });
    assert!(before < 60 && after > 100, "{before} {after}");
}

#[test]
fn a_live_server_is_drawn_where_the_convoy_is_and_a_wrong_password_is_told() {
    let (folder, path) = scenario(600.0);
    let scenario = dragnet::open_scenario(&path, &Overrides::default()).unwrap();
    let server = dragnet::server::builder(scenario).listen(([127, 0, 0, 1], 0).into());
    let server = server.admin_token(TOKEN).password("right").start().unwrap();
    let url = server.url();

    let mut command = under_xvfb(folder.path());
    command.args(["--connect", &url]).env("DRAGNET_ADMIN_TOKEN", TOKEN);
    assert_drawn(command, folder.path(), &start(&path).simulation().bodies());
    let refused = under_xvfb(folder.path())
        .args(["--connect", &url])
        .env("DRAGNET_PASSWORD", "wrong")
        .output();
    assert_plain(&refused.unwrap(), "the password is wrong");
}

#[track_caller]
fn assert_plain(output: &Output, words: &str) {
    let said = String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.code() == Some(2) && said.contains(words) && !said.contains("panicked"),
        "{output:?}"
    );
}

#[test]
fn no_display_no_gpu_and_a_bad_file_each_get_a_plain_message() {
    let (folder, path) = scenario(0.5);
    assert_plain(
        &Command::new(VIEWER).arg(&path).env_remove("DISPLAY").output().unwrap(),
        "no X11 display",
    );
    let no_driver = under_xvfb(folder.path())
        .arg(&path)
        .env("VK_DRIVER_FILES", "none")
        .env("VK_ICD_FILENAMES", "none")
        .output();
    assert_plain(&no_driver.unwrap(), "no GPU");
    let photo = folder.path().join("photo.png");
    fs::write(&photo, "not ours").unwrap();
    assert_plain(
        &Command::new(VIEWER).arg("--screenshot").arg(&photo).output().unwrap(),
        "not replaced",
    );
    fs::write(&path, "Scenario(version: 1, colour: 3)").unwrap();
    assert_plain(&Command::new(VIEWER).arg(&path).output().unwrap(), "s.ron:1:");
}
