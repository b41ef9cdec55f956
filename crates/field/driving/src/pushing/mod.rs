//! Pushing a *derelict* aside: a vehicle that nobody will drive on, where there is no way past it.

mod derelict;
mod line;
mod rolling;
mod room;
mod shove;

pub(crate) use self::derelict::{Derelict, is_heavy_enough};
pub(crate) use self::room::has_lane;
pub(crate) use self::shove::{PUSHED_BRAKE, Shove};
