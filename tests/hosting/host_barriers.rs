//! What a host's renderer reads of barriers, from a run in its process and from a recording.

use bevy::prelude::*;
use dragnet::view::{FootwayKind, Landscape, Playback, Source};
use dragnet::{BarrierKind, BarrierStatus, GateState};

use crate::support::{Game, Play};

fn run() -> dragnet::Run {
    let fields = r#"until: At(30),
        barriers: [(kind: Fence, along: [Xz(0, 50), Xz(30, 50)])],
        compounds: [(name: "camp", at: Xz(200, 100))],"#;
    let lines = r#"
        (when: At(0), then: Do([SpawnEscapee(name: "e", at: Xz(4, 49)), Cut("e")])),
        (when: At(2.2), then: Gate(name: "camp/gate", state: Open)),
        (when: At(2.6), then: Gate(name: "camp/gate", state: Locked)),"#;
    Play::new(fields, lines).run
}

/// The gate's state, and the metres of fence that stand.
fn shown_at(game: &mut Game, seconds: f64) -> (GateState, f32) {
    let mut playback = game.frames(1).app.world_mut().resource_mut::<Playback>();
    playback.paused = true;
    playback.seek(seconds);
    game.until("it is there", |it| {
        (it.app.world().resource::<Playback>().seconds() - seconds).abs() < 0.02
    });
    let (landscape, status) =
        (game.app.world().resource::<Landscape>(), game.app.world().resource::<BarrierStatus>());
    let fence = landscape.panels(Rect::new(-10.0, 40.0, 40.0, 60.0), status);
    let metres: f32 = fence.map(|it| it.top[0].distance(it.top[1])).sum();
    (landscape.gates(status).next().unwrap().state, metres.round())
}

#[test]
fn a_run_and_its_recording_show_gates_and_gaps_on_time_and_a_seek_takes_them_back() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let live = Source::run_recorded(run(), file.reopen().unwrap()).unwrap();
    let story = [
        (2.0, GateState::Locked, 30.0),
        (2.4, GateState::Open, 30.0),
        (2.8, GateState::Locked, 30.0),
        (25.0, GateState::Locked, 27.0),
    ];
    let check = |game: &mut Game, &(seconds, state, metres): &(f64, GateState, f32)| {
        assert_eq!(shown_at(game, seconds), (state, metres), "at {seconds} s");
    };
    let mut game = Game::on(live, |_: &mut App| {});
    story.iter().for_each(|it| check(&mut game, it));
    drop(game);
    assert_eq!(dragnet::replay(file.reopen().unwrap()).unwrap().first_differing_tick, None);
    let recorded = dragnet::view::open_recording(file.reopen().unwrap(), 1).unwrap();
    let mut game = Game::on(recorded, |_: &mut App| {});
    story.iter().chain(story.iter().rev()).for_each(|it| check(&mut game, it));
}

#[test]
fn the_landscape_has_a_compounds_ring_gate_tower_and_lamp() {
    let mut game = Game::on(Source::run(run()), |_: &mut App| {});
    let world = game.frames(1).app.world();
    let (landscape, status) = (world.resource::<Landscape>(), world.resource::<BarrierStatus>());
    let (camp, gate) =
        (landscape.compounds().next().unwrap(), landscape.gates(status).next().unwrap());
    assert_eq!((camp.name, gate.name), ("camp", "camp/gate"));
    assert!(camp.lamp.xz().distance(gate.at) < 4.0 && !landscape.is_dark(0.0));
    assert_eq!(landscape.barriers().filter(|it| it.kind == BarrierKind::Wall).count(), 1);
    assert!(
        landscape
            .footways()
            .any(|it| it.kind == FootwayKind::Bridge && it.along.contains(&camp.tower))
    );
    let ring = landscape.panels(Rect::from_center_size(camp.centre, Vec2::splat(60.0)), status);
    let leaves = ring.filter(|it| it.gate == Some(gate.index));
    assert!(
        (leaves.map(|it| it.top[0].distance(it.top[1])).sum::<f32>() - gate.width).abs() < 0.01
    );
    assert_eq!(
        world.resource::<Source>().as_run().unwrap().simulation().gate("camp/gate"),
        Some(GateState::Locked)
    );
}
