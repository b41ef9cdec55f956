//! What a player on a server is sent of dogs, flares and the helicopter.

use bevy::prelude::*;
use dragnet::Looks;
use dragnet::view::Source;

use crate::support::{Game, Play, at_once, loopback, walled};

/// She starts behind a high wall, 100 m north of the road.
fn play(actions: &[&str], check: impl FnOnce(&mut Game)) {
    let (map, fields) = (
        walled(&[((0.0, -80.0), 900.0, 30.0)]),
        r#"player_start: Xz(0, -100), start_time: "23:00", rules: (round: (safe_range: 0)),"#,
    );
    let scenario = Play::parse(map, fields, &at_once(actions)).unwrap();
    let server = dragnet::server::builder(scenario).listen(loopback()).start().unwrap();
    check(&mut Game::on(Source::server(&server.join("anna")).unwrap(), |_: &mut App| {}));
}

fn has_heard(game: &Game, sound: &str) -> bool {
    game.journal.iter().any(|it| it.kind() == "sound.heard" && it.text("sound") == Some(sound))
}

#[test]
fn a_dog_and_a_helicopter_that_are_out_of_sight_are_heard_and_not_sent() {
    let actions = [
        r#"SpawnPatrol(name: "p", at: Xz(0, -55), stay: true, dog: true, flares: 0)"#,
        r#"SpawnHelicopter(name: "h", at: Xz(0, 250), stay: true)"#,
        r#"Order(who: "h", order: Watch(Xz(0, 250)))"#,
    ];
    play(&actions, |anna| {
        anna.until("she hears both", |it| {
            assert!(it.get::<Transform>("p/dog").is_none() && it.get::<Transform>("h").is_none());
            has_heard(it, "bark") && has_heard(it, "helicopter")
        });
        assert_eq!(anna.count("dog.barked") + anna.count("trail.found"), 0);
    });
}

#[test]
fn a_flare_and_a_helicopter_that_are_in_sight_are_sent_with_their_light() {
    let actions = [
        r#"SpawnPatrol(name: "p", at: Xz(0, 40), stay: true)"#,
        r#"Order(who: "p", order: Illuminate(Xz(0, -100)))"#,
        r#"SpawnHelicopter(name: "h", at: Xz(200, -400), stay: true)"#,
        r#"Order(who: "h", order: Watch(Xz(200, -400)))"#,
    ];
    play(&actions, |anna| {
        anna.until("she sees both lights", |it| {
            assert!(it.get::<Transform>("p/operator").is_none());
            ["p/flare", "h"]
                .iter()
                .all(|name| it.get::<Looks>(name).is_some_and(|it| it.beam.is_some()))
        });
    });
}
