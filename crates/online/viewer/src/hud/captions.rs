//! Keeps a player's captions up to date.

use bevy::prelude::*;
use dragnet::view::Happened;
use dragnet::{Captions, Identity, Link};

pub(super) fn note_captions(
    mut events: MessageReader<Happened>,
    link: Option<Res<Link>>,
    figures: Query<(&Identity, &Transform)>,
    mut captions: ResMut<Captions>,
) {
    let player = link.as_ref().and_then(|it| it.player());
    let own = figures.iter().find(|it| Some(it.0.name.as_str()) == player);
    for Happened(entry) in events.read() {
        if let Some((identity, transform)) = own {
            captions.note(entry, &identity.name, transform.translation.xz().into());
        }
    }
}
