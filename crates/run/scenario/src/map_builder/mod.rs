//! Makes a map from a host's own world.

mod builder;
mod compounds;
mod on_foot;

pub use self::builder::MapBuilder;
