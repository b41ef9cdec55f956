//! Runs a recording's inputs again, and checks that the same comes of them.

use std::io::Read;

use dragnet_hq_protocol::Answer;
use dragnet_scenario::Library;
use dragnet_sim::host::HostCode;
use dragnet_sim::{Commander, Engine, SIMULATION_VERSION};
use dragnet_store::{Chunk, Part, Recording, StoredError};
use serde::Serialize;

use crate::Run;
use crate::recorder::pulse;
use crate::saving::OUTSIDE_HQ;

/// What came of a replay. It serialises as `dragnet replay --json`.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Replay {
    /// The scenario's name.
    pub scenario: String,
    /// The version of Dragnet that made it.
    pub written_by: String,
    /// The version of the simulation that made it.
    pub simulation: u32,
    /// False if that is not this build's, so that nothing could be run again.
    pub replayed: bool,
    /// Those that were begun.
    pub rounds: usize,
    /// Those that were run again, over all rounds.
    pub ticks: u64,
    /// The actions that came from outside the script.
    pub inputs: usize,
    /// Where the replay ended.
    pub state_hash: String,
    /// Whether it ends in the middle of a second, as after a crash.
    pub was_cut_off: bool,
    /// Whether its last round was recorded to its end. One that was interrupted was not.
    pub has_ended: bool,
    /// In the last round that was replayed.
    pub first_differing_tick: Option<u64>,
}

/// Of `host`, each round takes what it was made with.
pub fn replay(input: impl Read, library: &Library, host: &HostCode) -> Result<Replay, StoredError> {
    replay_watched(input, (library, host), &mut |_, _| {})
}

/// `watch` is given each round's number and its run: as it begins, and after each step.
pub fn replay_watched(
    input: impl Read,
    (library, host): (&Library, &HostCode),
    watch: &mut dyn FnMut(usize, &Run),
) -> Result<Replay, StoredError> {
    let (mut recording, mut replay, mut run) = (Recording::open(input)?, Replay::default(), None);
    while let (None, Some(part)) = (replay.first_differing_tick, recording.next_part()?) {
        match (part, &mut run) {
            (Part::Start(save), run) => {
                let head = save.head.clone();
                (replay.scenario, replay.written_by) = (head.scenario, head.written_by);
                replay.simulation = head.simulation;
                replay.replayed = head.simulation == SIMULATION_VERSION;
                if !replay.replayed {
                    return Ok(replay);
                }
                replay.rounds += 1;
                let mut host = host.clone();
                if head.notes.contains_key(OUTSIDE_HQ) {
                    host.commander = Commander::Recorded;
                }
                watch(replay.rounds, run.insert(Run::resume(&save, library, &host)?));
            }
            (Part::Chunk(chunk), Some(run)) => {
                replay.first_differing_tick = replay.rerun(run, &chunk, watch).err()
            }
            (Part::Chunk(_), None) => {
                return Err(StoredError::Damaged("it does not begin with a round".to_owned()));
            }
        }
    }
    let run = run.ok_or(StoredError::Truncated)?;
    let state_hash = format!("{:016x}", run.simulation().state_hash());
    Ok(Replay {
        state_hash,
        has_ended: run.has_ended(),
        was_cut_off: recording.was_cut_off,
        ..replay
    })
}

impl Replay {
    /// The error is the tick at which a difference shows.
    fn rerun(
        &mut self,
        run: &mut Run,
        chunk: &Chunk,
        watch: &mut dyn FnMut(usize, &Run),
    ) -> Result<(), u64> {
        // A line that cannot be read shows as a difference.
        let read = |line: &str| Answer::from_json(serde_json::from_str(line).ok()?).ok();
        let answers = chunk.hq_answers.iter().filter_map(|it| Some((it.0, read(&it.1)?)));
        run.simulation.play_back_hq(answers.collect(), &chunk.insight.hq);
        let (mut inputs, mut pulses) = (chunk.inputs.iter().peekable(), chunk.pulses.iter());
        loop {
            while let Some((_, action)) = inputs.next_if(|input| input.0 == run.simulation().tick())
            {
                run.apply(action).ok();
                self.inputs += 1;
            }
            let Some(&recorded) = pulses.next() else { break };
            run.step();
            self.ticks += 1;
            watch(self.rounds, run);
            if pulse(run.simulation(), run.events()) != recorded {
                return Err(run.simulation().tick());
            }
        }
        let is_same = chunk.hash.is_none_or(|hash| hash == run.simulation().state_hash());
        is_same.then_some(()).ok_or(run.simulation().tick())
    }
}
