//! Fills each panel with its lines.

use bevy::prelude::*;

use super::facts::Facts;
use super::minimap::SIDES_PX;
use super::panel::{MARGIN_PX, Panel, Panels};
use super::{mission, texts};

pub(super) fn write_panels(
    mut boxes: Query<(&Panel, &mut Text, &mut Node, &mut Visibility)>,
    panels: Res<Panels>,
    facts: Facts,
    mut joined: Local<Option<f64>>,
) {
    let (now, mission) = (facts.playback.seconds(), &facts.mission.0);
    let player = facts.link.as_ref().and_then(|link| link.player());
    // The clock goes back when a new round begins.
    let has_joined = player.is_some() && now > 0.0 && !mission.team.is_empty();
    *joined = has_joined.then(|| joined.unwrap_or(now).min(now));
    for (panel, mut text, node, mut visibility) in &mut boxes {
        if *panel == Panel::Journal && player.is_some() {
            // His map has that corner.
            node.map_unchanged(|it| &mut it.left).set_if_neq(px(SIDES_PX[0] + 2.0 * MARGIN_PX));
        }
        let lines = match panel {
            Panel::Status if panels.status => {
                [texts::status(&facts), mission::lines(mission, player), texts::own(&facts)]
                    .concat()
            }
            Panel::Messages if panels.status => {
                let said = mission::messages(mission, (now, joined.unwrap_or(0.0)));
                let captions = facts.captions.lines(now).map(str::to_owned);
                said.into_iter().chain(captions).chain(texts::work(&facts)).collect()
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
