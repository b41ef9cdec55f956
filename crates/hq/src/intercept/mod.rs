//! The strategy that guesses his route, and sends each unit where it adds most to the chance of finding him.

mod course;
mod fallback;
mod guards;
mod hunt;
mod missing;
mod plan;
mod proposals;
mod pursuit;
mod quarry;

pub use self::hunt::Intercept;
