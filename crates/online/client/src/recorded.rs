//! A recording's stored poses. Nothing is simulated, so seeking is instant and any version's will do.

use std::io::Read;

use bevy::prelude::*;
use dragnet_core::{JournalEntry, Ticks};
use dragnet_net::show_alterations;
use dragnet_scenario::{InputError, Library, Scenario};
use dragnet_sim::{Alterations, BarrierStatus, Figure, Happened, Insight};
use dragnet_store::{Part, Recording, StoredError};

use crate::Mind;
use crate::trail::show_frame;

#[derive(Default)]
pub(crate) struct Recorded {
    /// Never empty.
    frames: Vec<(u64, Vec<Figure>)>,
    barriers: Vec<(u64, BarrierStatus)>,
    insights: Vec<Insight>,
    journal: Vec<JournalEntry>,
    /// The frame that was shown last, and the count of events that have been told.
    shown: Option<usize>,
    told: usize,
    /// How many changes to barriers had been made by the moment that was shown last.
    changes_shown: usize,
}

impl Recorded {
    /// Rounds count from 1.
    pub fn read(
        input: impl Read,
        round: usize,
        library: &Library,
    ) -> Result<(Self, Scenario), InputError> {
        let fault = |error: StoredError| InputError::at("recording", error);
        let (mut recording, mut recorded) =
            (Recording::open(input).map_err(fault)?, Self::default());
        let save = recording.skip_to_round(round).map_err(fault)?;
        let scenario = library.scenario_of(&save).map_err(fault)?;
        while let Some(Part::Chunk(chunk)) = recording.next_part().map_err(fault)? {
            recorded.frames.extend(chunk.frames);
            recorded.barriers.extend(chunk.barriers);
            recorded.journal.extend(chunk.journal);
            recorded.insights.push(chunk.insight);
        }
        match recorded.frames.is_empty() {
            true => Err(InputError::at("recording", format!("it holds nothing of round {round}"))),
            false => Ok((recorded, scenario)),
        }
    }

    pub fn span(&self) -> (f64, f64) {
        let [first, last] =
            [0, self.frames.len() - 1].map(|frame| Ticks(self.frames[frame].0).seconds());
        (first, last)
    }

    pub fn show(&mut self, world: &mut World, wanted: f64) -> f64 {
        let now =
            wanted.min(self.frames[self.frames.len() - 1].0 as f64).max(self.frames[0].0 as f64);
        let next =
            self.frames.partition_point(|frame| (frame.0 as f64) < now).min(self.frames.len() - 1);
        let last = self.shown.replace(next);
        let first = if last.is_some_and(|last| next == last || next == last + 1) {
            next
        } else {
            next.saturating_sub(1)
        };
        if last != Some(next) {
            self.frames[first..=next]
                .iter()
                .for_each(|(tick, figures)| show_frame(world, *tick, figures));
        }
        let insight = self.insights.get(
            self.insights.partition_point(|insight| insight.tick as f64 <= now).saturating_sub(1),
        );
        let is_news = insight.map(|insight| insight.tick)
            != world.resource::<Mind>().0.as_ref().map(|mind| mind.tick);
        let changes = self.barriers.partition_point(|change| change.0 as f64 <= now);
        if std::mem::replace(&mut self.changes_shown, changes) != changes || is_news {
            let barriers =
                self.barriers[..changes].last().map(|it| it.1.clone()).unwrap_or_default();
            let obstacles = insight.iter().flat_map(|insight| &insight.obstacles);
            let obstacles = obstacles.map(|it| (it.name.clone(), it.clone())).collect();
            show_alterations(world, Alterations { barriers, obstacles });
        }
        if is_news {
            world.insert_resource(Mind(insight.cloned()));
        }
        // Going back tells nothing, and what follows is told again.
        let due = self.journal.partition_point(|entry| entry.tick() as f64 <= now);
        world.write_message_batch(
            self.journal[std::mem::replace(&mut self.told, due).min(due)..due]
                .iter()
                .cloned()
                .map(Happened),
        );
        now
    }
}
