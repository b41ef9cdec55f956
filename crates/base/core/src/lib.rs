//! What every part of the simulation shares: the tick, stable IDs, random streams, the journal and
//! the registry of state.
//!
//! ```
//! use dragnet_core::{Clock, Sense, Ticks};
//!
//! let mut app = bevy_app::App::empty();
//! app.add_plugins(dragnet_core::plugin(7));
//! app.world_mut().run_schedule(Sense);
//! assert_eq!(app.world().resource::<Clock>().now(), Ticks(1));
//! ```

mod budget;
mod chains;
mod check;
mod clock;
mod events;
mod ids;
mod journal;
mod kept_queries;
mod ordering;
mod random;
mod reason;
mod schedule;
mod state;
mod workers;
mod world;

use bevy_app::App;

pub use budget::Budget;
pub use chains::Chains;
pub use check::{Checker, Problem, listed};
pub use clock::{Clock, Seconds, TICK_S, TICKS_PER_SECOND, Ticks};
pub use events::{EVENT_KINDS, Event, EventField, GameEvent, Rounded};
pub use ids::{Directory, Label, StableId};
pub use journal::{Journal, JournalEntry, Log};
pub use ordering::InOrder;
pub use random::RandomStreams;
pub use reason::{Reason, Refusal};
pub use schedule::{FieldSystems, OrderSystems, Sense, Think, Tick, TickSystems};
pub use state::{
    HOSTS_STATE, History, Migration, RegisterState, Sections, Shape, Versioned, components,
    each_field, field, is_registered, keep_fields, restore_world, save_world, set_field,
    state_hash, unregistered_components, world_schema,
};
pub use workers::Workers;
pub use world::SimWorld;

/// Sets up a world whose random streams come from `seed`.
pub fn plugin(seed: u64) -> impl Fn(&mut App) {
    move |app| {
        app.add_plugins((state::plugin, schedule::plugin, clock::plugin, ids::plugin));
        app.init_resource::<Journal>().init_resource::<Workers>();
        app.init_resource::<kept_queries::KeptQueries>();
        app.insert_state_resource("random", RandomStreams::new(seed));
    }
}
