//! Stance, motion, cover, light and haze: how far off a man is noticed.

use std::sync::Arc;

use dragnet::{Overrides, Stance};
use dragnet_map::Map;
use dragnet_sim::{Setup, probe};

use crate::support::{Rig, straight_road, walled, wood_in_the_east};

const NOON: f64 = 12.0;
const NIGHT: f64 = 23.0;

/// A deaf sentry at (0, −100) keeps his eyes and his torch to the north.
fn sentry(map: Arc<Map>, hour: f64, change: impl FnOnce(&mut Setup)) -> Rig {
    let mut setup = Setup { start_time: hour * 3600.0, ..Rig::setup(map) };
    (setup.rules.infantry.look_round_time.0, setup.rules.hearing.keenness) = (0.0, 0.0);
    change(&mut setup);
    Rig::of(setup)
}

/// Whether the sentry notices in 6 s a man who has already taken a control.
fn notices(mut rig: Rig, (x, ahead): (f32, f32), control: &str) -> bool {
    rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz({x}, {}))"#, -100.0 - ahead))
        .act(&format!(r#"Steer(who: "e", control: ({control}))"#))
        .seconds(1.0)
        .act(r#"SpawnPatrol(name: "p", at: Xz(0, -100), size: 1, stay: true)"#)
        .seconds(6.0);
    rig.count("person.seen") > 0
}

fn open(hour: f64) -> Rig {
    sentry(straight_road(), hour, |_| {})
}

#[test]
fn a_lower_man_must_be_nearer() {
    for (stance, reach) in [("Standing", 300.0), ("Crouched", 165.0), ("Prone", 60.0)] {
        let seen = |away| notices(open(NOON), (0.0, away), &format!("stance: {stance}"));
        assert_eq!([reach - 1.0, reach + 1.0].map(seen), [true, false], "{stance}");
    }
}

#[test]
fn motion_gives_a_man_away() {
    let seen = |walk| notices(open(NOON), (0.0, 200.0), &format!("stance: Crouched, walk: {walk}"));
    assert_eq!(["(0, 0)", "(1, 0)"].map(seen), [false, true]);
}

#[test]
fn the_edge_of_a_wood_hides_a_man_who_is_in_plain_view() {
    let seen = |x| notices(sentry(wood_in_the_east(), NOON, |_| {}), (x, 200.0), "");
    assert_eq!([90.0, 110.0].map(seen), [true, false]);
}

#[test]
fn night_hides_him_until_a_torch_is_on_him() {
    let standing = |at| notices(open(NIGHT), at, "");
    let spots = [(31.0, 31.0), (33.0, 33.0), (0.0, 59.0), (0.0, 61.0)];
    assert_eq!(spots.map(standing), [true, false, true, false]);
    let prone = |at| notices(open(NIGHT), at, "stance: Prone");
    assert_eq!([(0.0, 18.0), (0.0, 20.0), (8.0, 8.0)].map(prone), [true, false, false]);
}

#[test]
fn headlights_show_a_man_on_the_road_and_not_one_beside_it() {
    let seen = |z| {
        let mut rig = open(NIGHT);
        rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz(60, {z}))"#))
            .spawn_unit("j", "jeep", 0.0)
            .seconds(5.0);
        rig.count("person.seen")
    };
    assert_eq!([0, 60].map(seen), [1, 0]);
}

#[test]
fn lights_are_on_after_dark_and_go_out_with_their_bearers() {
    let mut rig = open(20.49);
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, -100), size: 2, stay: true)"#);
    rig.spawn_unit("j", "jeep", 0.0).act(r#"Kill("p/operator")"#);
    let lit = |rig: &mut Rig| {
        let figures = probe::figures(&rig.sim).into_iter().filter(|it| it.looks.has_light);
        figures.map(|it| it.identity.name).collect::<Vec<_>>()
    };
    assert!(lit(rig.seconds(30.0)).is_empty());
    assert_eq!(lit(rig.seconds(10.0)), ["p/soldier1", "j/0"]);
}

#[test]
fn haze_shortens_every_range() {
    let seen = |(away, control)| {
        notices(
            sentry(straight_road(), NOON, |it| it.visibility = Some(150.0)),
            (0.0, away),
            control,
        )
    };
    let cases = [(149.0, ""), (151.0, ""), (29.0, "stance: Prone"), (31.0, "stance: Prone")];
    assert_eq!(cases.map(seen), [true, false, true, false]);
}

#[test]
fn a_low_wall_hides_a_crouched_man() {
    let map = walled(&[((0.0, -148.0), 20.0, 1.2)]);
    let seen = |control| notices(sentry(map.clone(), NOON, |_| {}), (0.0, 50.0), control);
    assert_eq!(["", "stance: Crouched"].map(seen), [true, false]);
}

