//! The server, with your own systems, components and messages.
//!
//! ```
//! use bevy::prelude::*;
//! use dragnet::Overrides;
//! use dragnet::actions::Say;
//! use dragnet::server::{Act, Player};
//!
//! fn greet(newcomers: Query<&Player, Added<Player>>, mut acts: MessageWriter<Act>) {
//!     for player in &newcomers {
//!         acts.write(Say::new("Keep low").to(player.name()).into());
//!     }
//! }
//!
//! let server = dragnet::server::builder(dragnet::open_scenario("drive-bridge", &Overrides::default())?)
//!     .listen(([127, 0, 0, 1], 0).into())
//!     .plugin(|app: &mut App| _ = app.add_systems(Update, greet))
//!     .start()?;
//! // A dedicated server would now `wait`. A listen server's own player joins like any other.
//! let ticket = server.join("anna").request()?;
//! server.stop()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | A server's system has | To |
//! |---|---|
//! | [`Act`], [`Happened`] | Change the game, and hear of every event |
//! | [`ServerRun`] | Read the game |
//! | [`RoundStarted`] | Set its own world up for each round |
//! | [`Player`] | Tell whose a replicon client is |
//! | Entities with `Identity`, `Pose` and `Looks` | Add replicated components, which go only to those who are shown that body |

pub use dragnet_net::{Player, RoundStarted};
pub use dragnet_server::{OnEnd, Server, ServerBuilder, ServerError, ServerRun};
pub use dragnet_sim::{Act, Happened};

use crate::{LIBRARY, Scenario};

/// The settings of a server for a scenario, which may have your own map, catalog and strategy.
pub fn builder(scenario: Scenario) -> ServerBuilder {
    ServerBuilder::new(scenario, &LIBRARY)
}
