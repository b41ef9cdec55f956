//! A host's own controller, on a run in its own process.

use bevy::prelude::*;
use dragnet::actions::{PlaceObstacle, Respawn};
use dragnet::replicon::prelude::RepliconPlugins;
use dragnet::view::{Act, BodyVelocity, DragnetPlugin, HostControlled, Source};
use dragnet::{
    Action, Body, Control, Looks, PlacedObstacle, PlayerRequest, Pose, Position, Run, actions,
};

use crate::support::{Game, Play, at_once, straight_road};

fn run() -> Run {
    let lines = [
        r#"SpawnEscapee(name: "me", at: Xz(0, 4), weapon: true)"#,
        r#"SpawnVehicle(name: "car", at: Xz(0, 0), facing: 90, kind: "uaz_pkm")"#,
    ];
    Run::new(Play::parse(straight_road(), "", &at_once(&lines)).unwrap())
}

fn hosted(source: Source, rate: f64) -> (Game, Entity) {
    let mut game = Game::on(source, |_: &mut App| {});
    let at = Transform::from_translation(run().simulation().body("me").unwrap().position.into());
    let me = game.app.world_mut().spawn((HostControlled("me".into()), at)).id();
    game.at_rate(rate).frames(5);
    (game, me)
}

fn body(game: &Game, name: &str) -> Body {
    game.app.world().resource::<Source>().as_run().unwrap().simulation().body(name).unwrap()
}

#[test]
fn he_reads_as_running_at_any_frame_rate_and_as_standing_once_he_stops() {
    for rate in [20.0, 60.0, 144.0] {
        let (mut game, me) = hosted(Source::run(run()), rate);
        for frame in 0..rate as usize {
            game.transform(me).translation.z += 4.0 / rate as f32;
            let body = body(game.frames(1), "me");
            assert!(
                frame < rate as usize / 2
                    || ((body.speed - 4.0).abs() < 0.6 && body.state == "walking"),
                "{rate}: {body:?}"
            );
        }
        assert!(game.get::<BodyVelocity>("me").unwrap().0.z > 3.0);
        assert_eq!(body(game.frames(rate as usize / 2), "me").state, "standing");
    }
}

#[test]
fn he_fires_by_a_steer_or_by_a_click_shorter_than_a_tick_and_is_shown_aiming_and_reloading() {
    let (mut game, _) = hosted(Source::run(run()), 240.0);
    let fire = Control::default().firing([0.0, 0.0, 1.0]);
    for _ in 0..10 {
        game.steer(fire).frames(1).steer(Control::default()).frames(40);
    }
    assert_eq!(game.status().map(|it| (it.loaded, it.rounds)), Some((20, 110)));
    game.at_rate(60.0).send(Act(actions::Steer::new("me", fire).build())).frames(60);
    assert_eq!(game.get::<Pose>("me").unwrap().aim, Some([0.0, 0.0, 1.0]));
    assert!((0..1200).any(|_| game.frames(1).get::<Looks>("me").unwrap().is_reloading));
    assert!(game.status().unwrap().is_reloading);
}

#[test]
fn his_entity_rides_along_and_stays_where_he_gets_out_or_respawns() {
    let (mut game, me) = hosted(Source::run(run()), 60.0);
    game.steer(Control::driving(1.0, 0.0, 0.0)).send(PlayerRequest::Enter).frames(240);
    let at = |game: &mut Game, name| {
        game.transform(me).translation.distance(body(game, name).position.into())
    };
    assert!(body(&game, "car").position[0] > 10.0 && at(&mut game, "car") < 2.0);
    game.steer(Control::default()).frames(240).send(PlayerRequest::Leave).frames(30);
    assert!(
        body(&game, "me").state == "standing"
            && at(&mut game, "me") < 0.01
            && at(&mut game, "car") < 3.0
    );
    game.send(Act(Action::Kill("me".into()))).frames(5);
    game.send(Act::from(Respawn::new("me", Position::Xz(-200.0, 50.0)))).frames(5);
    assert!(body(&game, "me").position[0] == -200.0 && at(&mut game, "me") < 0.01);
    assert_eq!(game.send(Act(Action::Remove("me".into()))).frames(30).count("action.refused"), 0);
}

#[test]
fn his_parents_transform_counts_both_ways() {
    let (mut game, me) = hosted(Source::run(run()), 60.0);
    let deck = Transform::from_xyz(100.0, 0.0, 50.0)
        .with_rotation(Quat::from_rotation_y(-90_f32.to_radians()));
    game.app.world_mut().spawn(deck).add_child(me);
    let own = body(game.frames(2), "me");
    assert!(
        Vec3::from(own.position).xz().abs_diff_eq(Vec2::new(96.0, 50.0), 0.01)
            && own.heading[0] > 0.999
    );
    game.send(Act(actions::Teleport::new("me", Position::Xz(110.0, 50.0)).build())).frames(3);
    assert!(game.transform(me).translation.xz().abs_diff_eq(Vec2::new(0.0, -10.0), 0.01));
}

#[test]
fn a_sources_recording_replays_shows_its_obstacles_and_refuses_acts() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (mut game, me) = hosted(Source::run_recorded(run(), file.reopen().unwrap()).unwrap(), 50.0);
    game.send(Act::from(
        PlaceObstacle::new("gate", Position::Xz(30.0, 0.0), [6.0, 2.0, 0.2]).facing(90.0),
    ));
    (0..80).for_each(|_| game.frames(1).transform(me).translation.z += 0.05);
    let gate = |game: &mut Game| {
        let world = game.app.world_mut();
        world
            .query_filtered::<&Transform, With<PlacedObstacle>>()
            .single(world)
            .ok()
            .map(|it| (it.translation.x, it.forward().x.round()))
    };
    assert_eq!(gate(&mut game), Some((30.0, 1.0)));
    drop(game);
    let replay = dragnet::replay(file.reopen().unwrap()).unwrap();
    assert!(
        replay.ticks > 90 && replay.first_differing_tick.is_none() && !replay.was_cut_off,
        "{replay:?}"
    );

    let mut game = Game::on(
        dragnet::view::open_recording(file.reopen().unwrap(), 1).unwrap(),
        |_: &mut App| {},
    );
    game.at_rate(50.0).frames(80).send(Act(Action::Jam(true))).frames(1);
    assert_eq!((gate(&mut game), game.count("action.refused")), (Some((30.0, 1.0)), 1));
}

#[test]
fn the_plugin_shares_an_app_that_has_replicon_already() {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        bevy::state::app::StatesPlugin,
        RepliconPlugins,
        DragnetPlugin,
    ));
    app.insert_resource(Source::run(run()));
    assert!(Game::of(app).frames(2).get::<Transform>("car").is_some());
}
