//! What every part of the simulation shares: the tick, stable IDs, random streams, intents, the
//! journal and the registry of state.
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
mod intents;
mod journal;
mod kept_params;
mod kept_queries;
mod ordering;
mod random;
mod reason;
mod schedule;
mod state;
mod words;
mod workers;
mod world;

use bevy_app::App;
use bevy_ecs::prelude::*;

pub use budget::Budget;
pub use chains::Chains;
pub use check::{Checker, Problem, listed};
pub use clock::{Clock, Seconds, TICK_S, TICKS_PER_SECOND, Ticks, every};
pub use events::{EVENT_KINDS, EventField, GameEvent};
pub use ids::{Directory, Label, StableId};
pub use intents::{Intent, Intents, SimCommands};
pub use journal::{Journal, JournalEntry, Log};
pub use kept_params::{AddView, WithParams};
pub use ordering::InOrder;
pub use random::{Draws, RandomStreams};
pub use reason::{Reason, Refusal};
pub use schedule::{FieldSystems, OrderSystems, Sense, Think, Tick, TickSystems};
pub use state::{
    Bounded, Copied, DRIVEN_OFF, HOSTS_STATE, History, Migration, ON_THE_MAP, RegisterState,
    Restored, Sections, Shape, Versioned, components, copy_world, each_field, field, is_registered,
    keep_fields, remove_field, restore_world, save_world, set_field, state_hash,
    unregistered_components, world_schema,
};
pub use words::{clock_text, compass_point, distance_text, way_text};
pub use workers::Workers;
pub use world::SimWorld;

/// Sets up a world whose random streams come from `seed`.
pub fn plugin(seed: u64) -> impl Fn(&mut App) {
    move |app| {
        app.add_plugins((state::plugin, schedule::plugin));
        app.insert_state_resource("clock", Clock::default());
        app.add_systems(Sense, clock::advance_clock.in_set(TickSystems::Clock));
        app.insert_state_resource("ids", Directory::default());
        app.register_state::<StableId>("id").register_state::<Label>("label");
        app.add_observer(journal::write_down);
        app.init_resource::<Journal>().init_resource::<Workers>();
        app.init_resource::<kept_queries::KeptQueries>();
        app.insert_state_resource("random", RandomStreams::new(seed));
    }
}
