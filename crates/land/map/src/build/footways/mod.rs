//! Gives paths, footbridges and foot tunnels their heights, once the terrain and the roads are final.

mod banks;
mod fit;
mod graph;
mod heights;
mod ramps;

pub(super) use self::fit::fit;
