//! Alert levels, reserves, and what sensors and informers report.

use crate::support::{Play, at_once};

const RESERVES: &str = r#"reserves: [
    (name: "first", at: Xz(-600, 0), formation: "jeep", level: Alarm),
    (name: "second", at: Xz(-500, -50), formation: "patrol", level: Hunt),
    (name: "third", at: Xz(-400, -50), formation: "helicopter", level: Manhunt),
    (name: "fourth", at: Xz(-800, 0), formation: "jeep", level: Alarm, difficulty: [Hard])],"#;
const TIP: &str = "Report(from: Xz(300, 0), seen: Xz(350, -100))";

#[test]
fn reserves_are_on_the_ledger_and_turn_out_level_by_level_on_hqs_order() {
    let sentry = r#"SpawnPatrol(name: "s", at: Xz(300, 200), size: 1, stay: true)"#;
    let mut play = Play::new(
        &format!("{RESERVES} rules: (alert: (manhunt_after: 100)),"),
        &at_once(&[sentry]),
    );
    assert_eq!(play.seconds(200.0).run.simulation().units().len(), 4);
    assert!(["first/0", "second", "third"].iter().all(|it| play.body(it).odometer < 1.0));
    play.act("Noise(at: Xz(300, 100), metres: 200)").seconds(40.0);
    assert_eq!(play.texts("unit.turned_out", "who"), ["first"]);
    assert_eq!(play.act(TIP).seconds(110.0).texts("unit.turned_out", "who"), ["first", "second"]);
    assert_eq!(
        play.act(TIP).seconds(30.0).texts("unit.turned_out", "who"),
        ["first", "second", "third"]
    );
    assert_eq!(play.texts("hq.alert", "level"), ["alarm", "hunt", "manhunt"]);
    let delivered = Vec::from_iter(play.events("radio.delivered").map(|it| it.get("id")));
    assert!(play.events("hq.alert").all(|it| delivered.contains(&it.get("report"))));
}

#[test]
fn a_reserve_stays_put_if_its_order_does_not_get_through() {
    let mut play = Play::new(RESERVES, "");
    play.seconds(10.0).act(TIP).seconds(3.1).act("Jam(true)").seconds(60.0);
    assert!(play.count("hq.order") > 0 && play.count("unit.turned_out") == 0);
    assert!(play.body("first/0").odometer < 1.0);
}

#[test]
fn the_alert_sinks_a_level_at_a_time_and_reserves_go_home() {
    let mut play = Play::new(&format!("{RESERVES} rules: (alert: (sink_time: 100)),"), "");
    play.seconds(10.0).act(TIP).seconds(700.0);
    assert_eq!(play.texts("hq.alert", "level"), ["hunt", "alarm", "quiet"]);
    assert_eq!(
        play.times("hq.alert").iter().map(|it| it.floor()).collect::<Vec<_>>(),
        [13.0, 113.0, 213.0]
    );
    assert!((play.body("second").position[0] + 500.0).abs() < 65.0);
}

#[test]
fn a_report_goes_by_radio_can_be_jammed_and_is_as_vague_as_it_says() {
    let mut play = Play::new("", &at_once(&["Jam(true)", TIP]));
    assert!(play.seconds(10.0).run.simulation().hq().beliefs.is_empty());
    play.act("Jam(false)").act("Report(from: Xz(300, 0), seen: Xz(350, -100), spread: 200)");
    assert!(play.seconds(2.9).run.simulation().hq().beliefs.is_empty());
    let belief = play.seconds(0.2).run.simulation().hq().beliefs.remove(0);
    assert!(belief.at == [350.0, -100.0] && (200.0..205.0).contains(&belief.radius), "{belief:?}");
}

#[test]
fn a_faulty_reserve_is_named_by_its_field() {
    let fault = Play::fault(&RESERVES.replace("patrol", "petrol"), "");
    assert!(fault.contains("reserves") && fault.contains("petrol"), "{fault}");
    assert!(Play::fault(&RESERVES.replace("[Hard]", "[]"), "").contains("never in play"));
}
