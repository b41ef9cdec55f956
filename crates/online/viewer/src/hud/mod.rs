//! The panels, one in each corner, and the messages and labels between them.

mod captions;
mod chart;
mod facts;
mod labels;
mod minimap;
mod mission;
mod panel;
mod texts;
mod writing;

use bevy::prelude::*;
use dragnet::Captions;

use self::facts::{History, remember_events};
pub(crate) use self::labels::{Labels, place_labels};
pub use self::panel::Panels;
use self::panel::spawn_panels;
pub(crate) use self::texts::doing;
use crate::ViewerSystems;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Panels::all(true)).init_resource::<Labels>().init_resource::<History>();
    app.init_resource::<Captions>().add_plugins(minimap::plugin);
    app.add_systems(Startup, (panel::load_font, spawn_panels, labels::spawn_labels));
    app.add_systems(
        Update,
        (remember_events, captions::note_captions, writing::write_panels, place_labels)
            .chain()
            .in_set(ViewerSystems::Draw),
    );
}
