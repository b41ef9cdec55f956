//! The order of one tick.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};

pub(super) fn plugin(app: &mut App) {
    use TickSystems::{Callbacks, Clock, Orders, People, Perception, Physics, Radio};
    for mut schedule in [Schedule::new(Sense), Schedule::new(Tick), Schedule::new(Think)] {
        // A host's features can change the default executor, so it is named here.
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..ScheduleBuildSettings::default()
        });
        app.add_schedule(schedule);
    }
    app.configure_sets(Sense, (Clock, People, Perception, Radio).chain());
    app.configure_sets(Tick, (Orders, Physics, Callbacks).chain());
}

/// The first half of a tick. Actions enter before it, and HQ has its turn after it.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sense;

/// The second half of a tick.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tick;

/// What runs within [`Tick`] while Rapier steps, perhaps on another thread. It sees the poses from
/// before that step, and what it decides acts on the next.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Think;

/// The stages of a tick, in order. The first four are in [`Sense`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum TickSystems {
    Clock,
    People,
    Perception,
    Radio,
    Orders,
    Physics,
    Callbacks,
}
