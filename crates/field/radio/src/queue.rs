//! Messages that wait for a group's radio.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Reason, SimCommands};
use dragnet_forces::{Forces, Group};
use dragnet_signals::{Command, Directive, News, Report, Status};

use crate::stations::{Broadcast, Message, MessageOf, Payload, Radios, Topic};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(send_report).add_observer(send_command);
}

/// A group with nobody to carry its radio sends nothing.
#[derive(Event)]
pub struct SendReport {
    pub group: Entity,
    pub topic: Topic,
    pub news: Option<News>,
    pub status: Option<Status>,
}

/// Nothing changes in the field until it is delivered.
#[derive(Event)]
pub struct SendCommand(pub Command);

impl SendReport {
    pub fn of(group: Entity, topic: Topic, news: News) -> Self {
        Self { group, topic, news: Some(news), status: None }
    }
}

fn send_report(intent: On<SendReport>, radios: Radios, mut commands: Commands) {
    let SendReport { group, topic, news, ref status } = *intent;
    if let (Ok(_), Some(Group { name, .. })) = (radios.carrier(group), radios.roster.read(group)) {
        let call_sign = radios.station(group).and_then(|station| station.call_sign.as_ref());
        let from = call_sign.unwrap_or(name).clone();
        let payload = Payload::Up(Report { id: 0, from, news, status: status.clone() });
        enqueue(&radios, group, Message { payload, topic }, &mut commands);
    }
}

fn send_command(intent: On<SendCommand>, radios: Radios, mut commands: Commands) {
    let SendCommand(command) = &*intent;
    if command.directive == Directive::ChangeChannel {
        return commands.trigger(Broadcast { payload: Payload::Down(command.clone()), from: None });
    }
    // Any of a unit's radios can take a message for it.
    let of_the_unit = || {
        let own = radios.stations.iter().filter(|it| it.1.call_sign.as_ref() == Some(&command.to));
        own.map(|it| it.0).min_by_key(|&it| (radios.carrier(it).is_err(), radios.roster.id(it)))
    };
    if let Some(group) = radios.roster.group(&command.to).or_else(of_the_unit) {
        let message = Message { payload: Payload::Down(command.clone()), topic: Topic::Command };
        enqueue(&radios, group, message, &mut commands);
    }
}

/// What becomes of a queue when one more message comes.
#[derive(Debug, PartialEq)]
enum Room {
    Free,
    /// It takes the place of the one at that index.
    Replace(usize),
    Drop(usize),
}

/// Each kind of topic has a bound of its own, so a flood of one pushes out no other.
fn find_room(waiting: &[Topic], topic: Topic, bound: usize) -> Room {
    let is_renewable = matches!(topic, Topic::Status | Topic::Target(_) | Topic::Sound);
    let kind = std::mem::discriminant(&topic);
    let mut alike = (0..waiting.len()).filter(|&it| std::mem::discriminant(&waiting[it]) == kind);
    match waiting.iter().position(|&other| is_renewable && other == topic) {
        Some(outdated) => Room::Replace(outdated),
        None if alike.clone().count() >= bound => alike.next().map_or(Room::Free, Room::Drop),
        None => Room::Free,
    }
}

fn enqueue(radios: &Radios, group: Entity, message: Message, commands: &mut Commands) {
    let waiting: Vec<_> = radios.messages(group, false).collect();
    let topics: Vec<_> = waiting.iter().map(|it| it.1.topic).collect();
    match find_room(&topics, message.topic, radios.coverage.rules.queue_length) {
        Room::Replace(index) => {
            commands.entity(waiting[index].0).insert(message);
            return;
        }
        Room::Drop(index) => drop_unsent(waiting[index], Reason::QueueFull, commands),
        Room::Free => {}
    }
    commands.spawn_with_id((message, MessageOf(group)));
}

pub(crate) fn drop_unsent(
    (entity, message): (Entity, &Message),
    reason: Reason,
    commands: &mut Commands,
) {
    let (from, to, message) = message.heading();
    commands.trigger(GameEvent::RadioDropped { from, to, message, reason });
    commands.entity(entity).despawn();
}

#[cfg(test)]
mod tests {
    use dragnet_core::StableId;

    use super::*;

    #[test]
    fn a_newer_report_replaces_only_one_on_the_same_topic() {
        let waiting = [Topic::OtherNews, Topic::Target(StableId(1)), Topic::Status];
        assert_eq!(find_room(&waiting, Topic::Status, 8), Room::Replace(2));
        assert_eq!(find_room(&waiting, Topic::Target(StableId(1)), 8), Room::Replace(1));
        assert_eq!(find_room(&waiting, Topic::Target(StableId(2)), 8), Room::Free);
        assert_eq!(find_room(&waiting, Topic::OtherNews, 8), Room::Free);
    }

    #[test]
    fn a_flood_pushes_out_only_the_oldest_of_its_own_kind() {
        let waiting = [Topic::Status, Topic::OtherNews, Topic::OtherNews];
        assert_eq!(find_room(&waiting, Topic::OtherNews, 2), Room::Drop(1));
        assert_eq!(find_room(&waiting, Topic::Command, 2), Room::Free);
    }
}
