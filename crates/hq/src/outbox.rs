//! The one way out: a command for the radio.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Event, RegisterState, Rounded, SimWorld, Ticks};
use dragnet_signals::{Command, CommandId, Directive};
use serde::{Deserialize, Serialize};

use crate::Briefing;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("outbox", Outbox::default());
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Outbox {
    last_id: CommandId,
    /// Taken before the tick ends.
    #[serde(skip)]
    pub commands: Vec<Command>,
}

/// `report` is the radio message that gave cause for it.
pub(crate) fn issue(
    world: &mut World,
    unit: Entity,
    directive: Directive,
    report: Option<u64>,
) -> CommandId {
    let (to, issued) = (world.label_of(unit).to_owned(), world.now());
    let (id, at) = (CommandId(world.resource::<Outbox>().last_id.0 + 1), directive.position());
    let (x, z) = (at.map(|at| Rounded(at.x)), at.map(|at| Rounded(at.y)));
    world.record(Event::HqOrder {
        command: id.0,
        to: to.clone(),
        order: directive.word(),
        x,
        z,
        report,
    });
    let expires = issued + world.resource::<Briefing>().hold.command_life.ticks();
    let mut outbox = world.resource_mut::<Outbox>();
    outbox.last_id = id;
    outbox.commands.push(Command { id, to, issued, expires, directive });
    id
}

/// Whether a command has had time to get there and be answered, and so may be given again.
pub(crate) fn is_overdue(world: &World, issued: Ticks) -> bool {
    let Briefing { air_time, hold, .. } = world.resource();
    world.now() - issued >= air_time.ticks() + air_time.ticks() + hold.patience.ticks()
}
