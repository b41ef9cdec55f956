//! An escapee who has taken a radio hears the traffic that reaches it, until HQ changes channel.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, InOrder, Log, RegisterState, StableId, Ticks};
use dragnet_forces::{Forces, Roster, is_active, locate};
use dragnet_signals::{Directive, News, Order};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::air::Jamming;
use crate::stations::{Broadcast, Payload, Station};
use dragnet_reach::Coverage;

const NEWS_KEPT: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<StolenRadio>("stolen_radio").add_observer(steal).add_observer(overhear);
}

/// On an escapee who carries a soldier's radio.
#[derive(Component, Serialize, Deserialize)]
pub struct StolenRadio {
    /// Whether it is on the channel that HQ uses.
    pub is_tuned: bool,
    /// The last few messages that named a place, oldest first.
    pub heard: VecDeque<Overheard>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Overheard {
    /// The middle of the grid square.
    pub at: Vec2,
    pub time: Ticks,
    pub is_of_a_dog: bool,
}

/// Has an escapee take a group's radio from one of its people.
#[derive(Event)]
pub struct StealRadio {
    pub thief: Entity,
    pub group: Entity,
    pub from: Entity,
}

fn steal(
    intent: On<StealRadio>,
    (mut stations, roster): (Query<&mut Station>, Roster),
    (mut log, mut commands): (Log, Commands),
) {
    let StealRadio { thief, group, from } = *intent;
    let Ok(mut station) = stations.get_mut(group) else { return };
    station.taken_from = roster.id(from);
    commands.entity(thief).insert(StolenRadio { is_tuned: true, heard: VecDeque::new() });
    let [who, from] = [thief, from].map(|it| roster.name(it).to_owned());
    log.record(GameEvent::RadioTaken { who, from });
}

fn overhear(
    sent: On<Broadcast>,
    mut radios: Query<(&StableId, Entity, &mut StolenRadio)>,
    (roster, coverage, jamming): (Roster, Res<Coverage>, Res<Jamming>),
    mut log: Log,
) {
    if radios.is_empty() {
        return;
    }
    let (phrase, is_of_a_dog) = match &sent.payload {
        Payload::Up(it) => (it.phrase(), matches!(it.news, Some(News::Trail { .. }))),
        Payload::Down(it) => {
            (Some(it.phrase()), matches!(it.directive, Directive::Order(Order::Track { .. })))
        }
    };
    let (Some(phrase), map) = (phrase, &coverage.map) else { return };
    let is_last =
        matches!(&sent.payload, Payload::Down(it) if it.directive == Directive::ChangeChannel);
    for (_, listener, mut radio) in
        radios.iter_mut().filter(|it| it.2.is_tuned).in_order_of(|it| it.0)
    {
        radio.is_tuned = !is_last;
        let here =
            locate(&roster, listener).filter(|_| is_active(&roster, listener)).map(|it| it.0.xz());
        let is_reached = |here: Vec2| match sent.from {
            Some(sender) => coverage.links(sender, here, jamming.0),
            None => coverage.reaches(here, jamming.0),
        };
        if here.is_some_and(is_reached) {
            let (at, time) = (phrase.at.map(|at| map.grid_middle(at)), log.now());
            radio.heard.extend(at.map(|at| Overheard { at, time, is_of_a_dog }));
            let excess = radio.heard.len().saturating_sub(NEWS_KEPT);
            radio.heard.drain(..excess);
            let (who, text) =
                (roster.name(listener).to_owned(), phrase.text(|at| map.grid_reference(at)));
            log.record(GameEvent::RadioOverheard {
                who,
                text,
                x: at.map(|it| it.x),
                z: at.map(|it| it.y),
            });
        }
    }
}
