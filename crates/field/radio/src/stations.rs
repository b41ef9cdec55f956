//! Each group's radio, the messages that it holds, and who can carry them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Reason, RegisterState, StableId, Ticks};
use dragnet_forces::{Forces, Roster, is_serving, members_of};
use dragnet_signals::{Command, Report};
use dragnet_view::Life;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use dragnet_reach::Coverage;

pub const HQ: &str = "hq";
/// More than two for each group that any budget allows.
pub(crate) const IDS_PER_TICK: u64 = 1_000_000;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Station>("station").register_state::<Message>("message");
    app.register_link::<MessageOf>("message_of").register_state::<OnAir>("on_air");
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
    /// The man from whom an escapee has taken it.
    #[serde(default)]
    pub taken_from: Option<StableId>,
}

impl Station {
    pub fn new(number: u64, operator: Option<StableId>) -> Self {
        Self { operator, last_sent_a_sighting: false, call_sign: None, number, taken_from: None }
    }

    /// Who would carry its group's message now, or why nobody can.
    pub fn carrier(&self, forces: &impl Forces, group: Entity) -> Result<Entity, Reason> {
        if self.taken_from.is_some() {
            return Err(Reason::NoCarrier);
        }
        let is_entitled = |&it: &Entity| self.operator.is_none() || forces.id(it) == self.operator;
        let entitled = || members_of(forces, group).filter(is_entitled);
        let able = entitled().filter(|&it| is_serving(forces, it)).min_by_key(|&it| forces.id(it));
        able.ok_or_else(|| {
            entitled().map(|it| unfitness(forces, it)).max().unwrap_or(Reason::NoCarrier)
        })
    }

    /// Whether it lies with one of its group's people who is down. A crew's does once none of them is up.
    pub fn lies_with(&self, forces: &impl Forces, group: Entity, person: Entity) -> bool {
        self.taken_from.is_none()
            && self.operator.is_none_or(|id| forces.id(person) == Some(id))
            && self.carrier(forces, group).is_err()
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
    pub fn heading(&self) -> (String, String, String) {
        match &self.payload {
            Payload::Up(report) => (report.from.clone(), HQ.to_owned(), report.word().into()),
            Payload::Down(command) => {
                (HQ.to_owned(), command.to.clone(), command.directive.word().into())
            }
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

/// A message takes its whole time on air even once it is spoilt, since its sender cannot tell.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct OnAir {
    pub id: u64,
    pub until: Ticks,
    pub carrier: Option<StableId>,
    pub(crate) spoilt: Option<Reason>,
}

/// Lets a system read the groups' radios.
#[derive(SystemParam)]
pub(crate) struct Radios<'w, 's> {
    pub roster: Roster<'w, 's>,
    pub stations: Query<'w, 's, (Entity, &'static Station)>,
    held: Query<'w, 's, &'static Messages>,
    messages: Query<'w, 's, (Entity, &'static Message, Has<OnAir>)>,
    pub coverage: Res<'w, Coverage>,
}

impl Radios<'_, '_> {
    pub fn station(&self, group: Entity) -> Option<&Station> {
        self.stations.get(group).ok().map(|found| found.1)
    }

    /// Those on air, or those that wait. Oldest first.
    pub fn messages(
        &self,
        group: Entity,
        are_on_air: bool,
    ) -> impl Iterator<Item = (Entity, &Message)> {
        let all =
            self.messages.iter_many(self.held.get(group).into_iter().flat_map(Messages::iter));
        all.filter(move |it| it.2 == are_on_air).map(|it| (it.0, it.1))
    }

    pub fn carrier(&self, group: Entity) -> Result<Entity, Reason> {
        self.station(group).ok_or(Reason::NoCarrier)?.carrier(&self.roster, group)
    }
}

/// Why someone who is not serving his group cannot carry.
pub(crate) fn unfitness(forces: &impl Forces, person: Entity) -> Reason {
    match forces.read(person) {
        Some(Life::Dead) => Reason::CarrierDead,
        Some(Life::Captured) => Reason::CarrierCaptured,
        _ => Reason::NoCarrier,
    }
}

/// A message has been on the air for anyone to hear, whether or not it got to its addressee.
#[derive(Event)]
pub(crate) struct Broadcast {
    pub payload: Payload,
    /// Where it was sent from; `None` for HQ.
    pub from: Option<Vec2>,
}
