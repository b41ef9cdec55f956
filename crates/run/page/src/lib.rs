//! The map page for browsers, and all that it shows. The page's own code, in `web/`, only draws.
//!
//! - A *chart* is the map, as lines and outlines.
//! - A *mark* is how one figure is drawn at one moment, and a *track* is its marks over a round.
//! - A *chain* says in words how something that was noticed led to an order, or failed to.
//! - A *chronicle* gathers tracks, chains and HQ's picture as a round goes on. The console reads
//!   its latest part, and a *review* is all of it in one file.
//!
//! Lengths go to the page as whole *steps* of 5 cm.
//!
//! ```
//! assert!(dragnet_page::web_file("review.js").is_some());
//! ```

mod chart;
mod chronicle;
mod explain;
mod files;
mod hunt;
mod marks;
mod near_misses;
mod packing;
mod relief;
mod review;
mod story;
mod timeline;
mod tracks;

pub use chart::chart;
pub use chronicle::Chronicle;
pub use files::{WebFile, web_file};
pub use hunt::Solids;
pub use marks::{Moves, Troupe, steps};
pub use review::REVIEW_START;
pub use story::{Story, Turn};
