//! A co-op game on a listen server, with its own controller, weapon and door. `game.rs` has the rules.
//!
//! ```sh
//! cargo run --release -p dragnet-viewer --example coop -- anna                 # hosts, and plays
//! cargo run --release -p dragnet-viewer --example coop -- ben 127.0.0.1:7777   # joins her
//! ```
//!
//! The arrow keys walk, E works the door, and Space fires a crossbow. Get past the guard to the wood.

mod game;

use std::error::Error;

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use dragnet::view::{DragnetSystems, HostControlled};
use dragnet::{Identity, Join, Link, Looks, Mission, PlayerStatus};

use self::game::{Bolt, DOOR_SIZE, Deed, Door, GROUND, Push, WALL_HEIGHT, WALLS};

fn main() -> Result<AppExit, Box<dyn Error>> {
    let (mut args, mut app) = (std::env::args().skip(1), App::new());
    let name = args.next().unwrap_or("anna".to_owned());
    app.add_plugins(DefaultPlugins);
    let join = match args.next() {
        Some(url) => Join::player(&url, &name),
        None => {
            let server = game::host(([127, 0, 0, 1], 7777).into(), "coop-data".as_ref())?;
            let join = server.join(&name);
            app.insert_resource(server);
            join
        }
    };
    game::join(&mut app, &join, &name)?;
    app.add_systems(Startup, build_world).add_systems(Update, read_keys.before(DragnetSystems));
    app.add_systems(Update, (dress, follow, draw_doors, draw_bolts, tell).after(DragnetSystems));
    Ok(app.run())
}

fn build_world(
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    let mut block = |(at, size): (Vec2, Vec2), height: f32, [r, g, b]: [f32; 3]| {
        commands.spawn((
            Mesh3d(meshes.add(Cuboid::new(size.x, height, size.y))),
            MeshMaterial3d(materials.add(Color::srgb(r, g, b))),
            Transform::from_xyz(at.x, GROUND + height / 2.0, at.y),
        ));
    };
    block((Vec2::ZERO, Vec2::splat(400.0)), 0.01, [0.4, 0.55, 0.3]);
    block((Vec2::new(0.0, -140.0), Vec2::new(120.0, 80.0)), 0.1, [0.1, 0.3, 0.1]);
    WALLS.into_iter().for_each(|wall| block(wall, WALL_HEIGHT, [0.6, 0.6, 0.55]));
    let sun = Transform::default().looking_to(Vec3::new(1.0, -2.0, -1.0), Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 3000.0, ..default() }, sun));
    commands.spawn((Camera3d::default(), Tonemapping::None));
    commands.spawn(Text::default());
}

fn read_keys(
    keys: Res<ButtonInput<KeyCode>>,
    own: Single<&Transform, With<HostControlled>>,
    (mut push, mut deeds): (ResMut<Push>, MessageWriter<Deed>),
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    push.0.x = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    push.0.y = axis(KeyCode::ArrowUp, KeyCode::ArrowDown);
    deeds.write_batch(keys.just_pressed(KeyCode::KeyE).then_some(Deed::UseDoor));
    deeds.write_batch(
        keys.just_pressed(KeyCode::Space).then(|| Deed::Shoot(own.forward().xz().into())),
    );
}

fn dress(
    people: Query<(Entity, &Identity, &Looks), Changed<Looks>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    for (entity, identity, looks) in &people {
        let length = if looks.is_down { 0.0 } else { 1.2 };
        let body =
            Mesh::from(Capsule3d::new(0.3, length)).translated_by(Vec3::Y * (0.3 + length / 2.0));
        let [r, g, b] = if identity.model == "escapee" { [1.0, 0.5, 0.0] } else { [0.1, 0.2, 0.6] };
        commands.entity(entity).insert((
            Mesh3d(meshes.add(body)),
            MeshMaterial3d(materials.add(Color::srgb(r, g, b))),
        ));
    }
}

fn follow(
    own: Single<&Transform, With<HostControlled>>,
    mut camera: Single<&mut Transform, (With<Camera3d>, Without<HostControlled>)>,
) {
    let eye = Transform::from_translation(own.translation + Vec3::new(0.0, 26.0, 8.0));
    **camera = eye.looking_at(own.translation - Vec3::Z * 6.0, Vec3::Y);
}

fn draw_doors(
    doors: Query<(Entity, &Door), Changed<Door>>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    for (entity, door) in &doors {
        let slid = if door.is_open { DOOR_SIZE.x } else { 0.0 };
        commands.entity(entity).insert((
            Mesh3d(meshes.add(Cuboid::new(DOOR_SIZE.x, WALL_HEIGHT, DOOR_SIZE.y))),
            MeshMaterial3d(materials.add(Color::srgb(0.5, 0.2, 0.1))),
            Transform::from_xyz(slid, GROUND + WALL_HEIGHT / 2.0, 0.2),
        ));
    }
}

fn draw_bolts(mut bolts: MessageReader<Bolt>, mut gizmos: Gizmos) {
    bolts.read().for_each(|bolt| gizmos.line(bolt.from.into(), bolt.to.into(), Color::WHITE));
}

fn tell(
    (link, status, mission): (If<Res<Link>>, Option<Res<PlayerStatus>>, Res<Mission>),
    mut text: Single<&mut Text>,
) {
    let health =
        status.map(|it| format!("Health {:.0}%. Reach the wood in the north", it.health * 100.0));
    text.0 =
        link.loss().map(str::to_owned).or(mission.0.outcome.clone()).or(health).unwrap_or_default();
}
