//! HQ on its own, for a game with its own level and physics. It is told reports and the time, and
//! answers with orders.
//!
//! - The *host* is the game that HQ commands in. A *unit* is a guard or a squad of the host's.
//! - A [`Message`] goes to HQ, and an [`Answer`] comes back. Each is also one line of JSON.
//! - Points are x and z in metres from the map's centre, with −z north. `t` is the game's seconds.
//!
//! ```
//! use dragnet_hq_protocol::{Answer, Begin, Hq, Message};
//!
//! let mut hq = Hq::begin(Begin::on("proving-ground"))?;
//! hq.tell(&Message::status(1.0, "red", [0.0, 0.0], 4))?;
//! hq.tell(&Message::sighting(12.5, "red", [140.0, -60.0]))?;
//! let answers = hq.tell(&Message::time(20.0))?;
//! assert!(matches!(&answers[0], Answer::Order(it) if it.to == "red" && it.at == Some([140.0, -60.0])));
//! assert_eq!(hq.view().beliefs.len(), 1);
//! # Ok::<(), dragnet_hq_protocol::Fault>(())
//! ```

mod fault;
mod host;
mod lines;
mod program;
mod signals;
mod wire;

pub use fault::Fault;
pub use host::{Desk, Hq, MAX_JUMP_S, MapFiles, Retries};
pub use lines::{Lines, write_line};
pub use program::{Launch, Peer};
pub use signals::{Bounds, command_of, event_of, messages_of};
pub use wire::*;
