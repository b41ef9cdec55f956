//! The strategy that checks where he was seen, and then sweeps the cells round that spot.

mod allotment;
mod sweeping;

pub use self::sweeping::Outward;
