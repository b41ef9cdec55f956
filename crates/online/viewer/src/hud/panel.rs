//! The boxes that the HUD's text goes in.

use bevy::prelude::*;

pub(super) const FONT_PX: f32 = 13.0;
pub(super) const MARGIN_PX: f32 = 8.0;
const BACKDROP: Color = Color::srgba(0.02, 0.03, 0.05, 0.88);

/// Which are shown.
#[derive(Resource)]
pub struct Panels {
    pub status: bool,
    pub journal: bool,
    pub help: bool,
}

impl Panels {
    pub fn all(are_shown: bool) -> Self {
        Self { status: are_shown, journal: are_shown, help: are_shown }
    }
}

#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) enum Panel {
    Status,
    Selection,
    Journal,
    Help,
    Messages,
}

/// Bevy's own font has only ASCII, which will not do for real places or for players' names.
pub(super) fn load_font(mut fonts: ResMut<Assets<Font>>) -> Result {
    Ok(fonts.insert(AssetId::default(), Font::from_bytes(dejavu::sans_mono::regular().to_vec()))?)
}

pub(super) fn text_box(node: Node, padding: f32) -> impl Bundle {
    let node = Node {
        position_type: PositionType::Absolute,
        padding: UiRect::axes(px(padding + 2.0), px(padding)),
        ..node
    };
    (
        node,
        Text::default(),
        TextFont::from_font_size(FONT_PX),
        TextLayout::no_wrap(),
        BackgroundColor(BACKDROP),
        Visibility::Hidden,
    )
}

pub(super) fn spawn_panels(mut commands: Commands) {
    let (edge, free) = (px(MARGIN_PX), Val::Auto);
    let corners = [
        (Panel::Status, true, true),
        (Panel::Selection, false, true),
        (Panel::Journal, true, false),
        (Panel::Help, false, false),
    ];
    for (panel, is_left, is_top) in corners {
        let [left, right, top, bottom] =
            [is_left, !is_left, is_top, !is_top].map(|is_near| if is_near { edge } else { free });
        let (max_width, max_height) = (percent(if is_left { 56 } else { 40 }), percent(48));
        commands.spawn((
            panel,
            text_box(
                Node {
                    left,
                    right,
                    top,
                    bottom,
                    max_width,
                    max_height,
                    overflow: Overflow::clip(),
                    ..default()
                },
                6.0,
            ),
        ));
    }
    let middle = Node { left: percent(20), width: percent(51), bottom: percent(22), ..default() };
    commands.spawn((Panel::Messages, text_box(middle, 6.0))).insert(TextLayout::default());
}
