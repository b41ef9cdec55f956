//! The server, for the `dragnet serve` command and for a host's own program.
//!
//! - The *game* is one thread that owns the run and keeps time. It never waits for anything else.
//! - HTTP, the network relay and the disk each have a thread, and reach the game through queues.
//! - A *round* is one run of a *mission*. The *data folder* holds the saves, the bans and the admin token.
//! - A *seat* is one player's browser, and the *console* is an admin's.
//!
//! ```
//! assert!(dragnet_server::Config::default().listen.ip().is_loopback());
//! ```

mod annals;
mod bans;
mod broadcast;
mod builder;
mod config;
mod data;
mod files;
mod game;
mod handle;
mod hosting;
mod http;
mod keys;
mod knowledge;
mod metrics;
mod missions;
mod notes;
mod outage;
mod pacing;
mod perceived;
mod pilot;
mod players;
mod recording;
mod resume;
mod rounds;
mod save_list;
mod saver;
mod seat;
mod seeds;
mod signals;
mod sockets;
mod staged;
mod startup;
mod step_queue;
mod worker;

pub use builder::ServerBuilder;
pub use config::{Config, LogFormat, OnEnd};
pub use handle::{Server, ServerError};
pub use hosting::ServerRun;
pub use http::serve_hq;
#[cfg(unix)]
pub use signals::stop_signals;
