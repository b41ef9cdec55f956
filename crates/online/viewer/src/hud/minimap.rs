//! A player's map, with north up: himself, his team and the objectives, and never the enemy.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use dragnet::view::{Ground, Landscape};
use dragnet::{Life, Link, Mission, ObjectiveState};

use super::panel::{MARGIN_PX, Panels};
use crate::ViewerSystems;

const TEXELS: f32 = 640.0;
/// Its longer side on the screen: in the corner, and when it is enlarged.
const SIDES_PX: [f32; 2] = [220.0, 620.0];
const MARKS: usize = 96;
const OBJECTIVE: Color = Color::srgb(0.0, 0.75, 0.7);
const LATER: Color = Color::srgb(0.45, 0.5, 0.5);
const COMRADE: Color = Color::srgb(0.95, 0.47, 0.1);
const DOWN: Color = Color::srgb(0.8, 0.05, 0.1);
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
    let map = commands.spawn((Minimap::default(), corner, picture, ZIndex(1))).id();
    for _ in 0..MARKS {
        commands.spawn((Mark, Node::default(), BorderColor::all(Color::BLACK), ChildOf(map)));
    }
}

fn paint(landscape: &Landscape) -> Image {
    let (size, metres) = (landscape.size(), landscape.size().max_element() / TEXELS);
    let texels = (size / metres).ceil().as_uvec2().max(UVec2::ONE);
    let point = |index: u32| {
        (UVec2::new(index % texels.x, index / texels.x).as_vec2() + 0.5) * metres - size / 2.0
    };
    let mut colours: Vec<[u8; 4]> = (0..texels.element_product())
        .map(|it| ground_colour(landscape, point(it), metres))
        .collect();
    let mut dot = |at: Vec2, colour| {
        let texel = ((at + size / 2.0) / metres).as_uvec2().min(texels - 1);
        colours[(texel.y * texels.x + texel.x) as usize] = colour;
    };
    let across = |half: f32| {
        let steps = (half / metres * 2.0).ceil() as i16;
        (-steps..=steps).map(move |step| half * f32::from(step) / f32::from(steps.max(1)))
    };
    for block in landscape.buildings() {
        for (x, z) in
            across(block.size.x / 2.0).flat_map(|x| across(block.size.z / 2.0).map(move |z| (x, z)))
        {
            dot((block.centre + block.rotation * Vec3::new(x, 0.0, z)).xz(), [160, 96, 78, 255]);
        }
    }
    for road in landscape.roads() {
        let middles: Vec<Vec2> =
            road.iter().map(|section| section[1].midpoint(section[2]).xz()).collect();
        for pair in middles.windows(2) {
            let (middle, half) = (pair[0].midpoint(pair[1]), (pair[1] - pair[0]) / 2.0);
            for at in across(half.length()).map(|along| middle + half.normalize_or_zero() * along) {
                [Vec2::ZERO, Vec2::X, Vec2::Y]
                    .into_iter()
                    .for_each(|it| dot(at + it * metres, [60, 56, 52, 255]));
            }
        }
    }
    let extent = Extent3d { width: texels.x, height: texels.y, depth_or_array_layers: 1 };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    Image::new(extent, TextureDimension::D2, colours.concat(), format, usage)
}

/// Lit from the north-west, as on printed maps.
fn ground_colour(landscape: &Landscape, at: Vec2, step: f32) -> [u8; 4] {
    let height = landscape.height(at);
    if landscape.water_level(at).is_some_and(|level| level > height) {
        return [140, 184, 216, 255];
    }
    let colour = match landscape.ground(at) {
        Ground::Wood => Vec3::new(120.0, 164.0, 112.0),
        Ground::Field => Vec3::new(228.0, 222.0, 166.0),
        _ => Vec3::new(196.0, 214.0, 168.0),
    };
    let shade = (1.0 + 0.6 * (height - landscape.height(at - step)) / step).clamp(0.6, 1.1);
    (colour * shade).extend(255.0).to_array().map(|channel| channel as u8)
}

type Frame<'a> = (&'a mut Minimap, &'a mut Node, &'a mut Visibility, &'a Children);

fn place_marks(
    map: Single<Frame, Without<Mark>>,
    mut marks: Query<(&mut Node, &mut BackgroundColor), With<Mark>>,
    (mission, link, landscape): (Res<Mission>, Res<Link>, Res<Landscape>),
    (keys, panels): (Res<ButtonInput<KeyCode>>, Res<Panels>),
    camera: Single<&Transform, With<Camera3d>>,
) {
    let (mut map, mut frame, mut visibility, children) = map.into_inner();
    map.is_large ^= keys.just_pressed(KeyCode::KeyM);
    visibility.set_if_neq(if panels.status { Visibility::Inherited } else { Visibility::Hidden });
    let scale = SIDES_PX[usize::from(map.is_large)] / landscape.size().max_element();
    (frame.width, frame.height) = (px(landscape.size().x * scale), px(landscape.size().y * scale));

    // Each is a point, a width in pixels and a colour. A later one covers an earlier.
    let mut dots: Vec<(Vec2, f32, Color)> = Vec::new();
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
