//! The panels, one in each corner, and the messages and labels between them.

mod labels;
mod minimap;
mod mission;
mod texts;

use std::collections::VecDeque;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragnet::view::{Happened, Landscape, Mind, Playback, Source};
use dragnet::{JournalEntry, Link, Mission};

pub(crate) use self::labels::{Labels, place_labels};
pub(crate) use self::texts::doing;
use crate::{Layers, Selection, ViewerSystems, Viewpoint};

const FONT_PX: f32 = 13.0;
const MARGIN_PX: f32 = 8.0;
const BACKDROP: Color = Color::srgba(0.02, 0.03, 0.05, 0.88);
/// Enough to still hold the report behind an order that is minutes old.
const EVENTS_KEPT: usize = 2000;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Panels::all(true)).init_resource::<Labels>().init_resource::<History>();
    app.add_plugins(minimap::plugin);
    app.add_systems(Startup, (spawn_panels, labels::spawn_labels));
    app.add_systems(
        Update,
        (remember_events, write_panels, place_labels).chain().in_set(ViewerSystems::Draw),
    );
}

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

#[derive(Resource, Default)]
struct History(VecDeque<JournalEntry>);

/// All that the panels tell of.
#[derive(SystemParam)]
struct Facts<'w> {
    source: Res<'w, Source>,
    playback: Res<'w, Playback>,
    mind: Res<'w, Mind>,
    mission: Res<'w, Mission>,
    link: Option<Res<'w, Link>>,
    landscape: Res<'w, Landscape>,
    layers: Res<'w, Layers>,
    view: Res<'w, Viewpoint>,
    selection: Res<'w, Selection>,
    history: Res<'w, History>,
}

fn text_box(node: Node, padding: f32) -> impl Bundle {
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

fn spawn_panels(mut commands: Commands) {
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
    let middle =
        Node { left: percent(28), max_width: percent(44), bottom: percent(22), ..default() };
    commands.spawn((Panel::Messages, text_box(middle, 6.0))).insert(TextLayout::default());
}

fn remember_events(
    mut events: MessageReader<Happened>,
    playback: Res<Playback>,
    link: Option<Res<Link>>,
    mut history: ResMut<History>,
) {
    let history = &mut history.0;
    // After a seek backwards the future is forgotten, and after a new round the past.
    history
        .retain(|entry| link.is_some() || entry.tick() as f64 <= playback.seconds() * 60.0 + 1.0);
    let is_player = link.as_ref().is_some_and(|link| link.player().is_some());
    // A player's sounds are drawn where he heard them, and would crowd all else out.
    let is_routine = |entry: &JournalEntry| match entry.kind() {
        "sound.heard" => is_player,
        "radio.lost" => false,
        _ => entry.text("message") == Some("status"),
    };
    for Happened(entry) in events.read().filter(|event| !is_routine(&event.0)) {
        if history.back().is_some_and(|last| last.tick() > entry.tick()) {
            history.clear();
        }
        history.push_back(entry.clone());
    }
    history.drain(..history.len().saturating_sub(EVENTS_KEPT));
}

fn write_panels(
    mut boxes: Query<(&Panel, &mut Text, &mut Visibility)>,
    panels: Res<Panels>,
    facts: Facts,
    mut joined: Local<Option<f64>>,
) {
    let (now, mission) = (facts.playback.seconds(), &facts.mission.0);
    let player = facts.link.as_ref().and_then(|link| link.player());
    // The clock goes back when a new round begins.
    let has_joined = player.is_some() && now > 0.0 && !mission.team.is_empty();
    *joined = has_joined.then(|| joined.unwrap_or(now).min(now));
    for (panel, mut text, mut visibility) in &mut boxes {
        let lines = match panel {
            Panel::Status if panels.status => {
                [texts::status(&facts), mission::lines(mission, player)].concat()
            }
            Panel::Messages if panels.status => {
                mission::messages(mission, (now, joined.unwrap_or(0.0)))
            }
            Panel::Selection if panels.status => texts::selection(&facts).unwrap_or_default(),
            Panel::Journal if panels.journal => texts::journal(&facts),
            Panel::Help if panels.help => texts::help(&facts),
            _ => Vec::new(),
        };
        visibility.set_if_neq(if lines.is_empty() {
            Visibility::Hidden
        } else {
            Visibility::Inherited
        });
        let words = lines.join("\n");
        if text.0 != words {
            text.0 = words;
        }
    }
}
