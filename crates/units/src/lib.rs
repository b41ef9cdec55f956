//! HQ's groups in the field: the errands that they take, and what they report.

mod patrol;
mod rearming;
mod reporting;
mod riders;
mod sightings;

use bevy_app::App;

pub use patrol::{Errand, Patrol, make_patrol, take_errand};
pub use reporting::{answer, status_of};

pub fn plugin(app: &mut App) {
    app.add_plugins((patrol::plugin, rearming::plugin, reporting::plugin));
    app.add_plugins((riders::plugin, sightings::plugin));
}
