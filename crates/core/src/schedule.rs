//! The order of one tick.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};

pub(super) fn plugin(app: &mut App) {
    use TickSystems::{Callbacks, Clock, Driving, Orders, People, Physics};
    let mut schedule = Schedule::new(Tick);
    // A host's features can change the default executor, so it is named here.
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..ScheduleBuildSettings::default()
    });
    schedule.configure_sets((Clock, People, Orders, Driving, Physics, Callbacks).chain());
    app.add_schedule(schedule);
}

/// The schedule that advances the simulation by one tick. Actions enter between its runs.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tick;

/// The stages of a tick, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum TickSystems {
    Clock,
    People,
    Orders,
    Driving,
    Physics,
    Callbacks,
}
