//! How things stand at the end of what a plot shows.

use dragnet_runner::Moment;
use dragnet_sim::{BarrierStatus, Body, ConvoyStatus, HqView, RoundStatus, UnitStatus};

pub(super) struct Ending {
    pub seconds: f64,
    pub bodies: Vec<Body>,
    pub barriers: BarrierStatus,
    pub convoys: Vec<ConvoyStatus>,
    pub units: Vec<UnitStatus>,
    pub hq: HqView,
    pub round: RoundStatus,
}

impl Ending {
    pub fn of(now: &dyn Moment) -> Self {
        Self {
            seconds: now.seconds(),
            bodies: now.bodies(),
            barriers: now.barriers(),
            convoys: now.convoys(),
            units: now.units(),
            hq: now.hq(),
            round: now.round(),
        }
    }
}
