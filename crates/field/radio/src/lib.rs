//! The only way between HQ and the field.
//!
//! - A *station* is a group's radio. It has one *uplink* and one *downlink*, each with a bounded
//!   queue and at most one message on air.
//! - A *carrier* is the person whose radio a message is on.
//! - *Coverage* is where the link budget closes with HQ, directly or through relay masts.
//!
//! ```
//! assert!((dragnet_radio::knife_edge_loss(0.0) - 6.03).abs() < 0.005);
//! ```

mod air;
mod coverage;
mod fixed;
mod loss;
mod overhearing;
mod queue;
mod rules;
mod stations;

use bevy_app::App;

pub use air::{Delivered, Jamming};
pub use coverage::Coverage;
pub use fixed::{FixedRadios, RaiseAlarm};
pub use loss::{Profile, knife_edge_loss};
pub use overhearing::{Overheard, StealRadio, StolenRadio};
pub use queue::{SendCommand, SendReport};
pub use rules::RadioRules;
pub use stations::{HQ, Message, MessageOf, Messages, OnAir, Payload, Station, Topic};

pub fn plugin(coverage: Coverage) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(coverage.clone());
        app.add_plugins((stations::plugin, queue::plugin, air::plugin, fixed::plugin));
        app.add_plugins(overhearing::plugin);
    }
}
