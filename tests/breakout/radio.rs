//! A radio that an escapee has taken.

use super::{INMATE, TAKE_HIM_DOWN, WARDER, in_camp};
use crate::support::Play;

const PATROL: &str = r#"SpawnPatrol(name: "red", at: Xz(-1000, 0))"#;
const TIP: &str = "Report(from: Xz(-1200, 0), seen: Xz(-1250, -130))";

fn with_a_radio(fields: &str) -> Play {
    let mut play = in_camp(fields, &[INMATE, WARDER, PATROL, TAKE_HIM_DOWN]);
    play.seconds(3.0).act(r#"Scavenge("anna")"#).teleport("anna", (600, 300));
    play
}

#[test]
fn he_hears_hqs_orders_as_sentences_that_name_a_square_and_no_more() {
    let mut play = with_a_radio("");
    play.act(TIP).seconds(20.0);
    let (order, map) = (play.events("hq.order").next().unwrap(), &play.run.scenario().setup().map);
    let point = |it: &dragnet::JournalEntry| {
        ["x", "z"].map(|field| it.get(field).unwrap().as_f64().unwrap() as f32).into()
    };
    let heard = play
        .events("radio.overheard")
        .find(|it| it.text("text").unwrap().starts_with("HQ to red: "))
        .unwrap();
    assert!(
        heard
            .text("text")
            .unwrap()
            .ends_with(&format!(" grid {}.", map.grid_reference(point(order))))
    );
    assert_eq!((point(heard), heard.text("who")), (map.grid_middle(point(order)), Some("anna")));
}

#[test]
fn he_hears_nothing_without_a_radio_out_of_its_reach_or_under_jamming() {
    let mut empty_handed = in_camp("", &[INMATE, PATROL, TIP]);
    assert!(
        empty_handed.seconds(20.0).count("hq.order") > 0
            && empty_handed.count("radio.overheard") == 0
    );
    let mut far = with_a_radio("rules: (radio: (link_budget_db: 70)),");
    far.teleport("anna", (1390, 390)).act(r#"SpawnPatrol(name: "near", at: Xz(30, 0))"#);
    far.act("Report(from: Xz(0, 10), seen: Xz(0, 60))").seconds(20.0);
    assert!(far.count("hq.order") > 0 && far.count("radio.overheard") == 0);
    let mut jammed = with_a_radio("");
    let before = jammed.act(TIP).seconds(3.5).act("Jam(true)").count("radio.overheard");
    assert!(
        jammed.seconds(20.0).count("hq.order") > 0 && jammed.count("radio.overheard") == before
    );
}

#[test]
fn hq_changes_channel_five_minutes_after_it_learns_of_the_loss() {
    let mut play = with_a_radio("visibility: 5,");
    play.seconds(500.0).act(TIP).seconds(30.0);
    let told = play
        .events("radio.delivered")
        .find(|it| it.text("message") == Some("radio_lost"))
        .unwrap()
        .seconds();
    let changed = play.times("hq.channel")[0];
    assert!(told > play.times("person.woke")[0] && (300.0..301.0).contains(&(changed - told)));
    let last = play.events("radio.overheard").last().unwrap();
    assert!(last.seconds() == changed && last.text("text").unwrap().contains("change channel"));
}

#[test]
fn a_loss_that_nobody_finds_is_never_reported() {
    let mut play = with_a_radio("rules: (search: (silence: 9000)),");
    play.act(r#"Kill("w")"#).seconds(900.0);
    assert!(!play.news().contains(&"radio_lost") && play.count("hq.channel") == 0);
    play.act(r#"SpawnPatrol(name: "finder", at: Xz(0, -75), stay: true)"#);
    assert!(play.seconds(10.0).news().contains(&"radio_lost"));
}

#[test]
fn a_sensors_report_does_not_tell_him_where_it_stands() {
    let mut play = with_a_radio("");
    play.act("Report(from: Xz(612, 345), seen: Xz(0, 0), spread: 50)").seconds(4.0);
    assert!(play.texts("radio.overheard", "text")[0].starts_with("sensor to HQ: someone was seen"));
}
