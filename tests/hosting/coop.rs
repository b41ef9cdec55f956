//! The example co-op game, played by two clients with no window.

#[path = "../../crates/online/viewer/examples/coop/game.rs"]
mod game;

use bevy::prelude::*;
use dragnet::{GameEvent, Join, Mission};

use self::game::{Deed, Door, Push};
use crate::support::{Game, eventually, loopback};

struct Team([Game; 2]);

impl Team {
    #[track_caller]
    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut [Game; 2]) -> bool) {
        eventually(what, || {
            self.0.iter_mut().for_each(|game| _ = game.frames(1));
            holds(&mut self.0)
        });
    }
}

fn is_door_open(game: &mut Game) -> Option<bool> {
    let world = game.app.world_mut();
    world.query::<&Door>().single(world).ok().map(|door| door.is_open)
}

fn wounds(game: &Game) -> Vec<(String, f32)> {
    let wound = |event| match event {
        GameEvent::PersonWounded { who, by, health, .. } if who == "guard/operator" => {
            Some((by?, health))
        }
        _ => None,
    };
    game.journal.iter().filter_map(|entry| wound(entry.event()?)).collect()
}

#[test]
fn the_example_has_under_400_lines() {
    let files = [
        include_str!("../../crates/online/viewer/examples/coop/game.rs"),
        include_str!("../../crates/online/viewer/examples/coop/main.rs"),
    ];
    assert!(files.concat().lines().count() < 400);
}

#[test]
fn two_players_open_the_door_wound_the_guard_and_walk_out() {
    let data = tempfile::tempdir().unwrap();
    let server = game::host(loopback(), data.path()).unwrap();
    let player = |join: Join, name| {
        let mut app = App::new();
        game::join(app.add_plugins(MinimalPlugins), &join, name).unwrap();
        Game::of(app)
    };
    let mut team = Team([
        player(server.join("anna"), "anna"),
        player(Join::player(&server.url(), "ben"), "ben"),
    ]);
    team.until("both are in the cell", |[anna, ben]| {
        anna.get::<Transform>("ben").and(ben.get::<Transform>("anna")).is_some()
            && is_door_open(ben) == Some(false)
    });

    // The guard faces the door from 14 m. While it is shut he sees nobody, and a bolt does not pass.
    let admin = |route: &str| {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let request = agent.get(format!("{}{route}", server.url()));
        let request = request.header("Authorization", format!("Bearer {}", server.admin_token()));
        request.call().unwrap().body_mut().read_to_string().unwrap()
    };
    let clock = |game: &mut Game| game.app.world().resource::<dragnet::view::Playback>().seconds();
    let then = clock(team.0[0].send(Deed::Shoot([0.0, -1.0])));
    team.until("time passes", |[anna, _]| clock(anna) > then + 3.0);
    assert!(!admin("/v1/journal").contains("person."), "{}", admin("/v1/journal"));

    team.0[0].send(Deed::UseDoor);
    team.until("both see it open, and the guard", |[anna, ben]| {
        is_door_open(ben) == Some(true) && anna.get::<Transform>("guard/operator").is_some()
    });
    team.until("he sees them", |_| admin("/v1/journal").contains("person.seen"));
    team.0.iter_mut().for_each(|game| _ = game.send(Deed::Shoot([0.0, -1.0])));
    team.until("both are told of both bolts", |team| {
        team.iter().all(|game| wounds(game).len() == 2)
    });
    let (mut by, health): (Vec<_>, Vec<_>) = wounds(&team.0[1]).into_iter().unzip();
    by.sort();
    assert_eq!((by, health), (vec!["anna".to_owned(), "ben".to_owned()], vec![0.6, 0.2]));

    team.0[1].app.insert_resource(Push(Vec2::NEG_Y));
    team.until("she sees him walk through the doorway", |[anna, _]| anna.at("ben").z < -3.0);
    assert_eq!(team.0[1].app.world().resource::<Mission>().0.objectives[0].text, "Reach the wood");
    assert!(server.stop().unwrap());

    let server = game::host(loopback(), data.path()).unwrap();
    let mut ben = player(server.join("ben"), "ben");
    ben.until("he is back, outside", |it| {
        it.get::<Transform>("ben").is_some_and(|it| it.translation.z < -2.0)
    });
    assert_eq!(is_door_open(&mut ben), Some(true));
}
