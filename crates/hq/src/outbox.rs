//! The one way out: a command for the radio.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_signals::core::{GameEvent, Log, RegisterState, Ticks};
use dragnet_signals::{Command, CommandId, Directive};
use serde::{Deserialize, Serialize};

use crate::{Briefing, Why};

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

/// Lets a system give commands.
#[derive(SystemParam)]
pub(crate) struct Transmitter<'w> {
    outbox: ResMut<'w, Outbox>,
    briefing: Res<'w, Briefing>,
    pub log: Log<'w>,
}

impl Transmitter<'_> {
    /// `report` is the radio message that gave cause for it.
    pub fn issue(
        &mut self,
        to: &str,
        directive: Directive,
        (why, report): (Why, Option<u64>),
    ) -> CommandId {
        let (at, order) = (directive.position(), directive.word().into());
        let (id, x, z) = (self.send(to, directive), at.map(|at| at.x), at.map(|at| at.y));
        let (command, to, why) = (id.0, to.to_owned(), why.word().into());
        self.log.record(GameEvent::HqOrder { command, to, order, x, z, report, why });
        id
    }

    /// With no `hq.order` in the journal.
    pub fn send(&mut self, to: &str, directive: Directive) -> CommandId {
        let (id, issued) = (CommandId(self.outbox.last_id.0 + 1), self.log.now());
        let expires = issued + self.briefing.hold.command_life.ticks();
        self.outbox.last_id = id;
        self.outbox.commands.push(Command { id, to: to.to_owned(), issued, expires, directive });
        id
    }
}

impl Briefing {
    /// Whether a command of this age has had time to get there and be answered, and so may be given again.
    pub(crate) fn is_overdue(&self, age: Ticks) -> bool {
        age >= self.air_time.ticks() + self.air_time.ticks() + self.hold.patience.ticks()
    }
}
