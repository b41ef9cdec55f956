//! Sends a unit back once HQ has no more use for it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Clock, InOrder, Label, RegisterState, StableId, Tick, Ticks};
use dragnet_signals::{Directive, Duty, Tasking};
use serde::{Deserialize, Serialize};

use crate::outbox::Transmitter;
use crate::schedule::{HqSystems, is_whole_second};
use crate::units::Unit;
use crate::{Briefing, Task, Why};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<SentBack>("sent_back");
    app.add_systems(Tick, send_back.run_if(is_whole_second).in_set(HqSystems::SendBack));
}

/// On a unit: when it was last told.
#[derive(Component, Serialize, Deserialize)]
struct SentBack(Ticks);

type IdleUnit<'a> = (&'a StableId, Entity, &'a Label, &'a Unit, Option<&'a SentBack>);

fn send_back(
    units: Query<IdleUnit, Without<Task>>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut transmitter: Transmitter,
    mut commands: Commands,
) {
    let now = clock.now();
    for (_, unit, Label(name), known @ Unit(status), told) in units.iter().in_order_of(|it| it.0) {
        let is_borrowed = matches!(status.duty, Duty::Unit { tasking: Tasking::Borrowed, .. });
        let is_heard = known.is_heard(now, &briefing.search);
        // It is told again only if a status that it made after hearing would have shown otherwise.
        let is_due = told.is_none_or(|told| status.time > told.0 + briefing.air_time.ticks());
        if is_borrowed && is_heard && is_due {
            commands.entity(unit).insert(SentBack(now));
            transmitter.issue(name, Directive::Return, (Why::NotNeeded, None));
        }
    }
}
