//! The order of one tick.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};

pub(super) fn plugin(app: &mut App) {
    use TickSystems::{Callbacks, Clock, Field, Orders, People, Physics, Radio, Remember};
    for mut schedule in [Schedule::new(Sense), Schedule::new(Tick), Schedule::new(Think)] {
        // A host's features can change the default executor, so it is named here.
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..ScheduleBuildSettings::default()
        });
        app.add_schedule(schedule);
    }
    app.configure_sets(Sense, (Clock, People, Field, Radio).chain());
    app.configure_sets(Tick, (Orders, Physics, Callbacks, Remember).chain());
    {
        use FieldSystems::*;
        let moving = (Board, Drive, Walk, Steer, Cross, Enlist, Units, Dismount).chain();
        let seeing = (Turns, Look, Tell, Bots).chain();
        let fighting = (Target, Aim, Fire, Capture, Rearm, Round, Report).chain();
        app.configure_sets(Sense, (moving, seeing, fighting).chain().in_set(Field));
    }
    use OrderSystems::*;
    let stages = (Admit, Review, Search, Divert, TurnBack, Advance, Unload, Brief);
    app.configure_sets(Tick, stages.chain().in_set(Orders));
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
    Field,
    Radio,
    Orders,
    Physics,
    Callbacks,
    /// Keeps how things stand at the end of the tick, for later ticks to look back on.
    Remember,
}

/// What people do within [`TickSystems::Field`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum FieldSystems {
    Board,
    Drive,
    Walk,
    Steer,
    Cross,
    Enlist,
    Units,
    Dismount,
    Turns,
    Look,
    Tell,
    Bots,
    Target,
    Aim,
    Fire,
    Capture,
    Rearm,
    Round,
    Report,
}

/// What is done for vehicles' orders within [`TickSystems::Orders`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum OrderSystems {
    Admit,
    Review,
    Search,
    Divert,
    TurnBack,
    Advance,
    Unload,
    Brief,
}
