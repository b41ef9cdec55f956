//! A player on a server: prediction, his own controller, what he is told, and what he cannot get away with.

use bevy::prelude::*;
use dragnet::view::{Act, BodyVelocity, HostControlled};
use dragnet::{Action, Control, Looks, PlacedObstacle, PlayerRequest, Pose, ServerClock};
use dragnet_net::{Input, Step};
use dragnet_physics::{Chassis, Controls, Motion, VehiclePredictor, Wheels};

use super::hosted_server::{Please, builder, obliging, protocol};
use crate::support::{Client, Game, Rig, eventually, straight_road};

const CAR: &str = r#"SpawnVehicle(name: "car", at: Xz(0, 16), facing: 90, kind: "uaz_pkm")"#;

fn on_server(game: &mut Game, name: &str) -> Vec3 {
    game.get::<Pose>(name).unwrap().position.into()
}

#[test]
fn he_moves_in_the_frame_of_his_key_stops_at_a_wall_and_ends_where_the_server_has_him() {
    let wall = r#"PlaceObstacle(name: "wall", at: Xz(4, 20), size: (0.1, 3, 20))"#;
    let server = builder("", &[wall]).start().unwrap();
    let mut anna = Game::join(&server.join("anna"), |_: &mut App| {});
    anna.until("she knows of the wall", |it| {
        it.app.world_mut().query::<&PlacedObstacle>().iter(it.app.world()).count() == 1
    });
    anna.at_rate(100.0).steer(Control::walking(1.0, 0.0)).frames(1);
    assert!(anna.at("anna").x > 0.02 && on_server(&mut anna, "anna").x == 0.0);
    assert!((anna.get::<BodyVelocity>("anna").unwrap().0.x - 5.0).abs() < 0.1);
    // These frames take next to no real time, so the server has had no say.
    assert!((3.0..3.6).contains(&anna.frames(90).at("anna").x));
    anna.until("the server has her at the wall too", |it| on_server(it, "anna").x > 3.3);
    anna.steer(Control::default().facing(180.0)).until("the two agree", |it| {
        it.at("anna").distance(on_server(it, "anna")) < 0.001
            && it.get::<Pose>("anna").unwrap().rotation[1].abs() > 0.99
    });
}

#[test]
fn his_wheel_and_throttle_answer_in_the_frame_of_his_key() {
    let server = builder("", &[CAR]).start().unwrap();
    let mut anna = Game::join(&server.join("anna"), |_: &mut App| {});
    anna.send(PlayerRequest::Enter).until("she has the wheel, and the car has settled", |it| {
        it.get::<Looks>("anna").unwrap().riding.is_some()
            && it.corrections.len() > 20
            && it.get::<BodyVelocity>("car").unwrap().0.length() < 0.005
    });
    anna.at_rate(60.0).steer(Control::driving(1.0, 0.0, 1.0)).frames(1);
    assert!(
        anna.get::<BodyVelocity>("car").unwrap().0.x > 0.02
            && anna.get::<Pose>("car").unwrap().steer == 0.0
    );
    assert!(anna.get::<dragnet::view::Parts>("car").unwrap().wheels[0].rotation.y.abs() > 0.0);
}

