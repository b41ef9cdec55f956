//! The strategy that guesses his route, and sends each unit where it adds most to the chance of finding him.

mod contact;
mod course;
mod dogs;
mod fallback;
mod flares;
mod front;
mod guards;
mod hunt;
mod itinerary;
mod missing;
mod passing;
mod plan;
mod proposals;
mod pursuit;
mod quarry;
mod ring;
mod sortie;

pub use self::hunt::Intercept;
