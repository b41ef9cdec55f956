//! The loads that `dragnet bench` times. Nothing here depends on how long they take.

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

/// What one thread measures, once three have been seen to end in the same state.
fn measured(load: &str, count: usize) -> Value {
    let [one, three] = [1, 3].map(|threads| {
        let flags =
            format!("--load {load} --vehicles {count} --seconds 20 --threads {threads} --json");
        serde_json::from_slice::<Value>(&bench(&flags).success().get_output().stdout).unwrap()
    });
    assert_eq!(one["state_hash"], three["state_hash"]);
    assert_eq!([&one["load"], &one["vehicles"]], [&Value::from(load), &Value::from(count)]);
    one
}

#[test]
fn units_drive_and_manoeuvre_in_the_crossing_load() {
    let it = measured("crossing", 120);
    assert!(
        it["moving_fraction"].as_f64() > Some(0.7) && it["manoeuvres"].as_u64() > Some(0),
        "{it}"
    );
}

#[test]
fn hq_hears_reports_and_gives_orders_in_the_hunt_load() {
    let it = measured("hunt", 130);
    assert!(it["messages"].as_u64() > Some(0) && it["orders"].as_u64() > Some(0), "{it}");
}

#[test]
fn nothing_drives_in_the_parked_load() {
    assert_eq!(measured("parked", 12)["moving_fraction"], 0.0);
}

#[test]
fn a_load_past_the_limits_is_refused() {
    for flags in [
        "--vehicles 0",
        "--vehicles 10369",
        "--vehicles 6001 --load hunt",
        "--vehicles 6 --load town",
        "--vehicles 6 --seconds 121",
        "--vehicles 6 --threads 0",
    ] {
        bench(flags).code(2);
    }
}
