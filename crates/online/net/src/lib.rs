//! The network: bevy_replicon over renet, in secure mode. It renders nothing.
//!
//! - A client first *joins* over HTTP, and gets a connect token for a *role*.
//! - It then *arrives* over UDP, and is shown nothing until the game has *admitted* it.
//! - The *relay* is the server's half. It runs on a thread of its own, apart from the tick.
//! - A *frame* is what the world looks like. A *bulletin* is why, and goes to spectators only.
//! - A *step* is one tick's worth of a player's input. His *own state* says where his steps have got him.
//!
//! ```no_run
//! use dragnet_net::{ClientPlugin, Join};
//!
//! let ticket = Join::player("http://127.0.0.1:7777", "anna").request()?;
//! let mut app = bevy::app::App::new();
//! app.add_plugins((bevy::MinimalPlugins, ClientPlugin));
//! ticket.connect(app.world_mut())?;
//! # Ok::<(), dragnet_net::JoinError>(())
//! ```

mod address;
mod alterations;
mod audience;
mod browsers;
mod captions;
mod client;
mod control;
mod gate;
mod inputs;
mod join;
mod keys;
mod line;
mod link;
mod mission;
mod nearby;
mod own;
mod pacing;
mod peer;
mod protocol;
mod relay;
mod replication;
mod steps;

pub use alterations::show_alterations;
pub use browsers::{FromBrowser, Parcel, ToBrowser};
pub use captions::Captions;
pub use client::{ClientPlugin, disconnect};
pub use control::{PlayerControl, StepSystems};
pub use gate::{Claim, Gate};
pub use join::{Join, JoinError, JoinReply, JoinRequest, Ticket};
pub use keys::{hex, owner_only, random_secret};
pub use line::{Frame, Inbound, News, Outbound, RelayStats, RoundStarted, Verdict, Witnessed};
pub use link::Link;
pub use mission::Mission;
pub use own::{LatestOwnState, OwnState};
pub use peer::{Player, Role};
pub use protocol::{Bulletin, PROTOCOL, ServerClock, VERSION};
pub use relay::{Extension, Relay, RelayOptions};
pub use steps::{Input, MOST_STEPS, Step, Steps};
