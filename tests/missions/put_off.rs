//! A script spreads heavy planning over ticks.

use std::collections::BTreeSet;

use crate::support::Play;

const ROOMY: &str = "rules: (budget: (bodies: 1000, formations: 1000)),";
const JEEPS: usize = 70;

/// One line spawns them all, and the next gives the last its order.
fn jeeps_at(seconds: u32, fields: &str) -> Play {
    let jeep = |it| format!(r#"SpawnUnit(name: "u{it}", at: RandomRoad, formation: "jeep")"#);
    let (all, last) = (Vec::from_iter((0..JEEPS).map(jeep)).join(", "), JEEPS - 1);
    let lines = format!(
        r#"(when: At({seconds}), then: Do([{all}])),
        (when: At({seconds}), then: Order(who: "u{last}", order: Garrison(Xz(0, 0))))"#
    );
    Play::new(&format!("{ROOMY} {fields}"), &lines)
}

fn count_units(play: &Play) -> usize {
    play.run.simulation().units().len()
}

#[test]
fn many_spawns_at_once_take_a_few_ticks_and_keep_their_order() {
    let (mut play, mut counts) = (jeeps_at(1, ""), BTreeSet::new());
    play.until(|play| counts.insert(count_units(play)) && count_units(play) == JEEPS);
    assert_eq!(Vec::from_iter(counts), [0, 30, 60, JEEPS]);
    let units = play.run.simulation().units();
    assert!(units.iter().enumerate().all(|(index, it)| it.name == format!("u{index}")));
    assert!(units[JEEPS - 1].standing_order.is_some() && play.count("action.refused") == 0);
}

#[test]
fn nothing_waits_at_the_start_and_a_run_does_not_end_while_anything_does() {
    assert_eq!(count_units(&jeeps_at(0, "")), JEEPS);
    assert_eq!(count_units(jeeps_at(1, "until: At(1),").seconds(9.0)), JEEPS);
    assert_eq!(count_units(jeeps_at(1200, "").seconds(1200.0)), JEEPS);
}

#[test]
fn a_save_keeps_what_is_waiting() {
    let (mut play, mut save) = (jeeps_at(1, "until: At(2),"), Vec::new());
    play.until(|play| count_units(play) > 0).run.save(&mut save).unwrap();
    let resumed = dragnet::resume(&save[..]).unwrap().finish();
    assert_eq!((resumed.units.len(), resumed.state_hash), (JEEPS, play.run.finish().state_hash));
}
