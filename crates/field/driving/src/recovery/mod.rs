//! What a driver does when following the course will not do: plan, back up, try another line, give up.

mod blocking;
mod planning;
mod state;
mod thought;

pub use self::state::DeadEnd;
pub(crate) use self::state::{Recovery, Scene};
