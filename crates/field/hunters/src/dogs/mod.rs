//! Tracking dogs. A dog is no member of its handler's group: it has no eyes that count, and is on no ledger.

mod leash;
mod nose;
mod tracking;

use bevy_app::App;

pub use self::leash::{DOG, Dog, dog_name, dogs_of, give_dog};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((leash::plugin, tracking::plugin));
}
