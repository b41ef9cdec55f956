//! What OpenStreetMap's tags mean for a map.

mod barriers;
mod paths;
mod tag_set;
mod water;

pub(crate) use tag_set::Tags;
