//! Words pinned to points of the world. One that would cover another, or a panel, is left out.

use bevy::prelude::*;

use super::panel::{FONT_PX, Panel, text_box};
use crate::Viewpoint;

const MAX_LABELS: usize = 40;
/// The font is monospaced.
const GLYPH: Vec2 = Vec2::new(0.6 * FONT_PX, 1.2 * FONT_PX);
const PADDING: Vec2 = Vec2::new(4.0, 2.0);
/// Nothing is labelled beyond this, plus some times the camera's own distance.
const REACH_M: f32 = 600.0;
/// How many rows up a label may be moved to find room.
const ROWS: u8 = 3;

/// Those asked for in this frame, the most wanted first.
#[derive(Resource, Default)]
pub(crate) struct Labels(Vec<(Vec3, String, Color)>);

impl Labels {
    pub fn add(&mut self, at: Vec3, words: String, colour: Color) {
        self.0.push((at, words, colour));
    }
}

#[derive(Component)]
pub(crate) struct Label;

pub(super) fn spawn_labels(mut commands: Commands) {
    for _ in 0..MAX_LABELS {
        commands.spawn((Label, text_box(Node::default(), PADDING.y)));
    }
}

type Slot<'a> = (&'a mut Node, &'a mut Text, &'a mut TextColor, &'a mut Visibility);
type Placed<'a> = (&'a ComputedNode, &'a UiGlobalTransform, &'a InheritedVisibility);

pub(crate) fn place_labels(
    mut slots: Query<Slot, With<Label>>,
    panels: Query<Placed, With<Panel>>,
    camera: Single<(&Camera, &Transform)>,
    (view, mut labels): (Res<Viewpoint>, ResMut<Labels>),
) {
    let (eye, screen) =
        (GlobalTransform::from(*camera.1), camera.0.logical_viewport_rect().unwrap_or_default());
    let bounds = |(node, at, _): Placed| {
        Rect::from_center_size(
            at.translation * node.inverse_scale_factor,
            node.size * node.inverse_scale_factor,
        )
    };
    let mut taken: Vec<Rect> = panels.iter().filter(|panel| panel.2.get()).map(bounds).collect();
    let mut find_room = |at: Vec3, words: &str| {
        let is_in_reach = at.distance(eye.translation()) <= REACH_M + 3.0 * view.distance;
        let anchor = camera.0.world_to_viewport(&eye, at).ok().filter(|_| is_in_reach)?;
        let size = GLYPH * Vec2::new(words.chars().count() as f32, 1.0) + 2.0 * PADDING;
        let mut rows = (0..ROWS).map(|row| {
            Rect::from_center_size(
                anchor - Vec2::Y * ((size.y + 2.0) * (f32::from(row) + 0.9)),
                size,
            )
        });
        let room = rows.find(|room| {
            screen.union(*room) == screen
                && taken.iter().all(|other| other.intersect(*room).is_empty())
        })?;
        taken.push(room);
        Some(room.min.round())
    };
    let mut placed = labels
        .0
        .drain(..)
        .filter_map(|(at, words, colour)| Some((find_room(at, &words)?, words, colour)));
    for (mut node, mut text, mut text_colour, mut visibility) in &mut slots {
        let next = placed.next();
        visibility.set_if_neq(if next.is_some() {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        let Some((corner, words, colour)) = next else { continue };
        (node.left, node.top) = (px(corner.x), px(corner.y));
        text_colour.set_if_neq(TextColor(colour));
        if text.0 != words {
            text.0 = words;
        }
    }
}
