//! HQ's record of a break. Until all who are missing are accounted for, it keeps a belief about them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Directory, GameEvent, Log, RegisterState, StableId, Tick, Ticks};
use dragnet_signals::{News, Observation};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::schedule::{HqSystems, Incoming, Intake, IntakeSystems, is_whole_second};
use crate::{Belief, Briefing};

/// A belief about men of whom there is no fresh word starts this share of the widest that a belief can be.
const SPREAD_SHARE: f32 = 0.4;
/// What is within this of a compound's ring belongs to it.
const BY_THE_RING_M: f32 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("breakout", Breakout::default());
    app.add_systems(Intake, note_the_missing.in_set(IntakeSystems::Tally));
    app.add_systems(Tick, keep_hunting.run_if(is_whole_second).in_set(HqSystems::Remind));
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Breakout {
    /// As the last roll call had it.
    pub missing: usize,
    /// The compound's middle, and half its size.
    yard: (Vec2, Vec2),
    /// Where escapees were reported dead or taken, less those who have been seen free again.
    stopped: Vec<Vec2>,
    last_stopped: Ticks,
    /// The place of the newest belief, and its report.
    last_known: (Vec2, u64),
}

impl Breakout {
    /// One who was stopped in the yard is there for the roll call, and so was never missing.
    pub fn at_large(&self) -> usize {
        let (middle, half) = self.yard;
        let outside = self.stopped.iter().filter(|&&at| !(at - middle).abs().cmple(half).all());
        self.missing.saturating_sub(outside.count())
    }

    /// Whether a point is in or beside a compound that inmates are known to be missing from.
    pub fn is_scene(&self, at: Vec2) -> bool {
        self.missing > 0 && (at - self.yard.0).abs().cmple(self.yard.1 + BY_THE_RING_M).all()
    }

    /// Each man is reported by everyone who sees him, and the caller lets only the first through.
    pub fn note_stopped(&mut self, seen: Observation, most: usize) {
        self.stopped.push(seen.at);
        self.stopped.drain(..self.stopped.len().saturating_sub(most));
        self.last_stopped = self.last_stopped.max(seen.time);
    }
}

pub(crate) fn note_the_missing(incoming: Res<Incoming>, mut record: ResMut<Breakout>) {
    match incoming.0.news {
        Some(News::Missing { count, counted, yard }) => {
            if record.missing == 0 {
                record.last_known = (counted.at, incoming.0.id);
            }
            (record.missing, record.yard) = (count, (counted.at, yard));
        }
        // A prisoner may have been freed.
        Some(News::Sighting { seen, heads, .. }) if seen.time > record.last_stopped => {
            while record.at_large() < heads.min(record.missing) && record.stopped.pop().is_some() {}
        }
        _ => {}
    }
}

fn keep_hunting(
    beliefs: Query<(&StableId, &Belief)>,
    (briefing, mut record): (Res<Briefing>, ResMut<Breakout>),
    mut directory: ResMut<Directory>,
    mut log: Log,
    mut commands: Commands,
) {
    let (now, rules, heads) = (log.now(), &briefing.belief, record.at_large());
    if heads == 0 {
        return;
    }
    let live = beliefs.iter().filter(|it| it.1.is_actionable(now, rules));
    if let Some((_, newest)) = live.max_by_key(|it| (it.1.seen.time, *it.0)) {
        record.last_known = (newest.seen.at, newest.report);
        return;
    }
    let (at, report) = record.last_known;
    let belief = Belief {
        seen: Observation { at, time: now },
        sureness: rules.sound_confidence,
        is_mounted: false,
        velocity: None,
        report,
        heads,
        seen_from: None,
        spread: SPREAD_SHARE * rules.max_radius,
    };
    if belief.is_actionable(now, rules) && beliefs.iter().len() < rules.limit {
        let id = directory.issue();
        log.record(GameEvent::BeliefNew { belief: id.0, x: at.x, z: at.y, report });
        commands.spawn((id, belief));
    }
}
