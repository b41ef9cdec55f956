//! Where units have looked and seen nobody, as their statuses told it.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use dragnet_signals::Look;
use dragnet_signals::core::{Clock, Directory, Seconds, Ticks};
use serde::{Deserialize, Serialize};

use crate::schedule::Incoming;
use crate::units::Unit;
use crate::{Belief, Briefing};

/// A report may wait this long for the radio, so its belief may need looks from before it came.
const LATEST_REPORT: Seconds = Seconds(60.0);
const MOST_STATUSES: usize = 4096;

/// The looks of one status, and when it was delivered.
type Delivery = (Ticks, Vec<Look>);

/// Statuses are numbered in order of delivery.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(super) struct PastLooks {
    dropped: u64,
    kept: VecDeque<Delivery>,
}

impl PastLooks {
    /// The number that the next will get.
    pub fn end(&self) -> u64 {
        self.dropped.saturating_add(self.kept.len() as u64)
    }

    pub fn first_since(&self, time: Ticks) -> u64 {
        self.dropped.saturating_add(self.kept.partition_point(|it| it.0 < time) as u64)
    }

    /// Empty for one that is no longer kept.
    pub fn looks(&self, number: u64) -> &[Look] {
        let delivery =
            number.checked_sub(self.dropped).and_then(|index| self.kept.get(index as usize));
        delivery.map_or(&[], |it| &it.1)
    }

    pub fn after(&self, number: u64) -> u64 {
        number.saturating_add(1).max(self.dropped)
    }
}

/// Looks that the sender's last status had count only once.
pub(super) fn note_looks(
    (incoming, directory, clock): (Res<Incoming>, Res<Directory>, Res<Clock>),
    units: Query<&Unit>,
    mut past: ResMut<PastLooks>,
) {
    let Some(status) = &incoming.0.status else { return };
    let sender = directory.labelled(&incoming.0.from).and_then(|unit| units.get(unit).ok());
    let known = sender.map(|unit| unit.0.time);
    let looks: Vec<Look> =
        status.looks.iter().copied().filter(|look| Some(look.time) > known).collect();
    if !looks.is_empty() {
        past.kept.push_back((clock.now(), looks));
    }
}

pub(super) fn forget_old_looks(
    beliefs: Query<&Belief>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut past: ResMut<PastLooks>,
) {
    let actionable = beliefs.iter().filter(|it| it.is_actionable(clock.now(), &briefing.belief));
    let oldest =
        actionable.map(|it| it.seen.time).fold(clock.now() - LATEST_REPORT.ticks(), Ticks::min);
    let old = past.kept.partition_point(|it| it.0 < oldest);
    let old = old.max(past.kept.len().saturating_sub(MOST_STATUSES));
    past.kept.drain(..old);
    past.dropped = past.dropped.saturating_add(old as u64);
}