#[test]
fn a_truck_hides_a_man() {
    let seen = |x| {
        let mut rig = open(NOON);
        rig.act(r#"SpawnVehicle(name: "truck", at: Xz(0, -145), facing: 90)"#);
        notices(rig, (x, 50.0), "")
    };
    assert_eq!([0.0, 6.0].map(seen), [false, true]);
}

#[test]
fn nobody_walks_through_a_truck() {
    for action in
        [r#"Walk(who: "e", to: Xz(0, -110))"#, r#"Steer(who: "e", control: (walk: (0, -1)))"#]
    {
        let mut rig = open(NOON);
        rig.act(r#"SpawnVehicle(name: "truck", at: Xz(0, -100), facing: 90)"#);
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(0.5, -90))"#).act(action);
        for _ in 0..1200 {
            let [x, _, z] = rig.ticks(1).body("e").position;
            assert!(x.abs() > 3.68 || (z + 100.0).abs() > 1.25, "{action} is at {x}, {z}");
        }
        let is_round = rig.distance("e", (0.0, -110.0)) < 0.1;
        assert_eq!(is_round, action.starts_with("Walk"));
    }
}

#[test]
fn a_lower_stance_is_slower() {
    for (stance, metres) in [("Standing", 50.0), ("Crouched", 15.0), ("Prone", 6.0)] {
        let mut rig = open(NOON);
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, -100))"#)
            .act(&format!(r#"Stance(who: "e", stance: {stance})"#))
            .act(r#"Steer(who: "e", control: (walk: (1, 0)))"#)
            .seconds(10.0);
        assert!((rig.distance("e", (0.0, -100.0)) - metres).abs() < 0.1, "{stance}");
    }
}

#[test]
fn a_rider_has_no_stance_and_stands_when_he_gets_out() {
    let mut rig = open(NOON);
    rig.act(r#"SpawnVehicle(name: "car", at: Xz(0, 0))"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 5))"#).act(r#"Stance(who: "e", stance: Prone)"#);
    assert_eq!(rig.seconds(1.0).body("e").stance, Some(Stance::Prone));
    assert_eq!(rig.act(r#"Enter("e")"#).body("e").stance, None);
    assert!(rig.attempt(r#"Stance(who: "e", stance: Prone)"#).is_err());
    assert_eq!(rig.act(r#"Leave("e")"#).body("e").stance, Some(Stance::Standing));
}

#[test]
fn reports_err_more_from_afar_and_in_the_dark() {
    let worst = |(hour, away): (f64, f32)| {
        let error = |seed| {
            let mut rig = sentry(straight_road(), hour, |it| it.seed = seed);
            rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz(0, {}))"#, -100.0 - away))
                .act(r#"Protect("e")"#)
                .act(r#"SpawnPatrol(name: "p", at: Xz(0, -100), size: 1, stay: true)"#);
            let at = rig.until_next("belief.new").sim.hq().beliefs[0].at;
            rig.distance("e", at.into())
        };
        (0..12).map(error).fold(0.0, f32::max)
    };
    let [near, far, dark] = [(NOON, 40.0), (NOON, 280.0), (NIGHT, 40.0)].map(worst);
    assert!(
        near <= 0.8 && (2.8..=5.6).contains(&far) && (1.2..=2.4).contains(&dark),
        "{near} {far} {dark}"
    );
}

#[test]
fn a_start_time_is_hours_and_minutes() {
    let open = |time: &str| {
        let text = format!(
            r#"Scenario(version: 2, name: "t", map: "proving-ground", time_limit: 1, start_time: "{time}", script: [])"#
        );
        dragnet::parse_scenario(&text, &Overrides::default())
            .map(|it| it.setup().start_time)
            .map_err(|it| it.to_string())
    };
    assert_eq!(["23:00", "5:30", "00:00"].map(open), [Ok(82_800.0), Ok(19_800.0), Ok(0.0)]);
    for bad in ["24:00", "12:60", "noon", "11 pm", "12:5", "-1:00", ""] {
        assert!(
            open(bad).is_err_and(|it| it.contains("start_time") && it.contains("23:59")),
            "{bad}"
        );
    }
}

#[test]
fn players_are_shown_only_what_their_side_could_see() {
    let shown = |hour, script: &[&str]| {
        let mut rig = Rig::alert(walled(&[((0.0, -200.0), 200.0, 6.0)]), hour, 1);
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, -300))"#).act(r#"Protect("e")"#);
        script.iter().for_each(|action| _ = rig.act(action).seconds(4.0));
        let figures = probe::figures(&rig.sim);
        let id = figures.iter().find(|it| ["p/operator", "p/0"].contains(&&*it.identity.name));
        !probe::seen_by_escapees(&rig.sim, id.map(|it| it.identity.id).into_iter()).is_empty()
    };
    let post = |x, z| format!(r#"SpawnPatrol(name: "p", at: Xz({x}, {z}), size: 1, stay: true)"#);
    assert!(!shown(NOON, &[&post(0, -100)]), "behind the wall");
    assert!(shown(NOON, &[&post(0, -100), r#"SpawnEscapee(name: "mate", at: Xz(250, -100))"#]));
    for (x, z) in [(0, -199), (0, -197), (6, -198)] {
        let beside = r#"Teleport(who: "e", to: Xz(0, -202))"#;
        assert!(!shown(NOON, &[beside, &post(x, z)]), "just across the wall, at {x}");
    }
    assert!(shown(NOON, &[&post(197, -100)]), "about to come round its end");
    assert!(shown(NIGHT, &[&post(0, -550)]), "by his torch");
    assert!(!shown(NIGHT, &[&post(0, -550), r#"Kill("p")"#]));
    let jeep = r#"SpawnUnit(name: "p", at: Xz(0, 0), formation: "jeep", stay: true)"#;
    let closer = r#"Teleport(who: "e", to: Xz(0, -210))"#;
    assert!(!shown(NOON, &[closer, jeep]));
    let mut rig = Rig::alert(walled(&[((0.0, -50.0), 400.0, 6.0)]), NOON, 1);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, -100))"#)
        .act(jeep)
        .order("p", "MoveTo(Xz(500, 0))");
    let figures = probe::figures(&rig.seconds(5.0).sim);
    let ids = figures.iter().filter(|it| it.identity.name == "p/0").map(|it| it.identity.id);
    assert!(probe::seen_by_escapees(&rig.sim, ids.clone()).is_empty());
    let heard = probe::heard_by(&rig.sim, "e", ids, dragnet_core::Ticks(30));
    assert_eq!(Vec::from_iter(heard.iter().map(|it| it.text("sound"))), [Some("engine")]);
}
