//! The load that `dragnet bench` times. Nothing here depends on how long it takes.

use serde_json::Value;

fn bench(flags: &str) -> assert_cmd::assert::Assert {
    assert_cmd::cargo::cargo_bin_cmd!("dragnet").arg("bench").args(flags.split(' ')).assert()
}

#[test]
fn the_load_is_whole_convoys_on_the_move_and_ends_alike_on_any_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let run =
            bench(&format!("--vehicles 298 --seconds 10 --threads {threads} --json")).success();
        serde_json::from_slice::<Value>(&run.get_output().stdout).unwrap()
    });
    assert_eq!(
        [&one["vehicles"], &one["crew"], &one["threads"], &three["threads"]],
        [300, 950, 1, 3]
    );
    assert!(
        one["moving_fraction"].as_f64() >= Some(0.9) && one["moving_fraction"].as_f64() < Some(1.0),
        "{one}"
    );
    for field in ["us_per_vehicle_tick", "tick_ms_p99", "messages", "orders"] {
        assert!(one[field].as_f64() > Some(0.0), "{field}: {one}");
    }
    assert_eq!(one["state_hash"], three["state_hash"]);
}

#[test]
fn a_load_past_the_limits_is_refused() {
    for flags in [
        "--vehicles 0",
        "--vehicles 10369",
        "--vehicles 6 --seconds 121",
        "--vehicles 6 --threads 0",
    ] {
        bench(flags).code(2);
    }
}
