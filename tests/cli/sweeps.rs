//! Sweeps, through the real binary.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Shell, scenario};

/// Four seeds of two variants. In the shorter one the convoy is never ready, and so it fails.
const SWEEP: &str = "sweep t.ron --seeds 3..7 --set time_limit=2,6";

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("t.ron", scenario(r#"expect: [Count(event: "convoy.ready", is: 1)],"#));
    shell
}

fn report(shell: &Shell, arguments: &str) -> Value {
    serde_json::from_str(&shell.run(&format!("{arguments} --json")).stdout).unwrap()
}

fn counts(report: &Value) -> [u64; 4] {
    ["runs", "passed", "failed", "missing"].map(|field| report[field].as_u64().unwrap())
}

fn results(shell: &Shell, folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        shell.path(folder).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    files
}

#[test]
fn a_report_gives_an_interval_and_a_command_that_reproduces_each_failure() {
    let shell = shell();
    let report = report(&shell, &format!("{SWEEP} --out all"));
    assert_eq!(counts(&report), [8, 4, 4, 0]);
    // Wilson's interval for 4 of 8.
    let bound = |end: &str| report["pass_rate"][end].as_f64().unwrap();
    assert!((bound("low") - 0.215).abs() < 0.001 && (bound("high") - 0.785).abs() < 0.001);
    let [cause] = &report["causes"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(cause["runs"].as_array().unwrap().len(), 4);
    let command = cause["runs"][0]["command"].as_str().unwrap().replace('\'', "");
    let again = shell.run(command.strip_prefix("dragnet ").unwrap());
    assert!(again.status == 1 && again.stdout.contains("seed 3"), "{command}: {}", again.stdout);
    assert_eq!(shell.run("sweep-report all").status, 1);
}

#[test]
fn shards_add_up_to_the_whole_sweep_however_often_they_are_run() {
    let shell = shell();
    let whole = report(&shell, &format!("{SWEEP} --out all --jobs 1"));
    for shard in ["2/3", "0/3", "2/3"] {
        shell.run(&format!("{SWEEP} --out parts --shard {shard}"));
    }
    let partial = report(&shell, "sweep-report parts");
    assert_eq!((counts(&partial)[0], counts(&partial)[3]), (5, 3));
    assert_eq!(partial["missing_runs"].as_array().unwrap().len(), 3);
    shell.run(&format!("{SWEEP} --out parts --shard 1/3"));
    assert_eq!(report(&shell, "sweep-report parts"), whole);
}

#[test]
fn a_sweep_does_again_only_what_is_missing_or_damaged() {
    let shell = shell();
    let whole = report(&shell, &format!("{SWEEP} --out all"));
    let files = results(&shell, "all");
    let written = || files[2].metadata().unwrap().modified().unwrap();
    let before = written();
    fs::remove_file(&files[0]).unwrap();
    fs::write(&files[1], "{\"vers").unwrap();
    assert!(shell.run("sweep-report all").stderr.contains("damaged"));
    assert_eq!(counts(&report(&shell, "sweep-report all"))[3], 2);
    assert_eq!(report(&shell, &format!("{SWEEP} --out all")), whole);
    assert_eq!((results(&shell, "all"), written()), (files.clone(), before));
}

#[test]
fn bad_sweeps_are_refused_before_any_run() {
    let shell = shell();
    shell.refuses("sweep t.ron --seeds 5..5 --out o", &["A..B"]);
    shell.refuses("sweep t.ron --seeds 0..2 --shard 2/2 --out o", &["K/N"]);
    shell.refuses("sweep t.ron --seeds 0..2 --set time_limt=1,2 --out o", &["time_limt"]);
    shell.refuses("sweep t.ron --seeds 0..99999999999 --out o", &["runs"]);
    shell.refuses("sweep t.ron --seeds 0..2 --set seed=7,8 --out o", &["--seeds"]);
    shell.refuses(
        "sweep t.ron --seeds 0..2 --set time_limit=1 --set time_limit=2 --out o",
        &["at once"],
    );
    shell.passes("sweep t.ron --seeds 0..1 --out o");
    shell.write("t.ron", scenario(""));
    shell.refuses("sweep t.ron --seeds 0..1 --out o", &["another scenario"]);
    shell.refuses("sweep t.ron --seeds 0..1 --set time_limit=7 --out o", &["another scenario"]);
}

#[test]
fn a_few_random_trips_arrive_with_and_without_a_wreck() {
    let shell = Shell::new();
    for (scenario, seeds) in [("trip", "2..5"), ("trip-wreck", "5..8")] {
        let report = report(
            &shell,
            &format!("sweep {scenario} --seeds {seeds} --map island:2 --out {scenario}"),
        );
        assert_eq!(counts(&report), [3, 3, 0, 0], "{report:#}");
        assert!(report["mean_speed_kmh"].as_f64().unwrap() > 27.0);
    }
}

#[test]
fn results_of_another_build_are_neither_reused_nor_added_to_this_ones() {
    let shell = shell();
    shell.passes("sweep t.ron --seeds 0..2 --out o");
    let file = &results(&shell, "o")[0];
    let (text, own) = (fs::read_to_string(file).unwrap(), dragnet_sim::SIMULATION_VERSION);
    fs::write(file, text.replace(&format!("simulation {own}"), &format!("simulation {}", own - 1)))
        .unwrap();
    shell.refuses("sweep t.ron --seeds 0..2 --out o", &["version"]);
    shell.refuses("sweep t.ron --seeds 0..2 --set time_limit=7 --out o", &["version"]);
    shell.refuses("sweep-report o", &["another version"]);
}
