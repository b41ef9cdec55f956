//! Saves, recordings and replay.

use std::fs::{self, File};
use std::sync::LazyLock;

use dragnet::{JournalEntry, LIBRARY, OrderState, Overrides, Run};
use dragnet_store::{Part, PartWriter, RECORDING, Recording, Save};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{Shell, fixture, scenario, seeded};

fn sampler() -> Run {
    Run::new(dragnet::open_scenario(fixture("v1.ron"), &Overrides::default()).unwrap())
}

/// The rest of the journal, the final hash, and what the expectations found.
fn play_out(mut run: Run) -> (Vec<JournalEntry>, String, String) {
    let mut journal = Vec::new();
    while !run.has_ended() {
        journal.extend_from_slice(run.step());
    }
    let report = run.report();
    assert!(report.passed, "{report:#?}");
    (journal, report.state_hash, format!("{:?}", report.expectations))
}

static UNBROKEN: LazyLock<(Vec<JournalEntry>, String, String)> =
    LazyLock::new(|| play_out(sampler()));

/// Any tick, but mostly one at or just after an event: seating, cargo, air time, a hold, a crash.
fn ticks() -> impl Strategy<Value = u64> {
    let kinds = [
        "person.seated",
        "cargo.loaded",
        "radio.sent",
        "vehicle.held",
        "vehicle.collided",
        "person.killed",
        "hq.order",
    ];
    let of_kind = |kind| UNBROKEN.0.iter().find(|entry| entry.kind() == kind).unwrap().tick();
    let eventful = proptest::sample::select([&kinds.map(of_kind)[..], &[1, 180, 1800]].concat());
    prop_oneof![(eventful, 0..3_u64).prop_map(|(tick, late)| tick + late - 1), 0..7200_u64]
}

fn battle() -> Run {
    Run::new(dragnet::open_scenario(fixture("../battle.ron"), &Overrides::default()).unwrap())
}

static BATTLE: LazyLock<(Vec<JournalEntry>, String, String)> = LazyLock::new(|| play_out(battle()));

/// At or near a burst, a reload, a wound, a dismount, an unloading or a stage of the escape.
fn battle_ticks() -> impl Strategy<Value = u64> {
    let kinds = [
        "weapon.fired",
        "weapon.reloaded",
        "person.fainted",
        "team.dismounted",
        "team.reboarded",
        "cargo.unloaded",
        "weapon.resupplied",
        "round.called",
        "round.ended",
    ];
    let of_kind = |kind| BATTLE.0.iter().find(|entry| entry.kind() == kind).expect(kind).tick();
    (proptest::sample::select(kinds.map(of_kind).to_vec()), 0..40_u64)
        .prop_map(|(tick, late)| tick + late - 20)
}

fn resumes_exactly(tick: u64) {
    resumes_to(sampler(), tick, &UNBROKEN);
}

