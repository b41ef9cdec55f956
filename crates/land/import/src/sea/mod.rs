//! Tells the sea from the land, by coastlines or failing those by height, and shapes the shore.

mod coast;
mod ground;
mod lattice;
mod loose_ends;
mod shore;

pub(crate) use shore::let_in;
