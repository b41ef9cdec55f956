//! What units hunt with, beside their eyes. Each is a plugin that leads a unit's work, as a host's can.
//!
//! - A *line* is men abreast. It *combs* ground on the move, or lies in *ambush*.
//! - A *trail* is the *marks* of scent that an escapee has left. A dog *casts* for one by going round in circles.
//! - A group's *outfit* is its flares, searchlight, dog and fuel, as its statuses tell them to HQ.

mod ambushing;
mod combing;
mod dogs;
mod flares;
mod helicopter;
mod illuminating;
mod lines;
mod rules;
mod schedule;
mod searchlights;
mod trails;

use bevy_app::App;
pub use dogs::{DOG, Dog, dog_name, dogs_of, give_dog};
pub use flares::{Flare, issue_flares};
pub use helicopter::{AIRCREW, Flight, spawn_helicopter};
pub use rules::{DogRules, FlightRules, LightRules};
pub use searchlights::fit_searchlight;
pub use trails::Trail;

/// The app needs [`DogRules`], [`LightRules`] and [`FlightRules`] as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((schedule::plugin, lines::plugin, combing::plugin, ambushing::plugin));
    app.add_plugins((
        trails::plugin,
        dogs::plugin,
        flares::plugin,
        illuminating::plugin,
        searchlights::plugin,
        helicopter::plugin,
    ));
}
