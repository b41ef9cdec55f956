//! The HTTP side. It has a thread of its own, and reaches the game only through a bounded queue.

mod admin;
mod connections;
mod fault;
mod guard;
mod health;
mod join;
mod router;
mod shared;
mod thread;

pub(crate) use guard::Guard;
pub(crate) use router::start;
pub(crate) use shared::Shared;
pub(crate) use thread::Http;
