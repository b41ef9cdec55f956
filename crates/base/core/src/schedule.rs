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
        let moving =
            (Open, Drown, Board, Drive, Walk, Steer, Cross, Enlist, Units, Work, Dismount).chain();
        let seeing = (Turns, Look, Tell, Inspect, Note, Bots).chain();
        let fighting = (Target, Aim, Fire, Grapple, Capture, Rearm, Round, Report).chain();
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
    /// Time advances.
    Clock,
    /// People come round, get down and take their seats.
    People,
    /// See [`FieldSystems`].
    Field,
    /// Messages go on air, and arrive or are lost.
    Radio,
    /// See [`OrderSystems`].
    Orders,
    /// Wheels push, and Rapier steps.
    Physics,
    /// Items that were on their way into an inventory get there.
    Callbacks,
    /// Keeps how things stand at the end of the tick, for later ticks to look back on.
    Remember,
}

/// What people do within [`TickSystems::Field`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum FieldSystems {
    /// Gates open and shut, and fences are cut or broken.
    Open,
    /// Engines in deep water stop.
    Drown,
    /// Those who have walked up to a vehicle get in.
    Board,
    /// A vehicle that has lost its escapee driver stops.
    Drive,
    /// Those who have been sent somewhere take a step.
    Walk,
    /// Players' input moves them, or their vehicles.
    Steer,
    /// People on foot meet vehicles.
    Cross,
    /// A convoy that has ended becomes a unit like any other.
    Enlist,
    /// Units react, and take their tasks a step further.
    Units,
    /// Lines advance, dogs track, flares burn, and searchlights and search helicopters move.
    Work,
    /// A held convoy's infantry get out, deploy and get back in.
    Dismount,
    /// The groups whose glance it is are listed.
    Turns,
    /// Lights shine, and eyes and ears notice.
    Look,
    /// What was noticed is queued for the radio.
    Tell,
    /// Groups find gaps in fences, and queue that for the radio too.
    Inspect,
    /// Groups note where they have looked, and heads turn.
    Note,
    /// Bots sense and decide.
    Bots,
    /// Each shooter picks his target.
    Target,
    /// Guns turn.
    Aim,
    /// Rounds fly and hit.
    Fire,
    /// Takedowns end, and so does the surrender of a man who moves.
    Grapple,
    /// Soldiers take prisoners.
    Capture,
    /// Those at a base draw ammunition.
    Rearm,
    /// Objectives are done, the round is judged, and aircraft fly.
    Round,
    /// Statuses and calls of distress are queued for the radio.
    Report,
}

/// What is done for vehicles' orders within [`TickSystems::Orders`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum OrderSystems {
    /// A convoy whose crews are seated sets off.
    Admit,
    /// Orders that can no longer be carried out are released.
    Review,
    /// Searches for routes get their share of steps.
    Search,
    /// Vehicles at a dead end are led round it.
    Divert,
    /// A column turns where its route does.
    TurnBack,
    /// Waypoints are reached, or their deadlines pass.
    Advance,
    /// Cargo is carried into a base.
    Unload,
    /// Each driver is told what his order now is.
    Brief,
}
