//! The protocol carries all that passes between the field and HQ.

use dragnet::LIBRARY;
use dragnet::hq::{Hq, Message};
use dragnet_hq_protocol::Rules;
use serde_json::{Value, json};

use super::support::{DRAGNET, begin, parse_lines, pipe, with_hq};
use crate::support::Shell;

/// Gives the journal.
fn is_the_same_through_the_protocol(run: &str) -> String {
    let shell = Shell::new();
    let own = shell.run(&format!("run {run} --journal own --hq-input told"));
    let other = with_hq(&shell, &format!("run {run} --journal other"), &[DRAGNET, "hq"]);
    assert_eq!(other.status, own.status, "{}", other.stdout);
    assert!(shell.read("own") == shell.read("other"), "the journals differ");

    let (journal, answers) = (parse_lines(&shell.read("own")), pipe(&shell, shell.read("told")));
    assert!(answers.iter().all(|it| it["type"] != "error"));
    let given = journal.iter().filter(|it| it["kind"] == "hq.order");
    let answered =
        answers.iter().filter(|it| it["type"] == "order" && it["order"] != "change_channel");
    let tick = |it: &Value| (it["t"].as_f64().unwrap() * 60.0).round() as u64;
    assert!(given.clone().count() > 0 && given.clone().count() == answered.clone().count());
    for (own, other) in given.zip(answered) {
        let word = if other["order"] == "flare" { &json!("illuminate") } else { &other["order"] };
        assert_eq!(
            (tick(own), &own["command"], &own["to"], &own["order"], &own["why"], &own["report"]),
            (tick(other), &other["id"], &other["to"], word, &other["why"], &other["report"])
        );
        for (index, axis) in ["x", "z"].into_iter().enumerate() {
            let is_near = |own: f64| (own - other["at"][index].as_f64().unwrap()).abs() < 0.006;
            assert!(own[axis].as_f64().is_none_or(is_near), "{own} {other}");
        }
    }
    shell.read("own")
}

#[test]
fn escape_is_the_same() {
    is_the_same_through_the_protocol("escape --set until=At(600)");
}

#[test]
fn sabotage_is_the_same() {
    is_the_same_through_the_protocol("sabotage");
}

#[test]
fn rescue_is_the_same() {
    is_the_same_through_the_protocol("rescue");
}

#[test]
fn a_run_that_is_saved_and_loaded_on_the_way_is_the_same() {
    is_the_same_through_the_protocol("chaos-night --seed 3");
}

/// HQ chooses a base, holds the convoy, and sees a new contact while its resume is on the air.
const CONVOY: &str = r#"Scenario(version: 2, name: "c", map: "road.map", time_limit: 400, script: [
    (when: At(0), then: Resupply(source: "early", from: Xz(-900, 0)), optional: true),
    (when: At(0), then: Dispatch(source: "c", from: Xz(-900, 0), to: Xz(900, 0))),
    (when: At(40), then: Do([SpawnPatrol(name: "p", at: Xz(-500, 250), stay: true),
        SpawnEscapee(name: "e", at: Near(who: "p", ahead: 20)), Protect("e")])),
    (when: At(60), then: Teleport(who: "e", to: Xz(900, 450))),
])"#;

#[test]
fn questions_are_lines_and_a_recording_replays_without_the_program() {
    assert!(is_the_same_through_the_protocol("convoy-supply").contains("supply.chosen"));
    let shell = Shell::new();
    shell.write("c.ron", CONVOY);
    for run in ["convoy-supply", "c.ron"] {
        let ran = with_hq(
            &shell,
            &format!("run {run} --record r --journal j1 --hq-input told"),
            &[DRAGNET, "hq"],
        );
        assert_eq!(ran.status, 0, "{}", ran.stdout);
        assert!(shell.passes("replay r --journal j2").starts_with("SAME"));
        assert!(
            shell.read("j1") == shell.read("j2")
                && shell.read("told").contains(r#""type":"supply""#)
        );
    }
    let answers = pipe(&shell, shell.read("told"));
    assert!(answers.iter().any(|it| it["type"] == "verdict" && it["wanted"] == true));
}

#[test]
fn the_protocols_rules_are_the_games() {
    let setup =
        LIBRARY.scenario("hq-search".as_ref(), &Default::default()).unwrap().setup().clone();
    let setup =
        dragnet_sim::Setup { rules: LIBRARY.default_rules().unwrap(), visibility: None, ..setup };
    let mut own = Rules::of(&setup.briefing(), setup.rules.radio);
    own.lends_last_guard = true;
    assert_eq!(json!(Rules::default()), json!(own));
}

fn hunt_until(hq: &mut Hq, seconds: std::ops::Range<u8>) -> String {
    let mut answers = Vec::new();
    for t in seconds.map(f64::from) {
        for unit in 0..4_u8 {
            let at = [300.0 * f32::from(unit), t as f32 * 2.0];
            answers.extend(hq.tell(&Message::status(t, &format!("u{unit}"), at, 4)).unwrap());
        }
        if t == 5.0 || t == 40.0 {
            answers.extend(
                hq.tell(&Message::sighting(t, "tower", [-900.0, 10.0 * (t as f32 - 5.0)])).unwrap(),
            );
        }
    }
    json!([answers, hq.view()]).to_string()
}

#[test]
fn a_restored_hq_goes_on_exactly_and_a_damaged_save_is_refused() {
    let (mut hq, mut save) = (Hq::begin(begin()).unwrap(), Vec::new());
    hunt_until(&mut hq, 1..8);
    hq.save(&mut save).unwrap();
    let expected = hunt_until(&mut hq, 8..90);
    assert!(expected.contains(r#""type":"order""#));
    assert!(hunt_until(&mut Hq::restore(&save[..]).unwrap(), 8..90) == expected);

    let fault = |bytes: &[u8]| Hq::restore(bytes).err().unwrap().to_string();
    assert!(
        fault(&save[..save.len() / 2]).contains("damaged")
            && fault(b"x").contains("not a saved HQ")
    );
    save[11] += 1;
    assert!(fault(&save).contains("newer"));
}

#[test]
fn the_first_versions_saved_hq_opens_whole() {
    let mut hq = Hq::restore(&include_bytes!("../fixtures/v1.hq")[..]).unwrap();
    let view = hq.view();
    assert_eq!((view.units.len(), view.beliefs[0].at, hq.seconds() as u32), (4, [-900.0, 0.0], 6));
    assert!(!view.heat.is_empty() && hunt_until(&mut hq, 8..90).contains(r#""type":"order""#));
}