fn resumes_to(mut run: Run, tick: u64, unbroken: &(Vec<JournalEntry>, String, String)) {
    let mut bytes = Vec::new();
    (0..tick).for_each(|_| _ = run.step());
    run.save(&mut bytes).unwrap();
    let resumed = dragnet::resume(&bytes[..]).unwrap();
    assert_eq!(resumed.simulation().state_hash(), run.simulation().state_hash());
    assert_eq!(resumed.simulation().broken_invariant(), None);
    let (journal, hash, found) = play_out(resumed);
    assert!(
        journal.iter().eq(unbroken.0.iter().filter(|entry| entry.tick() > tick)),
        "the journal differs from tick {tick}"
    );
    assert_eq!((&hash, &found), (&unbroken.1, &unbroken.2), "from tick {tick}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_save_at_any_tick_resumes_to_the_same_journal_and_hash(tick in ticks()) {
        resumes_exactly(tick);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_save_in_the_middle_of_a_battle_resumes_to_the_same_journal_and_hash(tick in battle_ticks()) {
        resumes_to(battle(), tick, &BATTLE);
    }
}

#[test]
fn a_save_resumes_exactly_on_the_tick_of_a_spawn_and_in_a_crash_and_while_held() {
    let first = |kind| UNBROKEN.0.iter().find(|entry| entry.kind() == kind).unwrap().tick();
    [0, 60, 1800, first("vehicle.collided") + 2, first("vehicle.held") + 90]
        .into_iter()
        .for_each(resumes_exactly);
}

#[test]
fn every_released_format_still_opens_whole() {
    let shell = Shell::new();
    for name in [
        "v1.ron",
        "v1.map",
        "v1.save",
        "v1.rec",
        "v1-catalog.ron",
        "v1-rules.ron",
        "v1-config.ron",
        "v2-catalog.ron",
        "v2-extension.ron",
        "v2-rules.ron",
    ] {
        fs::copy(fixture(name), shell.path(name)).unwrap();
    }
    assert_eq!(shell.passes("check . v1.map v1.save v1.rec").matches(": a valid ").count(), 10);
    for save in [|save| save, Save::without_physics_cache].map(|open: fn(Save) -> Save| {
        open(Save::read(File::open(fixture("v1.save")).unwrap()).unwrap())
    }) {
        let run = Run::resume(&save, &LIBRARY, &Default::default()).unwrap();
        let (simulation, lead) =
            (run.simulation(), run.simulation().convoys().remove(0).vehicles.remove(0));
        assert_eq!(
            (simulation.tick(), lead.order, simulation.ledger().bodies),
            (1200, OrderState::Held, 22)
        );
        assert!(
            simulation.hq().beliefs.len() >= 2
                && simulation.body("c/1").unwrap().items["ak74"] == 8
        );
        play_out(run);
    }
    let mut recording = Recording::open(File::open(fixture("v1.rec")).unwrap()).unwrap();
    let chunks = std::iter::from_fn(|| recording.next_part().unwrap())
        .filter_map(|part| if let Part::Chunk(chunk) = part { Some(chunk) } else { None });
    let (frames, events) =
        chunks.fold((0, 0), |sum, chunk| (sum.0 + chunk.frames.len(), sum.1 + chunk.journal.len()));
    assert!(frames == 201 && events > 50);
}

#[test]
fn the_command_saves_on_the_way_and_resumes_to_the_same_end_with_no_other_file() {
    let shell = Shell::new();
    shell.write("s.ron", scenario(r#"expect: [Count(event: "person.seated", is: 19)]"#));
    let hash = |arguments: &str| {
        serde_json::from_str::<Value>(&shell.passes(arguments)).unwrap()["state_hash"].clone()
    };
    let whole = hash("run s.ron --json --journal all --save-at 2 --save s.save");
    shell.refuses("run demo --resume s.save", &["a save of \"t\""]);
    ["s.ron", "road.map"].iter().for_each(|name| fs::remove_file(shell.path(name)).unwrap());
    assert_eq!(hash("run --resume s.save --json --journal rest"), whole);
    assert!(
        shell.read("all").ends_with(&shell.read("rest"))
            && shell.read("rest").starts_with(r#"{"tick":150,"#)
    );

    let bytes = fs::read(shell.path("s.save")).unwrap();
    shell
        .write("cut", &bytes[..bytes.len() - 1])
        .refuses("run --resume cut", &["cut: the file is truncated"]);
    shell.refuses("run --resume all", &["not a Dragnet save"]);
    shell.refuses("run --resume s.save --save-at 1 --save again", &["allowed: 2 to 12"]);
}

#[test]
fn replay_names_the_first_tick_that_differs_and_opens_what_a_crash_left() {
    let shell = Shell::new();
    shell.write("s.ron", scenario("")).passes("run s.ron --record r");
    assert!(shell.passes("replay r").starts_with("SAME t: 720 ticks"));
    let bytes = fs::read(shell.path("r")).unwrap();
    let cut = shell.write("cut", &bytes[..bytes.len() - 3000]).run("replay cut");
    assert!(cut.status == 0 && cut.stderr.contains("truncated"));

    let mut overlong = bytes.clone();
    overlong[RECORDING.magic.len() + 6] ^= 0x40;
    shell.write("overlong", overlong).refuses("replay overlong", &["damaged"]);

    let (mut recording, mut tampered) = (Recording::open(&bytes[..]).unwrap(), Vec::new());
    RECORDING.write_header(&mut tampered).unwrap();
    let mut writer = PartWriter::default();
    while let Some(mut part) = recording.next_part().unwrap() {
        if let Part::Chunk(chunk) = &mut part {
            chunk.inputs.extend(
                (chunk.end_tick == 480)
                    .then(|| (433, dragnet::parse_action(r#"Stop("c")"#).unwrap())),
            );
        }
        writer.write(part, &mut tampered).unwrap();
    }
    let output = shell.write("r", tampered).run("replay r");
    assert!(
        output.status == 1 && output.stdout.contains("tick 434 of round 1"),
        "{}",
        output.stdout
    );
}

#[test]
fn rapiers_state_is_used_only_by_the_simulation_version_that_wrote_it() {
    let mut run = sampler();
    let crash = UNBROKEN.0.iter().find(|entry| entry.kind() == "vehicle.collided").unwrap().tick();
    (0..crash + 2).for_each(|_| _ = run.step());
    let hash_after = |change: fn(Save) -> Save| {
        let save = change(run.snapshot().into_save().unwrap());
        let mut resumed = Run::resume(&save, &LIBRARY, &Default::default()).unwrap();
        (0..60).for_each(|_| _ = resumed.step());
        resumed.simulation().state_hash()
    };
    let of_another_version = |mut save: Save| {
        save.head.simulation -= 1;
        save
    };
    let rebuilt = hash_after(Save::without_physics_cache);
    assert!(hash_after(of_another_version) == rebuilt && hash_after(|save| save) != rebuilt);
}
