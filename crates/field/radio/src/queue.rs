//! Messages that wait for a group's radio.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, RegisterState, SimWorld, StableId, Ticks};
use dragnet_forces::{Group, Members, find_group, is_serving};
use dragnet_signals::{Command, News, Report, Status};
use dragnet_view::Life;
use serde::{Deserialize, Serialize};

use crate::{Coverage, OnAir};

pub const HQ: &str = "hq";
/// More than two for each group that any budget allows.
pub(crate) const IDS_PER_TICK: u64 = 1_000_000;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Station>("station").register_state::<Message>("message");
    app.register_link::<MessageOf>("message_of");
}

/// On a group that has a radio.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Station {
    /// The only one who can carry. With none, any member can.
    operator: Option<StableId>,
    pub(crate) last_sent_a_sighting: bool,
    /// The name of the unit that it speaks for, if that is not the group's own.
    pub call_sign: Option<String>,
    /// Its group's place on the ledger.
    number: u64,
}

impl Station {
    pub fn new(number: u64, operator: Option<StableId>) -> Self {
        Self { operator, last_sent_a_sighting: false, call_sign: None, number }
    }

    /// The ID of what goes up from it, or down to it, at a tick. A counter would not do: its gaps
    /// would tell HQ how much had been lost.
    pub fn id_at(&self, now: Ticks, is_down: bool) -> u64 {
        now.0.wrapping_mul(IDS_PER_TICK).wrapping_add(2 * self.number + u64::from(is_down))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Payload {
    /// It gets its ID when it goes on air.
    Up(Report),
    Down(Command),
}

/// What a message is about. A queued report gives way to a newer one on the same topic, but for other news.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    Status,
    Target(StableId),
    OtherNews,
    Command,
    Sound,
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub payload: Payload,
    pub topic: Topic,
}

impl Message {
    /// Sender, addressee and kind, as the journal gives them.
    pub fn heading(&self) -> (String, String, &'static str) {
        match &self.payload {
            Payload::Up(report) => (report.from.clone(), HQ.to_owned(), report.word()),
            Payload::Down(command) => (HQ.to_owned(), command.to.clone(), command.directive.word()),
        }
    }
}

/// Links a message to the group that sends or receives it.
#[derive(Component)]
#[relationship(relationship_target = Messages)]
pub struct MessageOf(pub Entity);

/// Oldest first.
#[derive(Component)]
#[relationship_target(relationship = MessageOf)]
pub struct Messages(Vec<Entity>);

/// A group with nobody to carry its radio sends nothing.
pub fn send_report(
    world: &mut World,
    group: Entity,
    topic: Topic,
    news: Option<News>,
    status: Option<Status>,
) {
    if let (Ok(_), Some(Group { name, .. })) = (carrier(world, group), world.get(group)) {
        let call_sign = world.get::<Station>(group).and_then(|station| station.call_sign.as_ref());
        let report = Report { id: 0, from: call_sign.unwrap_or(name).clone(), news, status };
        enqueue(world, group, Message { payload: Payload::Up(report), topic });
    }
}

/// Nothing changes in the field until it is delivered.
pub fn send_command(world: &mut World, command: Command) {
    if let Some(group) = find_group(world, &command.to).or_else(|| radio_of(world, &command.to)) {
        enqueue(world, group, Message { payload: Payload::Down(command), topic: Topic::Command });
    }
}

/// Any of a unit's radios can take a message for it.
fn radio_of(world: &World, unit: &str) -> Option<Entity> {
    let own = world.each_that::<Station>(|it| it.call_sign.as_deref() == Some(unit));
    own.map(|found| found.0).min_by_key(|&group| carrier(world, group).is_err())
}

/// Each kind of topic has a bound of its own, so a flood of one pushes out no other.
fn enqueue(world: &mut World, group: Entity, message: Message) {
    let is_alike = |(_, other): &(Entity, Topic)| {
        std::mem::discriminant(other) == std::mem::discriminant(&message.topic)
    };
    let alike: Vec<_> = waiting(world, group).filter(is_alike).collect();
    let is_renewable = matches!(message.topic, Topic::Status | Topic::Target(_) | Topic::Sound);
    if let Some(&(outdated, _)) =
        alike.iter().find(|other| is_renewable && other.1 == message.topic)
    {
        world.entity_mut(outdated).insert(message);
        return;
    }
    if alike.len() >= world.resource::<Coverage>().rules.queue_length {
        drop_unsent(world, alike[0].0, Reason::QueueFull);
    }
    world.spawn_with_id((message, MessageOf(group)));
}

pub(crate) fn waiting(world: &World, group: Entity) -> impl Iterator<Item = (Entity, Topic)> {
    let queued =
        world.related::<Messages>(group).filter(|&message| world.get::<OnAir>(message).is_none());
    queued.filter_map(|message| Some((message, world.get::<Message>(message)?.topic)))
}

pub(crate) fn drop_unsent(world: &mut World, message: Entity, reason: Reason) {
    if let Some((from, to, message)) = world.get::<Message>(message).map(Message::heading) {
        world.record(Event::RadioDropped { from, to, message, reason });
    }
    world.despawn(message);
}

/// Who would carry a message now, or why nobody can.
pub fn carrier(world: &World, group: Entity) -> Result<Entity, Reason> {
    let operator = world.get::<Station>(group).ok_or(Reason::NoCarrier)?.operator;
    let entitled = || {
        world
            .related::<Members>(group)
            .filter(|&member| operator.is_none() || world.id_of(member) == operator)
    };
    let able = entitled()
        .filter(|&member| is_serving(world, member))
        .min_by_key(|&member| world.id_of(member));
    able.ok_or_else(|| {
        entitled().map(|member| unfitness(world, member)).max().unwrap_or(Reason::NoCarrier)
    })
}

/// Why someone who is not serving his group cannot carry.
pub(crate) fn unfitness(world: &World, person: Entity) -> Reason {
    match world.get(person) {
        Some(Life::Dead) => Reason::CarrierDead,
        Some(Life::Captured) => Reason::CarrierCaptured,
        _ => Reason::NoCarrier,
    }
}
