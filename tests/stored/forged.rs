//! Saves and recordings that were changed on purpose, behind their checksums.

#[path = "../fuzz/forgery.rs"]
mod forgery;

use std::fs;
use std::io::Write;

use bevy::prelude::App;
use ciborium::Value;
use dragnet::{Overrides, RecordingWriter, Run};
use dragnet_core::{components, field};
use dragnet_store::{Chunk, Part, PartWriter, RECORDING, Recording, SAVE, Save};
use flate2::Compression;
use flate2::write::GzEncoder;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::parsers::fuzzed;
use crate::support::{Game, fixture};

/// A released save, with something in each component of one section replaced.
fn forged(save: &str, section: &str, fields: &[&str], value: &Value) -> Result<Run, String> {
    let mut save = Save::read(fs::File::open(fixture(save)).unwrap()).unwrap();
    let (mut rows, mut bytes) = (save.state.get::<Value>(section).unwrap(), Vec::new());
    for component in components(&mut rows) {
        match fields.iter().fold(component, |within, name| field(within, name).unwrap()) {
            Value::Array(items) if !value.is_array() => items.fill(value.clone()),
            old => *old = value.clone(),
        }
    }
    save.state.put(section, &rows);
    save.write(&mut bytes).unwrap();
    dragnet::resume(&bytes[..]).map_err(|error| error.to_string())
}

fn brief_recording() -> Vec<u8> {
    let scenario = dragnet::open_scenario("tests/fuzz/seeds/brief.ron", &Overrides::default());
    let mut run = Run::new(scenario.unwrap());
    let mut writer = RecordingWriter::new(Vec::new(), &run).unwrap();
    for _ in 0..70 {
        run.step();
        writer.observe(&run).unwrap();
    }
    writer.finish(&run).unwrap()
}

#[test]
fn a_save_with_a_figure_that_no_run_can_reach_is_refused() {
    let far = Value::Array(vec![Value::Array(vec![3e38.into(), 0.0.into()])]);
    for (section, fields, value, words) in [
        ("field/walking", &["legs"][..], far, "field/walking"),
        ("field/walking", &["pace"], (-9e8).into(), "impossible pace"),
        ("field/course", &["line", "distances"], 3e38.into(), "a course"),
        ("field/health", &[], f64::NAN.into(), "NaN is a figure that no run can reach"),
        ("field/station", &["number"], u64::MAX.into(), "field/station"),
    ] {
        let refusal = forged("v2-states/hunt.save", section, fields, &value).unwrap_err();
        assert!(refusal.contains(words), "{section}: {refusal}");
    }
}

#[test]
fn counts_that_disagree_with_the_world_fail_the_run_and_not_the_program() {
    for (count, value) in [("pending", 0), ("pending", u32::MAX), ("magazines", u32::MAX)] {
        let forged =
            forged("v1-states/faults.save", "field/cargo", &["status", count], &value.into());
        let mut run = forged.unwrap();
        (0..200).for_each(|_| _ = run.step());
        assert!(!run.report().passed, "{count}");
    }
}

#[test]
fn a_small_file_that_unpacks_to_very_much_is_refused() {
    let (mut packer, mut file) = (GzEncoder::new(Vec::new(), Compression::fast()), Vec::new());
    packer.write_all(&vec![0xf6; 100 << 20]).unwrap();
    let packed = packer.finish().unwrap();
    SAVE.write_header(&mut file).unwrap();
    file.extend((packed.len() as u32).to_le_bytes().into_iter().chain(packed));
    assert!(dragnet::resume(&file[..]).unwrap_err().to_string().contains("times its size"));
}

