//! What a driver does when following the course will not do: plan, back up, try another line, push, give up.

mod blocking;
mod clearing;
mod making_way;
mod planning;
mod state;
mod thought;

pub use self::state::DeadEnd;
pub(crate) use self::state::{Recovery, Scene};
