//! A player makes the break over the network.

use bevy::prelude::*;
use dragnet::view::Source;
use dragnet::{Captions, Control, PlayerRequest};

use super::{CAMP, WARDER};
use crate::support::{Game, Play, at_once, loopback, walled};

/// What a player may be sent of a round in which nobody else fires or falls.
const HER_OWN: [&str; 9] = [
    "objective.opened",
    "person.taken_down",
    "person.fainted",
    "cargo.looted",
    "radio.taken",
    "radio.overheard",
    "person.challenged",
    "person.surrendered",
    "sound.heard",
];

#[test]
fn she_takes_a_warder_down_and_is_sent_only_what_she_could_notice() {
    // Behind a high wall 1.1 km off, a patrol challenges a man, barks at him and reports him.
    let afar = [
        r#"SpawnEscapee(name: "far", at: Xz(-1150, -100))"#,
        r#"Do([Protect("far"), Surrender("far")])"#,
        r#"SpawnPatrol(name: "red", at: Xz(-1150, -70), dog: true)"#,
    ];
    let later = r#"(when: After(event: "radio.taken"), then: Report(from: Xz(-1100, 0), seen: Xz(-1300, 200))),
        (when: After(event: "radio.overheard", delay: 1), then: SpawnPatrol(name: "blue", at: Xz(0, -120), facing: 180, stay: true)),"#;
    let fields = format!(r#"{CAMP} start_time: "23:00", player_start: Xz(0, -99),"#);
    let script = at_once(&[&[WARDER][..], &afar].concat()) + later;
    let scenario =
        Play::parse(walled(&[((-900.0, -100.0), 20.0, 200.0)]), &fields, &script).unwrap();
    let server = dragnet::server::builder(scenario).listen(loopback()).start().unwrap();
    let [mut anna, mut ben] = ["anna", "ben"]
        .map(|name| Game::on(Source::server(&server.join(name)).unwrap(), |_: &mut App| {}));
    anna.until("she is in, unarmed", |it| it.status().is_some_and(|it| it.weapon.is_none()));
    let mut both = |what, holds: fn(&Game) -> bool, request: Option<PlayerRequest>| {
        request.into_iter().for_each(|it| _ = anna.steer(Control::default()).send(it));
        anna.until(what, |it| {
            ben.frames(1);
            holds(it)
        });
    };
    both("he is down", |it| it.count("person.taken_down") > 0, Some(PlayerRequest::TakeDown));
    both(
        "she has his radio",
        |it| it.status().is_some_and(|it| it.has_radio),
        Some(PlayerRequest::Scavenge),
    );
    both("she overhears", |it| it.count("radio.overheard") > 0, None);
    both("she is challenged", |it| it.count("person.challenged") > 0, None);
    both(
        "she gives up",
        |it| it.status().is_some_and(|it| it.has_surrendered),
        Some(PlayerRequest::Surrender),
    );

    let mut captions = Captions::default();
    for entry in &anna.journal {
        assert!(HER_OWN.contains(&entry.kind()) || entry.kind() == "person.captured", "{entry:?}");
        let is_near = entry.get("x").is_none_or(|x| x.as_f64().unwrap() > -200.0);
        assert!(is_near || entry.kind() == "radio.overheard", "{entry:?}");
        assert!(
            entry.kind() != "person.challenged"
                || (entry.text("who"), entry.get("by")) == (Some("anna"), None)
        );
        captions.note(entry, "anna", [0.0, -99.0]);
    }
    let lines = Vec::from_iter(captions.lines(anna.journal.last().unwrap().seconds()));
    assert!(
        lines.iter().any(|it| it.starts_with("Radio: "))
            && lines.iter().any(|it| it.contains("Halt")),
        "{lines:?}"
    );
    // He stood beside her, with no radio, and nobody had a quarrel with him.
    assert_eq!(
        ["radio.overheard", "radio.taken", "person.challenged"].map(|it| ben.count(it)),
        [0; 3]
    );
    assert!(anna.get::<Transform>("red/operator").is_none());
}
