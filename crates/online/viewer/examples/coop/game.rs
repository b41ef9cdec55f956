//! The game itself. It needs no renderer, so a test can play it.

use std::error::Error;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use dragnet::actions::{Damage, PlaceObstacle};
use dragnet::replicon::prelude::*;
use dragnet::server::{Player, Server, ServerRun};
use dragnet::view::{Act, DragnetPlugin, DragnetSystems, HostControlled, Source};
use dragnet::{
    Action, Body, Join, JoinError, Life, MapBuilder, PlayerStatus, Position, Simulation,
};
use serde::{Deserialize, Serialize};

/// A cell block, as the middle and the size of each wall. Its doorway is at the origin.
pub const WALLS: [(Vec2, Vec2); 5] = [
    (Vec2::new(-3.45, 0.0), Vec2::new(6.0, 0.3)),
    (Vec2::new(3.45, 0.0), Vec2::new(6.0, 0.3)),
    (Vec2::new(-6.3, 4.0), Vec2::new(0.3, 8.0)),
    (Vec2::new(6.3, 4.0), Vec2::new(0.3, 8.0)),
    (Vec2::new(0.0, 8.0), Vec2::new(12.9, 0.3)),
];
pub const DOOR_SIZE: Vec2 = Vec2::new(0.9, 0.1);
pub const WALL_HEIGHT: f32 = 2.5;
pub const GROUND: f32 = 10.0;
const SCENARIO: &str = r#"Scenario(version: 2, name: "cell block", map: "own", time_limit: 1800,
    player_start: Xz(0, 3), until: After(event: "round.ended", delay: 5),
    rules: (infantry: (look_round_time: 0)),
    objectives: [(name: "wood", text: "Reach the wood", at: [Xz(0, -120)], stay: 1, ends: "escape")],
    script: [
        (when: At(0), then: PlaceObstacle(name: "door", at: Xz(0, 0), size: (0.9, 2.5, 0.1))),
        (when: At(0), then: SpawnPatrol(name: "guard", at: Xz(0, -14), facing: 180, size: 1, stay: true)),
    ],
)"#;

/// A little under Dragnet's `run_speed`, which is all that the server allows.
const SPEED: f32 = 4.5;
const RADIUS: f32 = 0.3;
const REACH: f32 = 4.0;
const BOLT_DAMAGE: f32 = 0.4;
const BOLT_RANGE: f32 = 40.0;
const WINDING_TIME: Duration = Duration::from_millis(300);

#[derive(Component, PartialEq, Serialize, Deserialize)]
pub struct Door {
    pub is_open: bool,
}

/// What a player asks of the server.
#[derive(Message, Clone, Copy, Serialize, Deserialize)]
pub enum Deed {
    UseDoor,
    /// Fire the crossbow that way, as east and south.
    Shoot([f32; 2]),
}

/// What the server tells everyone.
#[derive(Message, Clone, Serialize, Deserialize)]
pub struct Bolt {
    pub from: [f32; 3],
    pub to: [f32; 3],
}

/// The way that the player pushes, as east and south.
#[derive(Resource, Default)]
pub struct Push(pub Vec2);

/// Both ends register the same types, in the same order.
fn protocol(app: &mut App) {
    app.replicate::<Door>()
        .add_client_message::<Deed>(Channel::Ordered)
        .add_server_message::<Bolt>(Channel::Ordered);
}

/// It saves in `data`, and goes on from there when it is started again.
pub fn host(address: SocketAddr, data: &Path) -> Result<Server, Box<dyn Error>> {
    let mut map = MapBuilder::new([400.0, 400.0], |_, _| GROUND).wood([
        [-60.0, -100.0],
        [60.0, -100.0],
        [60.0, -180.0],
        [-60.0, -180.0],
    ]);
    for (at, size) in WALLS {
        map = map.obstacle(at.into(), [size.x, WALL_HEIGHT, size.y], 0.0);
    }
    let scenario = dragnet::parse_scenario(SCENARIO, &map.build()?)?;
    Ok(dragnet::server::builder(scenario)
        .listen(address)
        .data(data)
        .plugin(server_plugin)
        .start()?)
}

fn server_plugin(app: &mut App) {
    app.add_plugins(protocol).world_mut().spawn((Replicated, Door { is_open: false }));
    app.add_systems(Update, (show_door, use_door, shoot).chain());
}

/// A shut door is an obstacle in the run, which the enemy heeds and a save holds.
fn show_door(run: Res<ServerRun>, mut door: Single<&mut Door>) {
    let is_shut = run.read().simulation().obstacles().iter().any(|it| it.name == "door");
    door.set_if_neq(Door { is_open: !is_shut });
}

