//! When HQ orders a hold or a resume, and when it vetoes one.

use dragnet_core::Ticks;
use dragnet_signals::{
    CrewAddress, CrewOrder, Directive, Duty, Evidence, News, Observation, Status,
};

use crate::support::Desk;

/// The lead is held on a sighting that was made two ticks ago.
fn held() -> (Desk, Evidence) {
    let mut desk = Desk::new();
    let evidence = desk.crew(CrewOrder::Moving).sight((50.0, 0.0)).evidence();
    desk.ticks(1).crew(CrewOrder::Held(evidence));
    (desk, evidence)
}

fn wants(desk: &Desk, command: usize) -> bool {
    desk.hq.still_wants(&desk.commands[command])
}

#[test]
fn a_hold_says_who_which_why_and_when() {
    let (desk, on) = held();
    let command = &desk.commands[0];
    assert_eq!(
        (command.to.as_str(), command.issued, command.expires),
        ("c/0", Ticks(2), Ticks(1802))
    );
    assert_eq!(
        command.directive,
        Directive::Hold { crew: CrewAddress { source: "c".into(), index: 0 }, on, near: None }
    );
    assert!(
        desk.journal
            .iter()
            .any(|entry| entry.text("order") == Some("hold") && entry.get("x").is_none())
    );
}

#[test]
fn a_hold_needs_a_status_no_older_than_180_s() {
    let orders = |age: u64| {
        Desk::new().crew(CrewOrder::Moving).ticks(age - 1).sight((0.0, 0.0)).commands.len()
    };
    assert_eq!([10_800, 10_801].map(orders), [1, 0]);
    assert!(Desk::new().sight((0.0, 0.0)).seconds(10.0).commands.is_empty());
}

#[test]
fn a_contact_is_younger_than_60_s_and_within_400_m() {
    let by_age = |age: u64| {
        Desk::new().sight((0.0, 0.0)).ticks(age - 1).crew(CrewOrder::Moving).commands.len()
    };
    assert_eq!([3599, 3600].map(by_age), [1, 0]);
    let by_range = |x| Desk::new().crew(CrewOrder::Moving).sight((x, 0.0)).commands.len();
    assert_eq!([400.0, 400.01].map(by_range), [1, 0]);
}

#[test]
fn no_hold_goes_to_a_crew_that_is_dead_finished_or_not_the_original() {
    let spoilers: [fn(&mut Status); 3] = [
        |status| status.strength = 0,
        |status| {
            if let Duty::Crew { order, .. } = &mut status.duty {
                *order = CrewOrder::Finished
            }
        },
        |status| {
            if let Duty::Crew { is_original, .. } = &mut status.duty {
                *is_original = false
            }
        },
    ];
    for spoil in spoilers {
        let mut desk = Desk::new();
        let mut status = desk.crew_status(CrewOrder::Moving);
        spoil(&mut status);
        assert!(desk.tell("c/0", None, Some(status)).sight((0.0, 0.0)).commands.is_empty());
    }
}

#[test]
fn bodies_and_distress_calls_are_no_contacts() {
    let mut desk = Desk::new();
    desk.crew(CrewOrder::Moving).find_body((0.0, 0.0));
    assert!(
        desk.tell("c/0", Some(News::Distress(desk.observe((0.0, 0.0)))), None).commands.is_empty()
    );
}

#[test]
fn a_late_status_does_not_replace_a_newer_one() {
    let mut desk = Desk::new();
    let earlier = desk.crew_status(CrewOrder::Moving);
    assert!(
        desk.ticks(5)
            .crew(CrewOrder::Finished)
            .tell("c/0", None, Some(earlier))
            .sight((0.0, 0.0))
            .commands
            .is_empty()
    );
}

#[test]
fn a_hold_stands_while_there_is_any_contact_and_is_vetoed_once_there_is_none() {
    let mut desk = Desk::new();
    desk.crew(CrewOrder::Moving).sight((0.0, 0.0)).seconds(30.0).sight((300.0, 0.0));
    let hash = desk.ticks(3599).hq.state_hash();
    assert!(wants(&desk, 0) && desk.hq.state_hash() == hash);
    assert!(!wants(desk.ticks(1), 0));
}

#[test]
fn an_order_is_repeated_under_a_rising_id_until_a_status_shows_its_effect() {
    let mut desk = Desk::new();
    desk.crew(CrewOrder::Moving);
    let evidence = desk.sight((0.0, 0.0)).evidence();
    assert_eq!(
        desk.seconds(25.0).crew(CrewOrder::Held(evidence)).seconds(30.0).words(),
        ["hold"; 3]
    );
    assert_eq!(
        desk.seconds(20.0).crew(CrewOrder::Moving).seconds(60.0).words()[3..],
        ["resume"; 2]
    );
    assert!(desk.commands.is_sorted_by(|a, b| a.id < b.id));
}

#[test]
fn a_resume_comes_60_s_after_the_sighting_that_the_crew_says_it_is_held_on() {
    let (mut desk, on) = held();
    assert_eq!(desk.ticks(3597).words(), ["hold"]);
    assert_eq!(desk.ticks(1).words(), ["hold", "resume"]);
    assert!(
        matches!(desk.commands[1].directive, Directive::Resume { on: named, .. } if named == on)
            && wants(&desk, 1)
    );

    // HQ never had this sighting, and so has no contact to wait out.
    let mut desk = Desk::new();
    assert!(
        desk.crew(CrewOrder::Held(Evidence { time: Ticks(1), sighting: 9 }))
            .ticks(3599)
            .commands
            .is_empty()
    );
    assert_eq!(desk.ticks(1).words(), ["resume"]);
}

#[test]
fn no_resume_comes_with_a_contact_or_without_a_fresh_status() {
    let (mut desk, _) = held();
    assert!(!desk.seconds(50.0).sight((0.0, 0.0)).ticks(3599).words().contains(&"resume"));
    assert!(desk.ticks(1).words().contains(&"resume"));

    let (mut desk, _) = held();
    (0..4).for_each(|_| _ = desk.seconds(45.0).sight((0.0, 0.0)));
    assert!(!desk.seconds(3000.0).words().contains(&"resume"));
}

#[test]
fn a_resume_is_void_once_superseded_or_once_a_contact_has_come_in() {
    let (mut desk, _) = held();
    desk.seconds(70.0);
    assert_eq!(
        (desk.words(), wants(&desk, 1), wants(&desk, 2)),
        (vec!["hold", "resume", "resume"], false, true)
    );

    // This contact is about to lapse, and its hold never arrives.
    let seen = Observation { time: desk.now - Ticks(3590), ..desk.observe((0.0, 0.0)) };
    desk.tell("p", desk.sighting(seen, false), None).ticks(60);
    assert!(!wants(&desk, 2));
}

#[test]
fn a_resume_is_vetoed_once_the_crew_says_that_it_moves() {
    let (mut desk, _) = held();
    let resume = desk.seconds(60.0).commands.len() - 1;
    assert!(desk.words()[resume] == "resume" && wants(&desk, resume));
    assert!(!wants(desk.crew(CrewOrder::Moving), resume));
}
