//! What the tick hands to the relay: frames, events, bulletins and the mission.

use std::collections::VecDeque;

use dragnet_core::JournalEntry;
use dragnet_net::{Bulletin, Frame, News, Outbound, Relay, ServerClock};
use dragnet_runner::Run;
use dragnet_sim::probe;

use crate::knowledge::Knowledge;
use crate::perceived::{BEATS_PER_FRAME, Perceived};
use crate::players::Players;

pub(crate) const JOURNAL_TAIL: usize = 1000;
pub(crate) const BEATS_PER_BULLETIN: u64 = 32;

pub(crate) struct Broadcast {
    pub journal_tail: VecDeque<JournalEntry>,
    /// How many of the tail's last entries spectators have not had.
    unsent_events: usize,
    perceived: Perceived,
    knowledge: Knowledge,
    /// The digest of the round's scene.
    scene: u64,
}

impl Broadcast {
    pub fn new(view_distance: f32) -> Self {
        let (journal_tail, unsent_events, perceived, scene) = Default::default();
        Self {
            journal_tail,
            unsent_events,
            perceived,
            scene,
            knowledge: Knowledge::new(view_distance),
        }
    }

    pub fn begin_round(&mut self, relay: &Relay, run: &Run, scene: u64) {
        (self.perceived, self.scene) = (Perceived::default(), scene);
        self.knowledge.forget();
        relay.news.send(News::RoundStarted(run.scenario().seed())).ok();
    }

    pub fn take_in(&mut self, relay: &Relay, (run, players): (&Run, &Players)) {
        let events = run.events();
        if !events.is_empty() {
            relay.news.send(News::Events(self.knowledge.witness(run, players))).ok();
        }
        self.journal_tail.extend(events.iter().cloned());
        self.unsent_events += events.len();
        self.journal_tail.drain(..self.journal_tail.len().saturating_sub(JOURNAL_TAIL));
    }

    /// Sends what is due on a beat.
    pub fn send(
        &mut self,
        relay: &Relay,
        (run, players): (&Run, &Players),
        beat: u64,
        is_paused: bool,
    ) {
        let (simulation, is_watched) = (run.simulation(), !players.connected.is_empty());
        // With nobody there a rare frame still keeps the relay's copy from being long out of date.
        if beat.is_multiple_of(if is_watched { BEATS_PER_FRAME } else { BEATS_PER_BULLETIN }) {
            let figures = probe::figures(simulation);
            relay.send(Outbound::Frame(Frame {
                clock: ServerClock::new(
                    players.notes.round,
                    simulation.tick(),
                    simulation.stage(),
                    self.scene,
                ),
                perceived: self.perceived.among(&figures, simulation),
                // In a pause the last sounds would be told over and over.
                heard: if is_paused {
                    Vec::new()
                } else {
                    self.perceived.heard(&figures, simulation, players)
                },
                figures,
                alterations: self.knowledge.update(run, players),
                own_states: players.own_states(simulation, beat, is_paused),
            }));
        }
        if beat.is_multiple_of(BEATS_PER_BULLETIN) {
            let sent =
                self.journal_tail.len().saturating_sub(std::mem::take(&mut self.unsent_events));
            if players.connected.len() > players.count() {
                let unsent = self.journal_tail.iter().skip(sent);
                let events = unsent.map(|entry| serde_json::json!(entry).to_string()).collect();
                relay.send(Outbound::Bulletin(Bulletin::new(simulation.insight(), events).into()));
            }
            if players.count() > 0 {
                relay.send(Outbound::Mission(simulation.mission()));
            }
        }
    }
}
