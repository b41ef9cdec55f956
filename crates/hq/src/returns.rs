//! Sends a unit back once HQ has no more use for it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{
    Clock, RegisterState, StableId, TICKS_PER_SECOND, Tick, TickSystems, Ticks,
};
use dragnet_signals::{Directive, Duty, Tasking};
use serde::{Deserialize, Serialize};

use crate::headquarters::Briefing;
use crate::outbox::issue;
use crate::tasking::Task;
use crate::units::Unit;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<SentBack>("sent_back");
    app.add_systems(
        Tick,
        send_back.in_set(TickSystems::Orders).after(crate::tasking::task_patrols),
    );
}

/// On a unit: when it was last told.
#[derive(Component, Serialize, Deserialize)]
struct SentBack(Ticks);

fn send_back(
    units: Query<(&StableId, Entity, &Unit, Option<&SentBack>), Without<Task>>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut commands: Commands,
) {
    let now = clock.now();
    if !now.0.is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    for (_, unit, Unit(status), told) in units.iter().sort::<&StableId>() {
        let is_borrowed = matches!(status.duty, Duty::Unit { tasking: Tasking::Borrowed, .. });
        let is_heard = status.strength > 0 && now - status.time <= briefing.search.silence.ticks();
        // It is told again only if a status that it made after hearing would have shown otherwise.
        let is_due = told.is_none_or(|told| status.time > told.0 + briefing.air_time.ticks());
        if is_borrowed && is_heard && is_due {
            commands.entity(unit).insert(SentBack(now));
            commands
                .queue(move |world: &mut World| _ = issue(world, unit, Directive::Return, None));
        }
    }
}