#[test]
fn a_recording_with_impossible_poses_or_ticks_is_refused() {
    type Change = fn(&mut Chunk);
    let changes: [(Change, &str); 5] = [
        (|it| it.insight.bodies[0].position[0] = f32::NAN, "no run can reach"),
        (|it| it.frames[0].1[0].pose.position[0] = f32::NAN, "a pose is impossible"),
        (|it| it.frames[0].1[0].pose.rotation = [0.0; 4], "a pose is impossible"),
        (|it| it.frames[0].0 = 900, "out of order"),
        (|it| it.pulses.resize(5000, 0), "too many ticks"),
    ];
    let original = brief_recording();
    for (change, words) in changes {
        let (mut recording, mut forged) = (Recording::open(&original[..]).unwrap(), Vec::new());
        RECORDING.write_header(&mut forged).unwrap();
        let mut writer = PartWriter::default();
        for is_chunk in [false, true] {
            let mut part = recording.next_part().unwrap().unwrap();
            if let (true, Part::Chunk(chunk)) = (is_chunk, &mut part) {
                change(chunk);
            }
            writer.write(part, &mut forged).unwrap();
        }
        assert!(dragnet::replay(&forged[..]).unwrap_err().to_string().contains(words), "{words}");
        assert!(dragnet::view::open_recording(&forged[..], 1).is_err());
    }
}

#[test]
fn a_file_with_any_one_value_changed_is_refused_or_runs_and_plays() {
    let read = |name| fs::read(fixture(name)).unwrap();
    let files = [
        ("save", read("v1.save")),
        ("save", read("v2-states/firefight.save")),
        ("recording", brief_recording()),
    ];
    let (mut random, mut opened) = (ChaCha8Rng::seed_from_u64(1), 0);
    for (kind, file) in files.iter().cycle().take(240) {
        let Some((forged, change)) = forgery::forge_file(file, &mut random) else { continue };
        println!("{change}");
        opened += usize::from(fuzzed::open(kind, &forged));
        if let Ok(source) = dragnet::view::open_recording(&forged[..], 1) {
            Game::on(source, |_: &mut App| {}).at_rate(5.0).frames(8);
        }
    }
    assert!((60..220).contains(&opened), "{opened}");
}

#[test]
fn hqs_lines_and_its_save_with_any_one_value_changed_are_refused_or_thought_through() {
    let files = [("hq", "tests/fuzz/seeds/hunt.jsonl".into()), ("hq-save", fixture("v1.hq"))];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (kind, file) in files.map(|(kind, path)| (kind, fs::read(path).unwrap())) {
        assert!(fuzzed::open(kind, &file), "{kind}");
        let forged = (0..100).filter_map(|_| forgery::forge_file(&file, &mut random));
        let opened = forged
            .inspect(|it| println!("{}", it.1))
            .filter(|it| fuzzed::open(kind, &it.0))
            .count();
        assert!((10..90).contains(&opened), "{kind}: {opened}");
    }
}

#[test]
fn a_vehicle_that_was_driven_far_off_the_map_is_no_forgery() {
    let far = Value::Array([2e6, 10.0, 0.0].map(Value::Float).into());
    let mut run = forged("v1.save", "field/motion", &["position"], &far).unwrap();
    let mut writer = RecordingWriter::new(Vec::new(), &run).unwrap();
    run.step();
    writer.observe(&run).unwrap();
    assert!(dragnet::replay(&writer.finish(&run).unwrap()[..]).is_ok());
}

#[test]
fn a_save_cannot_pass_by_leaving_its_expectations_out() {
    let mut save = Save::read(fs::File::open(fixture("v1.save")).unwrap()).unwrap();
    let mut progress: Value = save.state.get("run/progress").unwrap();
    *field(&mut progress, "tallies").unwrap() = Value::Array(Vec::new());
    save.state.put("run/progress", &progress);
    let error = Run::resume(&save, &dragnet::LIBRARY, &Default::default()).unwrap_err();
    assert!(error.to_string().contains("not that of its script"));
}

#[test]
fn people_who_are_put_far_above_the_map_do_not_hang_the_run() {
    let high = Value::Array([0.0, 9e7, 0.0].map(Value::Float).into());
    let mut run = forged("v1-states/dismounted.save", "field/on_foot", &["at"], &high).unwrap();
    let start = run.simulation().tick();
    (0..200).for_each(|_| _ = run.step());
    assert_eq!(run.simulation().tick(), start + 200);
}
