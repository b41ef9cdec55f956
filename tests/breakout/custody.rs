//! Inmates, the roll call, and HQ's record of a break.

use super::{CAMP, INMATE, TAKE_HIM_DOWN, WARDER, in_camp};
use crate::support::{Play, at_once};

#[test]
fn warders_and_their_dog_leave_an_inmate_alone_however_he_runs_about() {
    let mut play = in_camp("", &[INMATE, &WARDER.replace("stay", "dog: true, stay")]);
    play.act(r#"Steer(who: "anna", control: (walk: (0.3, -1)))"#).seconds(250.0);
    assert_eq!(play.count("person.seen") + play.count("dog.barked") + play.count("sound.heard"), 0);
    assert_eq!((play.news(), &*play.body("anna").state), (vec![], "standing"));
}

#[test]
fn an_inmate_is_hunted_once_he_is_armed_at_work_on_the_fence_or_seen_outside() {
    let rifle = r#"Do([Stock(base: "camp", item: "ak74", count: 1), Scavenge("anna")])"#;
    let cutting = r#"Do([Teleport(who: "anna", to: Xz(8, -114)), Cut("anna")])"#;
    for action in [rifle, cutting, r#"Teleport(who: "anna", to: Xz(0, -130))"#] {
        let mut play = in_camp("", &[INMATE, WARDER, r#"Protect("anna")"#]);
        assert_eq!(play.seconds(5.0).act(action).seconds(10.0).count("person.seen"), 1, "{action}");
        // It is no use going back.
        play.teleport("anna", (0, -110)).seconds(30.0);
        assert!(play.times("weapon.fired").last().is_some_and(|&it| it > 35.0), "{action}");
    }
}

#[test]
fn one_who_slips_out_and_back_unseen_is_never_missed() {
    let mut play = in_camp("", &[INMATE, WARDER]);
    play.seconds(5.0).teleport("anna", (900, -100)).seconds(60.0).teleport("anna", (5, -105));
    assert_eq!(play.seconds(200.0).news(), [""; 0]);
}

#[test]
fn a_roll_call_says_how_many_are_missing_and_since_when() {
    let others = [
        r#"SpawnEscapee(name: "b", at: Xz(3, -99))"#,
        r#"SpawnEscapee(name: "c", at: Xz(5, -99))"#,
    ];
    let outsider = r#"SpawnEscapee(name: "d", at: Xz(-900, -99))"#;
    let mut play = in_camp("", &[INMATE, others[0], others[1], outsider, WARDER]);
    play.seconds(130.0).teleport("anna", (900, -100)).teleport("b", (900, -110)).seconds(72.0);
    let found = play.events("break.found").next().unwrap();
    assert_eq!(
        (found.seconds(), found.text("by"), found.get("missing").unwrap()),
        (200.0, Some("w"), &2.into())
    );
    assert!(play.run.simulation().hq().beliefs.is_empty(), "the report is still on air");
    let hq = play.seconds(2.0).run.simulation().hq();
    assert_eq!((hq.at_large, hq.beliefs.len(), hq.beliefs[0].age.round()), (2, 1, 104.0));
    assert!(hq.beliefs[0].radius > 140.0);
}

#[test]
fn a_jammed_roll_call_is_made_good_by_the_next() {
    let mut play = in_camp("", &[INMATE, "Jam(true)"]);
    play.teleport("anna", (900, -100)).seconds(150.0).act("Jam(false)");
    assert_eq!((play.count("break.found"), play.run.simulation().hq().at_large), (1, 0));
    assert_eq!(play.seconds(55.0).run.simulation().hq().at_large, 1);
}

#[test]
fn nobody_counts_while_all_the_warders_are_down_and_one_who_wakes_counts_at_once() {
    let mut play = in_camp("", &[INMATE, WARDER, TAKE_HIM_DOWN]);
    play.seconds(3.0).teleport("anna", (900, -100)).seconds(140.0);
    assert_eq!(play.times("break.found"), [122.0]);
    assert!(["assault", "roll_call"].iter().all(|it| play.news().contains(it)));
}

#[test]
fn hq_hunts_for_hours_until_the_missing_are_accounted_for() {
    let patrol = r#"SpawnPatrol(name: "p", at: Xz(-300, 0))"#;
    let text = Play::text(CAMP, &at_once(&[INMATE, patrol, r#"Protect("anna")"#]))
        .replace("time_limit: 1200", "time_limit: 9000");
    // Nobody can see anything, so she is never found.
    let overrides = dragnet::Overrides::default()
        .built_map(crate::support::straight_road())
        .set("visibility=5");
    let mut play = Play::of(dragnet::parse_scenario(&text, &overrides).unwrap());
    let hq = play.teleport("anna", (1390, -390)).seconds(5000.0).run.simulation().hq();
    assert!(hq.beliefs.iter().any(|it| it.is_actionable) && hq.units[0].task.is_some(), "{hq:?}");
    assert!(hq.alert.ends_with("hunt"));
}

#[test]
fn the_hunt_ends_when_the_last_is_reported_dead() {
    let mut play = in_camp("", &[INMATE, r#"SpawnPatrol(name: "p", at: Xz(-900, 0), stay: true)"#]);
    play.teleport("anna", (900, -100))
        .seconds(110.0)
        .teleport("anna", (-900, -20))
        .act(r#"Kill("anna")"#);
    let hq = play.seconds(10.0).run.simulation().hq();
    assert_eq!(hq.at_large, 0);
    let beliefs = play.count("belief.new");
    assert_eq!(play.seconds(1000.0).count("belief.new"), beliefs);
}

#[test]
fn hq_guards_neither_a_gate_that_they_are_past_nor_a_secret_objective() {
    let objectives = r#"objectives: [
        (name: "out", at: [Place("camp/gate")]),
        (name: "boat", at: [Xz(1200, 0)], after: ["out"], secret: true, ends: "escape")],"#;
    let mut play = in_camp(
        objectives,
        &[INMATE, r#"SpawnUnit(name: "j", at: Xz(-900, 0), formation: "jeep")"#],
    );
    let hq = play.teleport("anna", (900, -390)).seconds(60.0).run.simulation().hq();
    assert_eq!((hq.objectives.len(), &*hq.units[0].task.as_ref().unwrap().why), (1, "guard"));
    let hq = play.seconds(90.0).run.simulation().hq();
    assert!(
        hq.objectives.is_empty() && hq.units[0].task.as_ref().is_none_or(|it| it.why != "guard")
    );
}

#[test]
fn a_gate_that_has_been_forced_is_reported_and_then_no_longer_guarded() {
    let fields = r#"compounds: [(name: "camp", at: Xz(0, -100))], objectives: [(name: "out", at: [Place("camp/gate")], stay: 500)],"#;
    let mut play = Play::new(
        fields,
        &at_once(&[r#"SpawnEscapee(name: "anna", at: Xz(0, -86.5))"#, r#"Cut("anna")"#]),
    );
    play.seconds(32.0)
        .teleport("anna", (1300, -390))
        .act(r#"SpawnPatrol(name: "p", at: Xz(-200, 0))"#);
    assert_eq!(play.run.simulation().hq().objectives.len(), 1);
    assert!(
        play.seconds(150.0).news().contains(&"gap")
            && play.run.simulation().hq().objectives.is_empty()
    );
}

#[test]
fn custody_names_a_compound_and_a_sensible_period() {
    assert!(Play::fault(r#"custody: (compound: "camp"),"#, "").contains("unknown compound"));
    assert!(Play::fault(&CAMP.replace("roll_call: 100", "roll_call: 0"), "").contains("roll_call"));
}
