//! Works out where a column starts, the course that it drives and where it parks.

mod authored;
mod by_road;
mod clear_parking;
mod detour;
mod exits;
mod line_up;
mod onward;
mod open_ground;
mod placement;
mod shortfall;
mod standing;
mod survey;

pub use authored::{StartPose, plan_authored};
pub(crate) use authored::{Stretch, lay_stretch};
pub use by_road::{check_on_map, plan_around, plan_by_road};
pub(crate) use detour::{Blocked, WayOut, plan_detour};
pub use onward::{Goal, plan_trip};
pub(crate) use onward::{Onward, plan_onward};
pub use open_ground::is_passable;
pub use placement::place_on_road;
pub(crate) use standing::Standing;
pub use standing::path_through;
pub use survey::{StartFault, Survey};
