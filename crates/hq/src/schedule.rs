//! The order of HQ's turn: it takes in each delivered report, and then it decides.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use dragnet_signals::Report;
use dragnet_signals::core::{Clock, TICKS_PER_SECOND, Tick, TickSystems};

pub(super) fn plugin(app: &mut App) {
    use {HqSystems::*, IntakeSystems::*};
    let mut intake = Schedule::new(Intake);
    intake.set_executor(SingleThreadedExecutor::new()).set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..ScheduleBuildSettings::default()
    });
    app.add_schedule(intake)
        .configure_sets(Intake, (Looks, Status, Progress, News, Tally, Alert).chain());
    let stages = (Halt, Calm, Review, Remind, Guess, Decide, Repeat, SendBack, Retune);
    app.configure_sets(Tick, stages.chain().in_set(TickSystems::Orders));
}

/// Runs once for each delivered report, so that each finds what the last has changed.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Intake;

/// The report that [`Intake`] runs for. It is the one way into HQ.
#[derive(Resource)]
pub(crate) struct Incoming(pub Report);

/// What is taken from a report, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IntakeSystems {
    /// Where the sender saw nobody. It needs the sender's last status, to leave out what that told.
    Looks,
    Status,
    /// The searches that the sender has finished.
    Progress,
    News,
    /// Who is missing, and whether a radio is.
    Tally,
    Alert,
}

/// What HQ does with all that it knows, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HqSystems {
    /// Holds and resumes convoys.
    Halt,
    /// Lets the alert level sink.
    Calm,
    /// Drops the beliefs and tasks that have lapsed.
    Review,
    /// Makes a belief about those who are missing, if none is left.
    Remind,
    Guess,
    /// Asks the strategy, and gives its orders.
    Decide,
    /// Gives unanswered orders again.
    Repeat,
    SendBack,
    /// Changes channel.
    Retune,
}

pub(crate) fn is_whole_second(clock: Res<Clock>) -> bool {
    clock.now().0.is_multiple_of(TICKS_PER_SECOND)
}
