//! A Bevy game with its own terrain, player controller and models, and Dragnet as its enemy.
//!
//! `cargo run --release -p dragnet-viewer --example own_world`. Walk with the arrow keys, and let
//! the convoy see you. Space blows up its lead.

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use dragnet::view::{
    Act, DragnetPlugin, DragnetSystems, Happened, HostControlled, Landscape, MapBuilder, Source,
};
use dragnet::{Action, Identity, Run};

const SIZE: Vec2 = Vec2::new(1600.0, 400.0);
const BARN: (Vec2, Vec3) = (Vec2::new(-380.0, 25.0), Vec3::new(24.0, 7.0, 8.0));
const SCENARIO: &str = r#"Scenario(version: 2, name: "valley", map: "valley", time_limit: 3600, script: [
    (when: At(0), then: Dispatch(source: "supply", from: Place("depot"), to: Place("fort"))),
])"#;

/// Level along the road, so that Dragnet has nothing to cut or fill.
fn height(x: f32, z: f32) -> f32 {
    10.0 + (z.abs() - 40.0).max(0.0) * (0.12 + 0.06 * ops::sin(x / 90.0))
}

fn main() -> anyhow::Result<AppExit> {
    let map = MapBuilder::new(SIZE.into(), height)
        .road([[-750.0, 0.0], [750.0, 0.0]], 6.0)
        .obstacle(BARN.0.into(), BARN.1.into(), 0.0)
        .place("depot", [-600.0, 0.0])
        .place("fort", [650.0, 0.0])
        .build()?;
    Ok(App::new()
        .add_plugins((DefaultPlugins, DragnetPlugin))
        .insert_resource(Source::run(Run::new(dragnet::parse_scenario(SCENARIO, &map)?)))
        .add_systems(Startup, build_world)
        .add_systems(
            Update,
            (play.before(DragnetSystems), (hang_models, tell_of_holds).after(DragnetSystems)),
        )
        .run())
}

fn build_world(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let mut ground = Plane3d::default().mesh().size(SIZE.x, SIZE.y).subdivisions(99).build();
    if let Some(VertexAttributeValues::Float32x3(points)) =
        ground.attribute_mut(Mesh::ATTRIBUTE_POSITION)
    {
        points.iter_mut().for_each(|point| point[1] = height(point[0], point[2]));
    }
    let mut model = |mesh: Mesh, [r, g, b]: [f32; 3]| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Color::srgb(r, g, b))))
    };
    commands.spawn(model(ground.with_computed_smooth_normals(), [0.4, 0.55, 0.3]));
    commands.spawn((
        model(Cuboid::new(1500.0, 0.04, 6.0).into(), [0.3; 3]),
        Transform::from_xyz(0.0, 10.0, 0.0),
    ));
    commands.spawn((
        model(Cuboid::from_size(BARN.1).into(), [0.6, 0.3, 0.2]),
        Transform::from_xyz(BARN.0.x, 13.5, BARN.0.y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 3000.0, ..default() },
        Transform::default().looking_to(Vec3::new(1.0, -2.0, -1.0), Vec3::Y),
    ));
    let eye =
        Transform::from_xyz(30.0, 25.0, 40.0).looking_at(Vec3::new(-20.0, 0.0, -20.0), Vec3::Y);
    commands.spawn((
        HostControlled("you".to_owned()),
        Transform::from_xyz(-376.0, 10.0, 32.0),
        model(Mesh::from(Capsule3d::new(0.4, 1.0)).translated_by(Vec3::Y * 0.9), [1.0, 0.5, 0.0]),
        children![(Camera3d::default(), bevy::core_pipeline::tonemapping::Tonemapping::None, eye)],
    ));
}

fn play(
    mut player: Single<&mut Transform, With<HostControlled>>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut acts: MessageWriter<Act>,
) {
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let push = Vec2::new(
        axis(KeyCode::ArrowLeft, KeyCode::ArrowRight),
        axis(KeyCode::ArrowUp, KeyCode::ArrowDown),
    );
    let at =
        (player.translation.xz() + push * 6.0 * time.delta_secs()).clamp(-SIZE / 2.0, SIZE / 2.0);
    player.translation = Vec3::new(at.x, height(at.x, at.y), at.y);
    if keys.just_pressed(KeyCode::Space) {
        acts.write(Act(Action::Destroy("supply/0".to_owned())));
    }
}

fn hang_models(
    newcomers: Query<(Entity, &Identity), Added<Identity>>,
    landscape: Res<Landscape>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    mut commands: Commands,
) {
    for (entity, shape) in newcomers
        .iter()
        .filter_map(|(entity, identity)| Some((entity, landscape.shape_of(identity)?)))
    {
        let hull =
            Mesh::from(Cuboid::from_size(shape.size)).translated_by(Vec3::Y * shape.size.y / 2.0);
        commands.entity(entity).insert((
            Mesh3d(meshes.add(hull)),
            MeshMaterial3d(materials.add(Color::srgb(0.2, 0.3, 0.6))),
        ));
    }
}

fn tell_of_holds(mut events: MessageReader<Happened>) {
    for Happened(event) in events.read().filter(|event| event.0.kind().starts_with("vehicle.")) {
        info!("{} {}", event.kind(), event.text("who").unwrap_or_default());
    }
}
