//! Fits barriers and gates round the finished roads and paths.

mod fit;
mod gaps;
mod gates;
mod roadside;

pub(super) use self::fit::fit;
pub use self::gaps::Openings;
