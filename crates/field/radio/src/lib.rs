//! The only way between HQ and the field.
//!
//! - A *station* is a group's radio. It has one *uplink* and one *downlink*, each with a bounded
//!   queue and at most one message on air.
//! - A *carrier* is the person whose radio a message is on.
//!
//! ```
//! assert_eq!(dragnet_radio::HQ, "hq");
//! ```

mod air;
mod fixed;
mod overhearing;
mod queue;
mod stations;

use bevy_app::App;

pub use air::{Delivered, Jamming};
pub use dragnet_reach::{Coverage, MAX_MASTS, Profile, RadioRules, knife_edge_loss};
pub use fixed::{FixedRadios, RaiseAlarm};
pub use overhearing::{Overheard, StealRadio, StolenRadio};
pub use queue::{SendCommand, SendReport};
pub use stations::{HQ, Message, MessageOf, Messages, OnAir, Payload, Station, Topic};

pub fn plugin(coverage: Coverage) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(coverage.clone());
        app.add_plugins((stations::plugin, queue::plugin, air::plugin, fixed::plugin));
        app.add_plugins(overhearing::plugin);
    }
}
