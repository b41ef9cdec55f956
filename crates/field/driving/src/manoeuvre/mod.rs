//! Slow, exact driving, forwards and in reverse: round a wreck, out of a tight spot, or about.

mod across;
mod arc;
mod bearing;
mod execution;
mod goal;
mod lanes;
mod planner;
mod search;
mod surroundings;

pub(crate) use self::execution::{Manoeuvre, back_up};
pub(crate) use self::planner::{Impasse, Planner};