/// The body of the player who sent a message, if he is on his feet.
fn sender(client: ClientId, players: &Query<&Player>, simulation: &Simulation) -> Option<Body> {
    let name = players.get(client.entity()?).ok()?.name();
    simulation
        .body(name)
        .filter(|_| simulation.player_status(name).is_some_and(|it| it.life == Life::Active))
}

fn use_door(
    mut deeds: MessageReader<FromClient<Deed>>,
    (players, run): (Query<&Player>, Res<ServerRun>),
    door: Single<&Door>,
    mut acts: MessageWriter<Act>,
) {
    for deed in deeds.read().filter(|deed| matches!(deed.message, Deed::UseDoor)) {
        let body = sender(deed.client_id, &players, run.read().simulation());
        if body.is_some_and(|body| Vec3::from(body.position).xz().length() <= REACH) {
            let size = [DOOR_SIZE.x, WALL_HEIGHT, DOOR_SIZE.y];
            acts.write(match door.is_open {
                true => PlaceObstacle::new("door", Position::Xz(0.0, 0.0), size).into(),
                false => Act(Action::Remove("door".to_owned())),
            });
        }
    }
}

/// On a client's entity: when his crossbow is ready again.
#[derive(Component)]
struct Winding(Duration);

/// The server decides what a bolt hits, so a client can claim nothing.
fn shoot(
    mut deeds: MessageReader<FromClient<Deed>>,
    (players, winding): (Query<&Player>, Query<&Winding>),
    (run, time): (Res<ServerRun>, Res<Time>),
    (mut acts, mut bolts): (MessageWriter<Act>, MessageWriter<ToClients<Bolt>>),
    mut commands: Commands,
) {
    let mut have_shot = Vec::new();
    for FromClient { client_id, message } in deeds.read() {
        let (Deed::Shoot(aim), Some(client)) = (*message, client_id.entity()) else { continue };
        let is_winding = have_shot.contains(&client)
            || winding.get(client).is_ok_and(|it| time.elapsed() < it.0);
        let run = run.read();
        let shooter = sender(*client_id, &players, run.simulation()).filter(|_| !is_winding);
        let (Some(shooter), Some(aim)) = (shooter, Vec3::new(aim[0], 0.0, aim[1]).try_normalize())
        else {
            continue;
        };
        let chest = |body: &Body| Vec3::from(body.position) + Vec3::Y * 1.3;
        let (from, bodies) = (chest(&shooter), run.simulation().bodies());
        let target = bodies.iter().filter(|body| body.name.starts_with("guard/")).find(|body| {
            let along = (chest(body) - from).dot(aim).clamp(0.0, BOLT_RANGE);
            chest(body).distance(from + aim * along) < 1.0
                && run.simulation().is_line_clear(from.into(), chest(body).into())
        });
        acts.write_batch(
            target.map(|it| Damage::new(&it.name, BOLT_DAMAGE).by(&shooter.name).into()),
        );
        let to = target.map_or(from + aim * BOLT_RANGE, chest);
        bolts.write(ToClients {
            targets: SendTargets::All,
            message: Bolt { from: from.into(), to: to.into() },
        });
        commands.entity(client).insert(Winding(time.elapsed() + WINDING_TIME));
        have_shot.push(client);
    }
}

/// Joins, and returns the player's own entity. Dragnet puts it where he starts.
pub fn join(app: &mut App, join: &Join, name: &str) -> Result<Entity, JoinError> {
    app.add_plugins((DragnetPlugin, protocol)).insert_resource(Source::server(join)?);
    app.init_resource::<Push>().add_systems(Update, walk.before(DragnetSystems));
    Ok(app.world_mut().spawn((HostControlled(name.to_owned()), Transform::default())).id())
}

/// Our own controller: it has inertia, and slides along walls.
fn walk(
    mut own: Single<&mut Transform, With<HostControlled>>,
    (door, status): (Single<&Door>, If<Res<PlayerStatus>>),
    (push, time): (Res<Push>, Res<Time>),
    mut velocity: Local<Vec2>,
) {
    let wanted = push.0.clamp_length_max(f32::from(status.life == Life::Active)) * SPEED;
    *velocity = velocity.move_towards(wanted, 25.0 * time.delta_secs());
    let walls = WALLS.into_iter().chain((!door.is_open).then_some((Vec2::ZERO, DOOR_SIZE)));
    let is_in_wall = |at: Vec2| {
        walls.clone().any(|it| Rect::from_center_size(it.0, it.1).inflate(RADIUS).contains(at))
    };
    for axis in [Vec2::X, Vec2::Y] {
        let (from, step) = (own.translation.xz(), *velocity * axis * time.delta_secs());
        if !is_in_wall(from + step) || is_in_wall(from) {
            own.translation += Vec3::new(step.x, 0.0, step.y);
        }
    }
    if let Ok(ahead) = Dir3::from_xyz(push.0.x, 0.0, push.0.y) {
        own.look_to(ahead, Vec3::Y);
    }
}
