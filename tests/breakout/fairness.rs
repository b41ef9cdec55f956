//! A break tells HQ nothing but by radio.

use std::sync::{Arc, Mutex};

use bevy_ecs::prelude::*;
use dragnet_core::{Sense, TickSystems};
use dragnet_radio::Delivered;
use dragnet_sim::probe;

use super::{INMATE, TAKE_HIM_DOWN, WARDER, in_camp};
use crate::support::{Desk, Play};

const FORCES: &str = r#"start_time: "23:00", rules: (alert: (channel_time: 30, manhunt_after: 60)),
    reserves: [(name: "r", at: Xz(-900, 0), formation: "patrol", level: Hunt)],
    objectives: [(name: "boat", at: [Xz(-1300, 300)], secret: true, ends: "escape")],"#;

fn broken_out(fields: &str) -> Play {
    let mut play = in_camp(fields, &[INMATE, WARDER, TAKE_HIM_DOWN]);
    play.seconds(3.0).act(r#"Scavenge("anna")"#);
    play
}

#[test]
fn where_the_missing_go_what_they_overhear_a_secret_place_and_the_difficulty_change_nothing_at_hq()
{
    let harder = format!("difficulty: Hard, {}", FORCES.replace("-1300, 300", "1300, -300"));
    let minds = [(FORCES, (1300, 300)), (FORCES, (1000, -350)), (&harder, (1300, 300))].map(
        |(fields, hideout)| {
            let mut play = broken_out(fields);
            assert!(play.teleport("anna", hideout).seconds(250.0).count("unit.turned_out") > 0);
            probe::hq_state_hash(play.run.simulation())
        },
    );
    assert_eq!(minds, [minds[0]; 3]);
}

#[test]
fn hq_alone_fed_a_breaks_reports_comes_to_the_same_mind() {
    let mut play = in_camp(FORCES, &[INMATE, WARDER, TAKE_HIM_DOWN]);
    let (mut desk, reports) =
        (Desk::of(play.run.scenario().setup()), Arc::new(Mutex::new(Vec::new())));
    let copy = reports.clone();
    let tap = move |delivered: Res<Delivered>| *copy.lock().unwrap() = delivered.reports.clone();
    let mut schedules = probe::internals(play.run.simulation_mut()).resource_mut::<Schedules>();
    schedules.add_systems(Sense, tap.after(TickSystems::Radio));
    for tick in 0..300 * 60 {
        match tick {
            180 => _ = play.act(r#"Scavenge("anna")"#).teleport("anna", (1300, 300)),
            600 => _ = play.act("Report(from: Xz(9, 9), seen: Xz(-500, 200), spread: 80)"),
            _ => {}
        }
        play.journal.extend_from_slice(play.run.step());
        desk.step(&reports.lock().unwrap());
    }
    assert!(["roll_call", "radio_lost", "sighting"].iter().all(|it| play.news().contains(it)));
    assert!(play.count("hq.channel") == 1 && play.texts("hq.alert", "level").contains(&"manhunt"));
    assert_eq!(desk.hq.state_hash(), probe::hq_state_hash(play.run.simulation()));
    assert_eq!(
        dragnet_core::unregistered_components(probe::internals(play.run.simulation_mut())),
        [""; 0]
    );
}
