//! What is written from a recording, and a sweep's table. `tests/browser` opens the review.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use serde_json::Value;

use crate::support::{Shell, fixture};

/// A watchman sees anna. `lines` may spoil his message.
fn seen(lines: &str) -> String {
    format!(
        r#"Scenario(version: 2, name: "<script><img onerror=x>", map: "proving-ground", time_limit: 60, script: [
            (when: At(0), then: Do([
                SpawnPatrol(name: "watch", at: Xz(200, -200), stay: true), SpawnPatrol(name: "red", at: Xz(-100, -200)),
                SpawnEscapee(name: "anna", at: Xz(200, -1200)), Protect("anna"), Add(counter: "=n", by: -2)])),
            (when: At(20), then: Teleport(who: "anna", to: Near(who: "watch", ahead: 60))),
            (when: At(50), then: Kill("watch")), {lines}])"#
    )
}

fn round_in(page: &str) -> Value {
    let packed = page.split(r#"id="round">"#).nth(1).unwrap().split('<').next().unwrap();
    serde_json::from_reader(GzDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..])).unwrap()
}

fn steps_of(round: &Value, title: &str) -> String {
    let mut chains = round["chains"].as_array().unwrap().iter();
    let found = chains.find(|it| it["title"].as_str().unwrap().starts_with(title));
    found.unwrap_or_else(|| panic!("{title}: {}", round["chains"]))["steps"].to_string()
}

#[test]
fn replay_writes_what_the_run_wrote() {
    let shell = Shell::new();
    shell
        .write("s.ron", seen(""))
        .passes("run s.ron --record r --journal j1 --trace t1 --plot p1 --review v1");
    assert!(shell.passes("replay r --journal j2 --trace t2 --plot p2").starts_with("SAME"));
    shell.passes("review r --out v2");
    assert!(shell.read("j1") == shell.read("j2") && shell.read("t1") == shell.read("t2"));
    // A recording has ten poses a second, so an event's mark may be a fraction of a pixel out.
    let plots = [shell.read("p1").replace(", passed", ""), shell.read("p2")];
    let [own, replayed] = [0, 1].map(|it| Vec::from_iter(plots[it].split([' ', '(', ')', '"'])));
    let is_alike = |(a, b): (&&str, &&str)| {
        a == b || a.parse::<f32>().is_ok_and(|a| b.parse().is_ok_and(|b: f32| (a - b).abs() < 0.5))
    };
    assert!(own.len() == replayed.len() && own.iter().zip(&replayed).all(is_alike));
    let [run, recorded] = ["v1", "v2"].map(|it| round_in(&shell.read(it)));
    assert_eq!(
        (&run["tracks"], &run["summary"]["men"]),
        (&recorded["tracks"], &recorded["summary"]["men"])
    );
    assert!(!shell.read("v2").contains("onerror=x"));

    shell.refuses("review r --out v3 --round 2", &["r", "no round 2"]);
    shell.refuses("review s.ron", &["s.ron", "not a Dragnet recording"]);
    shell.refuses("review r --out s.ron", &["not a Dragnet review"]);
    shell.refuses("replay r --journal r", &["also an input"]);
    let bytes = std::fs::read(shell.path("r")).unwrap();
    shell.write("cut", &bytes[..bytes.len() - 9]).passes("replay cut --journal j3");
    assert!(shell.read("j3").contains("person.seen") && shell.read("j3").contains("run.cut_short"));
}

#[test]
fn a_chain_goes_from_the_sighting_to_the_order_and_a_lost_message_is_a_near_miss() {
    let shell = Shell::new();
    shell.write("s.ron", seen("")).passes("run s.ron --review v");
    let round = round_in(&shell.read("v"));
    let (steps, mut from) = (steps_of(&round, "HQ orders red"), 0);
    for words in [
        "watch saw anna from 60 m",
        "radioed HQ",
        "arrived",
        "believed",
        "anna was there",
        "HQ ordered red",
        "only unit",
        "reached red",
    ] {
        from += steps[from..].find(words).unwrap_or_else(|| panic!("{words}: {steps}"));
    }
    let hunted = round["summary"]["men"][0][2].as_u64().unwrap();
    assert!(
        (30..40).contains(&hunted) && round["summary"]["nearMisses"][0].is_null(),
        "{}",
        round["summary"]
    );

    shell.write("s.ron", seen("(when: At(10), then: Jam(true))")).passes("run s.ron --review v");
    let round = round_in(&shell.read("v"));
    assert!(
        steps_of(&round, "watch cannot get word").contains("never arrived: the radio was jammed")
    );
    assert!(
        round["summary"]["nearMisses"][0]["words"].as_str().unwrap().contains("HQ never heard")
    );
    assert_eq!(round["summary"]["men"][0][2], 0);
}

#[test]
fn a_patrol_that_walks_past_a_hidden_man_is_a_near_miss() {
    let shell = Shell::new();
    let text = r#"Scenario(version: 2, name: "past", map: "proving-ground", start_time: "01:00", time_limit: 300, script: [
        (when: At(0), then: Do([SpawnEscapee(name: "anna", at: Xz(200, -250)), Stance(who: "anna", stance: Prone),
            SpawnPatrol(name: "red", at: Xz(50, -200), size: 1, stay: true), Order(who: "red", order: MoveTo(Xz(400, -200)))]))])"#;
    shell.write("s.ron", text).passes("run s.ron --review v");
    let misses = &round_in(&shell.read("v"))["summary"]["nearMisses"];
    assert_eq!(misses[0]["words"], "red came within 50 m of anna, and did not see him");
}

#[test]
fn every_releases_recording_gives_a_journal_a_trace_a_plot_and_a_review() {
    for name in ["v1.rec", "v2.rec"] {
        let shell = Shell::new();
        shell.write("r", std::fs::read(fixture(name)).unwrap());
        shell.passes("replay r --journal j --trace t --plot p");
        assert_eq!(shell.passes("review r").trim(), "Wrote r.html");
        assert!(
            shell.read("j").contains("convoy.dispatched") && shell.read("p").contains("track of")
        );
        let trace = shell.read("t");
        let speeds =
            trace.lines().skip(1).map(|row| row.split(',').nth(8).unwrap().parse::<f32>().unwrap());
        assert!((1.0..30.0).contains(&speeds.fold(0.0, f32::max)), "{name}");
        assert!(round_in(&shell.read("r.html"))["tracks"].as_array().unwrap().len() > 5);
    }
}

#[test]
fn a_sweeps_table_has_each_rounds_measures() {
    let shell = Shell::new();
    let text = seen("").replace("<script>", "=");
    shell.write("s.ron", text).passes("sweep s.ron --seeds 0..2 --out d");
    shell.passes("sweep-report d --csv t.csv");
    let table = shell.read("t.csv");
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect();
    let figure = |column: &str| rows[1][column].parse::<f64>().unwrap();
    assert_eq!((rows.len(), &*rows[1]["scenario"]), (2, "'=<img onerror=x>"));
    assert!(
        (20.0..25.0).contains(&figure("first_contact"))
            && (30.0..40.0).contains(&figure("hunted_seconds"))
    );
    assert_eq!(
        ["seed", "hunters_killed", "escapees_killed", "counter.=n"].map(figure),
        [1.0, 4.0, 0.0, -2.0]
    );
}
