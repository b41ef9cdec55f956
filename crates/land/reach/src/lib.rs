//! Where a radio reaches. It follows from the map, so both the field and HQ may know it.
//!
//! - A *profile* is the ground along one path, and gives that path's loss.
//! - *Coverage* is where the link budget closes with HQ, directly or through relay masts.
//!
//! ```
//! assert!((dragnet_reach::knife_edge_loss(0.0) - 6.03).abs() < 0.005);
//! ```

mod coverage;
mod loss;
mod rules;

pub use coverage::{Coverage, MAX_MASTS};
pub use loss::{Profile, knife_edge_loss};
pub use rules::RadioRules;
