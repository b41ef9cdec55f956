//! The HTTP side. It has a thread of its own, and reaches the game only through a bounded queue.

mod admin;
mod admission;
mod connections;
mod console;
mod fault;
mod guard;
mod health;
mod hq;
mod join;
mod journal;
mod origin;
mod page;
mod players;
mod rounds;
mod router;
mod shared;
mod socket;
mod thread;

pub(crate) use guard::Guard;
pub use hq::serve_hq;
pub(crate) use router::start;
pub(crate) use shared::Shared;
pub(crate) use thread::Http;
