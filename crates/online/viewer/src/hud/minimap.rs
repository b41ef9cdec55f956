//! A player's map, with north up: himself, his team, the objectives and the gaps that he knows of, and never the enemy.

use bevy::prelude::*;
use dragnet::view::Landscape;
use dragnet::{BarrierStatus, Life, Link, Mission, ObjectiveState};

use super::chart::paint;
use super::panel::{MARGIN_PX, Panels};
use crate::ViewerSystems;
use crate::scenery::Scenery;

/// Its longer side on the screen: in the corner, and when it is enlarged.
pub(super) const SIDES_PX: [f32; 2] = [220.0, 620.0];
const MARKS: usize = 96;
const OBJECTIVE: Color = Color::srgb(0.0, 0.75, 0.7);
const LATER: Color = Color::srgb(0.45, 0.5, 0.5);
const COMRADE: Color = Color::srgb(0.95, 0.47, 0.1);
const DOWN: Color = Color::srgb(0.8, 0.05, 0.1);
const GAP: Color = Color::srgb(1.0, 0.85, 0.1);
/// The gaps that he learnt of last are marked, and no more than these.
const GAPS: usize = 24;
/// The dot that shows which way the camera looks is this far from the player's.
const GAZE_PX: f32 = 9.0;

pub(super) fn plugin(app: &mut App) {
    let is_playing = |link: Option<Res<Link>>| link.is_some_and(|link| link.player().is_some());
    let systems = (spawn_map.run_if(not(any_with_component::<Minimap>)), place_marks);
    app.add_systems(Update, systems.chain().in_set(ViewerSystems::Draw).run_if(is_playing));
}

#[derive(Component, Default)]
struct Minimap {
    is_large: bool,
}

#[derive(Component)]
struct Mark;

fn spawn_map(landscape: Res<Landscape>, mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let corner = Node {
        position_type: PositionType::Absolute,
        left: px(MARGIN_PX),
        bottom: px(MARGIN_PX),
        ..default()
    };
    let picture = ImageNode::new(images.add(paint(&landscape)));
    let map = commands.spawn((Scenery, Minimap::default(), corner, picture, ZIndex(1))).id();
    for _ in 0..MARKS {
        commands.spawn((Mark, Node::default(), BorderColor::all(Color::BLACK), ChildOf(map)));
    }
}

type Frame<'a> = (&'a mut Minimap, &'a mut Node, &'a mut Visibility, &'a Children);

fn place_marks(
    map: Single<Frame, Without<Mark>>,
    mut marks: Query<(&mut Node, &mut BackgroundColor), With<Mark>>,
    (mission, link, landscape): (Res<Mission>, Res<Link>, Res<Landscape>),
    (keys, panels, barriers): (Res<ButtonInput<KeyCode>>, Res<Panels>, Res<BarrierStatus>),
    camera: Single<&Transform, With<Camera3d>>,
) {
    let (mut map, mut frame, mut visibility, children) = map.into_inner();
    map.is_large ^= keys.just_pressed(KeyCode::KeyM);
    visibility.set_if_neq(if panels.status { Visibility::Inherited } else { Visibility::Hidden });
    let scale = SIDES_PX[usize::from(map.is_large)] / landscape.size().max_element();
    (frame.width, frame.height) = (px(landscape.size().x * scale), px(landscape.size().y * scale));

    // Each is a point, a width in pixels and a colour. A later one covers an earlier.
    let mut dots: Vec<(Vec2, f32, Color)> = Vec::new();
    dots.extend(barriers.gaps.iter().rev().take(GAPS).map(|&at| (at.into(), 5.0, GAP)));
    for objective in &mission.0.objectives {
        let look = match objective.state {
            ObjectiveState::Locked => (8.0, LATER),
            ObjectiveState::Opening | ObjectiveState::Open => (13.0, OBJECTIVE),
            _ => continue,
        };
        dots.extend(objective.places.iter().map(|&at| (at.into(), look.0, look.1)));
    }
    let (own, others): (Vec<_>, Vec<_>) =
        mission.0.team.iter().partition(|it| Some(it.name.as_str()) == link.player());
    let living = others.into_iter().filter(|it| it.life != Life::Dead);
    dots.extend(
        living.map(|it| (it.at.into(), 6.0, if it.life == Life::Active { COMRADE } else { DOWN })),
    );
    let gaze = Vec3::Y.cross(*camera.right()).xz() * GAZE_PX / scale;
    let own = own.iter().map(|it| Vec2::from(it.at));
    dots.extend(own.flat_map(|at| [(at + gaze, 5.0, Color::WHITE), (at, 10.0, Color::WHITE)]));

    let mut dots = dots.into_iter();
    for &mark in children {
        let Ok((mut node, mut background)) = marks.get_mut(mark) else { continue };
        let Some((at, width, colour)) = dots.next() else {
            node.set_if_neq(Node { display: Display::None, ..default() });
            continue;
        };
        let corner = ((at + landscape.size() / 2.0) * scale - width / 2.0).round();
        background.set_if_neq(BackgroundColor(colour));
        node.set_if_neq(Node {
            position_type: PositionType::Absolute,
            left: px(corner.x),
            top: px(corner.y),
            width: px(width),
            height: px(width),
            border: UiRect::all(px(1)),
            border_radius: BorderRadius::MAX,
            ..default()
        });
    }
}
