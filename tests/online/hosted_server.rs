//! The server as a library.

use bevy::prelude::*;
use dragnet::replicon::prelude::*;
use dragnet::server::{Act, OnEnd, Player, RoundStarted, ServerBuilder, ServerRun};
use dragnet::view::Source;
use dragnet::{Action, Identity, Join, Link, Position};
use serde::{Deserialize, Serialize};

use crate::hosting::custom_strategy::Eastward;
use crate::support::{Game, Play, at_once, eventually, loopback, straight_road};

pub fn builder(fields: &str, actions: &[&str]) -> ServerBuilder {
    let scenario = Play::parse(
        straight_road(),
        &format!("player_start: Xz(0, 20), {fields}"),
        &at_once(actions),
    );
    dragnet::server::builder(scenario.unwrap()).listen(loopback())
}

/// What a test's client asks its server to do.
#[derive(Message, Serialize, Deserialize)]
pub struct Please(pub String);

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Badge(u64);

pub fn protocol(app: &mut App) {
    app.replicate::<Badge>().add_client_message::<Please>(Channel::Ordered);
}

pub fn obliging(app: &mut App) {
    let oblige = |mut asked: MessageReader<FromClient<Please>>, mut acts: MessageWriter<Act>| {
        acts.write_batch(asked.read().map(|it| Act(dragnet::parse_action(&it.message.0).unwrap())));
    };
    app.add_plugins(protocol).add_systems(Update, oblige);
}

#[test]
fn a_hosts_component_rides_on_a_figure_and_his_systems_follow_each_round() {
    fn pin_badges(
        figures: Query<Entity, Added<Identity>>,
        run: Res<ServerRun>,
        mut commands: Commands,
    ) {
        figures
            .iter()
            .for_each(|it| _ = commands.entity(it).insert(Badge(run.read().scenario().seed())));
    }
    fn park(mut rounds: MessageReader<RoundStarted>, mut acts: MessageWriter<Act>) {
        let car = |round: &RoundStarted| {
            dragnet::actions::SpawnVehicle::new(
                &format!("car{}", round.seed),
                Position::Xz(10.0, 0.0),
            )
            .into()
        };
        acts.write_batch(rounds.read().map(car));
    }
    let plugin =
        |app: &mut App| _ = app.add_plugins(obliging).add_systems(Update, (pin_badges, park));
    let server = builder(r#"seed: 1, until: After(event: "round.ended"),"#, &[])
        .password("sesame")
        .plugin(plugin)
        .start()
        .unwrap();
    assert!(Join::player(&server.url(), "ben").request().is_err());
    let mut anna = Game::join(&server.join("anna"), protocol);
    anna.until("the first round's car", |it| it.get("car1") == Some(Badge(1)));
    anna.send(Please(r#"End(outcome: "enough")"#.into()));
    anna.until("the second's", |it| {
        it.get("car2") == Some(Badge(2)) && it.get("anna") == Some(Badge(2))
    });
}

#[test]
fn a_client_that_replicates_other_types_is_told_so() {
    let server = builder("", &[]).plugin(protocol).start().unwrap();
    let mut anna = Game::on(Source::server(&server.join("anna")).unwrap(), |_: &mut App| {});
    anna.until("she is turned away", |it| it.app.world().resource::<Link>().loss().is_some());
    assert!(anna.app.world().resource::<Link>().loss().unwrap().contains("replicates other types"));
}

#[test]
fn a_player_who_is_removed_as_he_leaves_gets_his_body_back_when_he_returns() {
    let see_off =
        |left: On<Remove, Player>, players: Query<&Player>, mut acts: MessageWriter<Act>| {
            acts.write(Act(Action::Remove(players.get(left.entity).unwrap().name().to_owned())));
        };
    let server = builder("", &[])
        .plugin(move |app: &mut App| _ = app.add_observer(see_off))
        .start()
        .unwrap();
    let [mut anna, mut ben] =
        ["anna", "ben"].map(|name| Game::join(&server.join(name), |_: &mut App| {}));
    anna.until("she sees him", |it| it.get::<Transform>("ben").is_some());
    ben.send(AppExit::Success).frames(1);
    anna.until("he is gone", |it| it.get::<Transform>("ben").is_none());
    let _ben = Game::join(&server.join("ben"), |_: &mut App| {});
    anna.until("he is back", |it| it.get::<Transform>("ben").is_some());
}

#[test]
fn stopping_saves_and_frees_the_ports_and_the_next_start_resumes_with_the_hosts_strategy() {
    let folder = tempfile::tempdir().unwrap();
    let scenario =
        Play::parse(straight_road(), "", "").unwrap().with_strategy(&Eastward::default()).unwrap();
    let start = |scenario: &dragnet::Scenario, address| {
        dragnet::server::builder(scenario.clone()).listen(address).data(folder.path()).start()
    };
    let first = start(&scenario, loopback()).unwrap();
    let (address, token) = (first.http_address(), first.admin_token().to_owned());
    let busy = builder("", &[]).http(address).start().err().unwrap();
    assert!(busy.may_pass() && busy.to_string().contains("cannot listen"));
    drop(first);
    assert!(std::net::TcpStream::connect(address).is_err());
    let second = start(&scenario, loopback()).unwrap();
    assert!(second.admin_token() == token && second.stop().unwrap());
    let plain = start(&Play::parse(straight_road(), "", "").unwrap(), loopback()).err().unwrap();
    assert!(!plain.may_pass() && plain.to_string().contains("eastward"), "{plain}");
}

#[test]
fn a_hosts_exit_stops_it_and_a_hosts_panic_is_an_outage_after_which_the_round_is_saved() {
    let exit = |app: &mut App| {
        _ = app.add_systems(Update, |mut exits: MessageWriter<AppExit>| {
            _ = exits.write(AppExit::Success)
        })
    };
    assert!(builder("", &[]).on_end(OnEnd::Stay).plugin(exit).start().unwrap().wait().unwrap());

    fn fail(run: Res<ServerRun>) {
        let run = run.read();
        assert!(run.simulation().tick() < 5, "a fault of the host's, on purpose");
    }
    let folder = tempfile::tempdir().unwrap();
    let server = builder("", &[])
        .data(folder.path())
        .plugin(|app: &mut App| _ = app.add_systems(Update, fail))
        .start()
        .unwrap();
    eventually("it stops", || !server.is_running());
    let error = server.wait().unwrap_err();
    assert!(error.may_pass() && error.to_string().contains("network's thread"));
    assert!(folder.path().join("saves/00000001-auto.save").exists());
}

#[test]
fn a_wrong_setting_is_refused_by_name_and_its_own_player_needs_no_public_address() {
    let fault = |builder: ServerBuilder| builder.start().err().unwrap().to_string();
    assert!(fault(builder("", &[]).max_clients(0)).contains("max_clients: 0 is out of range"));
    assert!(fault(builder("", &[]).view_distance(f32::NAN)).contains("view_distance"));
    assert!(fault(builder("", &[]).admin_token(" ")).contains("empty"));
    let deaf = std::net::UdpSocket::bind(loopback()).unwrap();
    let server =
        builder("", &[]).public_addr(&deaf.local_addr().unwrap().to_string()).start().unwrap();
    assert!(Game::join(&server.join("anna"), |_: &mut App| {}).status().is_some());
}
