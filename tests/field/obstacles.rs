//! Doors and gates that come and go.

use dragnet::{OrderState, Reason};
use dragnet_sim::Engine;

use crate::support::{DISPATCH, Play, Rig, at_once};

const SCREEN: &str = r#"PlaceObstacle(name: "screen", at: Xz(0, 80), size: (6, 3, 0.05))"#;
const GATE: &str =
    r#"PlaceObstacle(name: "gate", at: Xz(-600, 0), size: (100, 2, 0.2), facing: 90)"#;

#[test]
fn an_obstacle_stops_sight_and_shots_until_it_is_removed() {
    let mut rig = Rig::new();
    rig.act(SCREEN).act(r#"SpawnPatrol(name: "p", at: Xz(0, 84), size: 1, stay: true)"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 78), weapon: true)"#).act(r#"Protect("e")"#);
    rig.act(r#"Steer(who: "e", control: (fire: (0, -0.06, 1)))"#).seconds(5.0);
    let is_clear = |rig: &Rig| {
        let eyes = |name| {
            rig.body(name)
                .position
                .into_iter()
                .zip([0.0, 1.6, 0.0])
                .map(|it| it.0 + it.1)
                .collect::<Vec<_>>()
        };
        rig.sim.is_line_clear(eyes("e").try_into().unwrap(), eyes("p").try_into().unwrap())
    };
    assert!(rig.count("weapon.fired") > 1 && !is_clear(&rig));
    assert_eq!([rig.count("person.seen"), rig.count("person.wounded")], [0, 0]);
    assert!(is_clear(rig.act(r#"Remove("screen")"#)) && rig.sim.obstacles().is_empty());
    rig.act(r#"Steer(who: "e", control: ())"#).until_next("person.seen");
    rig.act(r#"Steer(who: "e", control: (fire: (0, -0.06, 1)))"#).until_next("person.wounded");
}

#[test]
fn a_player_cannot_pass_one_and_a_walker_goes_round_one_that_appears_in_his_way() {
    let mut rig = Rig::new();
    rig.act(r#"SpawnEscapee(name: "walker", at: Xz(0, 60))"#)
        .act(r#"Walk(who: "walker", to: Xz(0, 100))"#);
    rig.act(r#"SpawnEscapee(name: "player", at: Xz(1, 60))"#)
        .act(r#"Steer(who: "player", control: (walk: (0, 1)))"#);
    rig.seconds(1.0).act(SCREEN).until(|rig| rig.body("walker").position[2] >= 80.0);
    assert!(rig.body("walker").position[0].abs() > 3.0 && rig.body("player").position[2] < 80.0);
    rig.act(r#"Remove("screen")"#).seconds(15.0);
    assert!(rig.distance("walker", (0.0, 100.0)) < 0.1 && rig.body("player").position[2] > 100.0);
}

#[test]
fn a_walker_finds_the_doorway_between_two_obstacles() {
    let mut rig = Rig::new();
    for (name, x) in [("west", -50.15), ("east", 50.75)] {
        rig.act(&format!(r#"PlaceObstacle(name: "{name}", at: Xz({x}, 81), size: (100, 3, 0.2))"#));
    }
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(10, 70))"#)
        .act(r#"Walk(who: "e", to: Xz(10, 90))"#)
        .seconds(30.0);
    assert!(rig.distance("e", (10.0, 90.0)) < 0.1 && rig.body("e").odometer < 32.0);
}

#[test]
fn a_convoy_waits_at_a_shut_gate_untouched_and_goes_on_once_it_opens() {
    let mut rig = Rig::new();
    rig.act(GATE).act(DISPATCH).seconds(90.0);
    assert_eq!(rig.body("c/0").state, "blocked by gate");
    rig.act(r#"Remove("gate")"#).until_next("convoy.ended");
    assert_eq!((rig.orders(), rig.count("vehicle.collided")), (vec![OrderState::Arrived; 6], 0));
}

#[test]
fn a_gate_is_solid_to_a_players_truck_and_cannot_be_shut_on_it() {
    let mut rig = Rig::new();
    rig.act(GATE).act(r#"SpawnVehicle(name: "truck", at: Xz(-630, 0), facing: 90)"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(-630, 4))"#).act(r#"Enter("e")"#);
    rig.act(r#"Steer(who: "e", control: (throttle: 1, brake: 0))"#).seconds(15.0);
    assert!(rig.body("truck").position[0] < -602.0 && rig.count("vehicle.collided") > 0);
    rig.act(r#"Remove("gate")"#).until(|rig| rig.body("truck").position[0] > -600.0);
    assert_eq!(
        [GATE, r#"Remove("gate")"#].map(|it| rig.refusal(it)),
        [Reason::Obstructed, Reason::Unable]
    );
    assert_eq!(rig.refusal(&GATE.replace("gate", "truck")), Reason::NameTaken);
}

#[test]
fn nobody_gets_in_gets_out_or_is_seized_through_one() {
    let mut rig = Rig::new();
    rig.act(r#"PlaceObstacle(name: "fence", at: Xz(0, 80), size: (30, 3, 0.05))"#);
    rig.act(r#"SpawnVehicle(name: "car", at: Xz(8, 78.8), facing: 90, kind: "uaz_pkm")"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 81))"#);
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, 79), size: 1, stay: true)"#).seconds(2.0);
    assert_eq!(
        (rig.count("person.captured"), rig.refusal(r#"Enter("e")"#)),
        (0, Reason::OutOfReach)
    );
    rig.act(r#"Teleport(who: "e", to: Xz(8, 75))"#).act(r#"Enter("e")"#).act(r#"Leave("e")"#);
    assert!(rig.body("e").position[2] < 78.0);
    rig.act(r#"Teleport(who: "e", to: Xz(0, 81))"#).act(r#"Remove("fence")"#).seconds(1.5);
    assert_eq!(rig.count("person.captured"), 1);
}

#[test]
fn a_run_with_obstacles_and_removals_is_the_same_when_it_is_saved_at_each_change() {
    let script = [
        (0, GATE),
        (0, DISPATCH),
        (10, SCREEN),
        (200, r#"SpawnVehicle(name: "v", at: Xz(0, 0))"#),
        (700, r#"Remove("c/3")"#),
        (701, r#"Remove("screen")"#),
        (900, r#"Remove("gate")"#),
        (900, SCREEN),
        (901, GATE),
        (950, r#"Remove("v")"#),
        (960, r#"PlaceWreck(at: Xz(0, 0))"#),
    ];
    let hashes = [false, true].map(|reloads| {
        let mut rig = Rig::new();
        for tick in 0..3000 {
            let due: Vec<_> = script.iter().filter(|line| line.0 == tick).collect();
            due.iter().for_each(|line| _ = rig.act(line.1));
            let is_near_one = script.iter().any(|line| (line.0..line.0 + 2).contains(&tick));
            (reloads && is_near_one).then(|| rig.sim.reload().unwrap());
            rig.ticks(1);
        }
        rig.sim.state_hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_wrong_size_or_name_is_refused_with_the_scenario_and_names_are_bounded() {
    assert!(Play::fault("", &at_once(&[&SCREEN.replace("0.05", "0")])).contains("0.05 to 100"));
    assert!(Play::fault("", &at_once(&[SCREEN, r#"Remove("scren")"#])).contains(r#""screen""#));
    let mut rig = Rig::new();
    let place = |number: usize| {
        SCREEN
            .replace("screen", &format!("s{number}"))
            .replace("Xz(0,", &format!("Xz({},", 2 * (number % 1024) as i32 - 1024))
    };
    for number in 0..16_384 {
        rig.act(&place(number)).act(&format!(r#"Remove("s{number}")"#));
    }
    assert_eq!(rig.refusal(&place(16_384)), Reason::Budget);
    assert_eq!(rig.act(&place(7)).sim.obstacles().len(), 1);
}
