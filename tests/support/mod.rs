//! Small maps, a hand-stepped simulation, and the real binary.

mod desk;
mod game;
mod maps;
mod play;
mod rig;
mod seat;
mod seeded;
mod served;
mod shell;
mod snapshot;
mod texts;

pub use desk::Desk;
pub use game::{Game, loopback};
pub use maps::{flat, river_with_a_bridge, road, straight_road, walled, wood_in_the_east};
pub use play::{Play, at_once};
pub use rig::{DISPATCH, Rig, authored, supply};
pub use seat::Seat;
pub use seeded::seeded;
#[cfg(unix)]
pub use served::send_signal;
pub use served::{Client, Served, TOKEN, eventually};
pub use shell::{Output, Shell};
pub use snapshot::{check_snapshot, fixture, fixtures};
pub use texts::scenario;