#[test]
fn a_rehearsal_of_a_third_of_a_second_is_within_2_cm_of_the_physics() {
    for kind in ["uaz_pkm", "ural_troops", "bmp1"] {
        let mut rig = Rig::new();
        rig.act(&CAR.replace("uaz_pkm", kind))
            .act(r#"SpawnEscapee(name: "e", at: Xz(0, 20))"#)
            .act(r#"Enter("e")"#);
        rig.act(r#"Steer(who: "e", control: (throttle: 1, brake: 0))"#).seconds(5.0);
        for (throttle, brake, steer) in [(1.0, 0.0, 1.0), (0.5, 0.0, -1.0), (0.0, 1.0, 0.0)] {
            let car = rig.entity("car");
            let car = rig.world().entity(car);
            let (chassis, wheels) = (
                Chassis::new(car.get::<Chassis>().unwrap().spec.clone()),
                car.get::<Wheels>().unwrap(),
            );
            let mut rehearsal = VehiclePredictor::new(
                &chassis,
                *car.get::<Motion>().unwrap(),
                wheels.steer(),
                wheels.impulses(&chassis),
            );
            (0..20).for_each(|_| {
                rehearsal.step(Controls { throttle, brake, steer }, &straight_road())
            });
            rig.act(&format!(r#"Steer(who: "e", control: (throttle: {throttle}, brake: {brake}, steer: {steer}))"#));
            let gap = rehearsal.motion.position.distance(rig.ticks(20).body("car").position.into());
            assert!(gap < 0.02, "{kind}: {gap} m");
        }
    }
}

#[test]
fn his_clicks_fire_and_he_is_told_of_his_rounds_his_wounds_his_refusals_and_nothing_far_off() {
    let far = r#"SpawnPatrol(name: "far", at: Xz(1400, 500), size: 1, stay: true)"#;
    let server = builder("", &[far]).plugin(obliging).start().unwrap();
    let mut anna = Game::join(&server.join("anna"), protocol);
    for click in 1..=5 {
        anna.steer(Control::default().firing([0.0, 0.0, 1.0])).frames(1).steer(Control::default());
        anna.until("it fires", |it| it.count("weapon.fired") == click);
    }
    anna.send(Please(r#"Do([Kill("far"), Damage(who: "anna", amount: 0.25)])"#.into()));
    anna.send(PlayerRequest::Enter).send(Act(Action::Kill("far".into())));
    anna.until("she is told", |it| {
        it.count("person.wounded") == 1
            && it.count("action.refused") == 2
            && it.status().unwrap().health == 0.75
    });
    let status = anna.status().unwrap();
    assert!(
        status.weapon.as_deref() == Some("ak74")
            && status.rounds <= 115
            && status.rounds == 90 + status.loaded
    );
    assert!(
        anna.journal
            .iter()
            .all(|it| it.text("who") == Some("anna") || it.text("action") == Some("Kill")),
        "{:?}",
        anna.journal
    );
}

#[test]
fn his_own_controller_is_followed_pulled_back_at_a_door_and_moved_by_a_teleport() {
    let door = r#"PlaceObstacle(name: "door", at: Xz(6, 20), size: (0.1, 3, 20))"#;
    let server = builder("", &[door]).plugin(obliging).start().unwrap();
    let mut anna = Game::join(&server.join("anna"), protocol);
    let own =
        anna.app.world_mut().spawn((HostControlled("anna".into()), Transform::default())).id();
    anna.until("she is put at the start", |it| it.transform(own).translation.z == 20.0)
        .corrections
        .clear();
    anna.transform(own).look_to(Vec3::Z, Vec3::Y);
    anna.until("she walks into the door", |it| {
        it.transform(own).translation.x += 0.02;
        !it.corrections.is_empty() && on_server(it, "anna").x > 5.3
    });
    anna.until("the two agree", |it| {
        it.transform(own).translation.distance(on_server(it, "anna")) <= 1.0
    });
    assert!(
        on_server(&mut anna, "anna").x < 6.0
            && anna.get::<Pose>("anna").unwrap().rotation[1].abs() > 0.99
    );
    anna.send(Please(r#"Teleport(who: "anna", to: Xz(-300, 20))"#.into()));
    anna.until("her entity follows", |it| it.transform(own).translation.x == -300.0);
}

#[test]
fn no_forged_input_moves_anyone_faster_than_a_run_and_the_recording_replays() {
    let folder = tempfile::tempdir().unwrap();
    let server = builder("", &[]).record(folder.path().join("r")).start().unwrap();
    type Forge = fn(u32, f32) -> Input;
    fn input(newest: u32, times: u8, step: Step) -> Input {
        Input { newest, runs: vec![(times, step)] }
    }
    fn running() -> Step {
        Step { control: Control::walking(1.0, 1.0), ..default() }
    }
    let cheats: [(&str, Forge); 6] = [
        ("flood", |round, _| input(1000 + round * 64, 64, running())),
        ("leaper", |round, x| {
            input(1000 + round, 1, Step { pose: Some([x + 2.9, 20.0]), ..default() })
        }),
        ("flier", |round, _| {
            input(1000 + round, 1, Step { pose: Some([f32::MAX, -f32::MAX]), ..default() })
        }),
        ("nan", |round, _| {
            input(
                1000 + round,
                1,
                Step { pose: Some([f32::NAN; 2]), seen: Some(f64::NAN), ..running() },
            )
        }),
        ("overflow", |round, _| input(u32::MAX - round % 3, round as u8, running())),
        ("prophet", |round, _| {
            let seen = Some(if round % 2 == 0 { f64::MAX } else { f64::MIN });
            input(
                1000 + round,
                1,
                Step { control: running().control.firing([0.0, 1.0, 0.0]), seen, pose: None },
            )
        }),
    ];
    let mut clients = cheats.map(|(name, forge)| (name, forge, Client::join(&server.join(name))));
    let mut round = 0;
    eventually("three seconds of it", || {
        round += 1;
        for (name, forge, client) in &mut clients {
            let x = client.update().x_of(name);
            client.app.world_mut().write_message(forge(round, if x.is_nan() { 0.0 } else { x }));
        }
        clients[0].2.clock().is_some_and(|ServerClock { tick, .. }| tick > 180)
            && clients[0].2.x_of("flood") > 5.0
            && clients[1].2.x_of("leaper") > 3.0
    });
    assert!(server.stop().unwrap());

    let bytes = std::fs::read(folder.path().join("r")).unwrap();
    let mut frames = Vec::new();
    let mut watch = |_, run: &dragnet::Run| {
        let (tick, figures) =
            (run.simulation().tick(), dragnet_sim::probe::figures(run.simulation()));
        frames.extend(tick.is_multiple_of(6).then_some((tick, figures)));
    };
    let code = (&dragnet::LIBRARY, &Default::default());
    let replay = dragnet_runner::replay_watched(&bytes[..], code, &mut watch).unwrap();
    assert!(replay.inputs > 10 && replay.first_differing_tick.is_none(), "{replay:?}");
    for [(then, before), (now, after)] in frames.array_windows() {
        for (before, after) in before.iter().zip(after) {
            let metres = Vec3::from(before.pose.position).distance(after.pose.position.into());
            assert!(
                metres <= 5.001 * (now - then) as f32 / 60.0,
                "{} went {metres} m",
                after.identity.name
            );
        }
    }
}
