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
mod queue;
mod rules;

use bevy_app::App;

pub use air::{Delivered, Jamming, OnAir};
pub use coverage::Coverage;
pub use fixed::{FixedRadios, raise_alarm};
pub use loss::{Profile, knife_edge_loss};
pub use queue::{
    HQ, Message, Messages, Payload, Station, Topic, carrier, send_command, send_report,
};
pub use rules::RadioRules;

pub fn plugin(coverage: Coverage) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(coverage.clone()).add_plugins((
            queue::plugin,
            air::plugin,
            fixed::plugin,
        ));
    }
}
