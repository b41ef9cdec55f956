//! The search helicopter.

mod flight;
mod piloting;
mod spawn;

use bevy_app::App;

pub use self::flight::Flight;
pub use self::spawn::{AIRCREW, spawn_helicopter};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((flight::plugin, piloting::plugin));
}
