//! A host's own strategy. It is held as bytes between plans, so all that it remembers is saved.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{
    Clock, Log, RandomStreams, Reason, RegisterState, TICKS_PER_SECOND, Tick,
};
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use crate::Draws;
use crate::records::Records;
use crate::schedule::HqSystems;
use crate::strategy::{Decision, Knowledge, Strategy};
use crate::tasking::{carry_out, refuse};

pub(crate) const SECTION: &str = "custom";

type Planned = Result<(Vec<u8>, Vec<Decision>), String>;

/// Any [`Strategy`], with its type forgotten.
#[derive(Resource, Clone, Debug)]
pub struct Custom {
    name: &'static str,
    first_state: Vec<u8>,
    interval: fn(&[u8]) -> Result<u64, String>,
    plan: fn(&[u8], &Knowledge) -> Planned,
}

/// The strategy's name and its state, if HQ has a host's.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Memory(Option<(String, Vec<u8>)>);

pub(crate) fn plugin(app: &mut App) {
    app.insert_state_resource(SECTION, Memory::default());
}

impl Custom {
    pub fn new<S: Strategy>(strategy: &S) -> Result<Self, String> {
        let first_state = encode(strategy)?;
        decode::<S>(&first_state)?;
        Ok(Self {
            name: S::NAME,
            first_state,
            interval: |state| Ok(decode::<S>(state)?.interval()),
            plan: |state, knowledge| {
                let mut strategy = decode::<S>(state)?;
                let decisions = strategy.plan(knowledge);
                Ok((encode(&strategy)?, decisions))
            },
        })
    }

    pub(crate) fn add_to(&self, app: &mut App) {
        app.insert_resource(Memory(Some((self.name.to_owned(), self.first_state.clone()))));
        app.insert_resource(self.clone());
        app.add_systems(Tick, plan.pipe(carry_out).run_if(is_due).in_set(HqSystems::Decide));
    }
}

impl Memory {
    pub fn needs(self, given: Option<Custom>) -> Result<Option<Custom>, String> {
        let Some((name, state)) = self.0 else { return Ok(None) };
        let lacks = || {
            format!(
                "its HQ has the strategy {name:?}, so only a program with that strategy can run it"
            )
        };
        let given = given.filter(|given| given.name == name).ok_or_else(lacks)?;
        (given.interval)(&state).map(|_| Some(given))
    }
}

fn encode<S: Strategy>(strategy: &S) -> Result<Vec<u8>, String> {
    let (mut bytes, name) = (Vec::new(), S::NAME);
    ciborium::into_writer(strategy, &mut bytes).map_err(|error| {
        format!("the state of the strategy {name:?} cannot be written: {error}")
    })?;
    Ok(bytes)
}

fn decode<S: Strategy>(bytes: &[u8]) -> Result<S, String> {
    let name = S::NAME;
    ciborium::from_reader(bytes)
        .map_err(|error| format!("the state of the strategy {name:?} cannot be read: {error}"))
}

/// `interval` is a cache, so that the strategy is not decoded at every tick.
fn is_due(
    (custom, memory, clock): (Res<Custom>, Res<Memory>, Res<Clock>),
    mut interval: Local<u64>,
) -> bool {
    if memory.is_changed() {
        let own = memory.0.as_ref().and_then(|(_, state)| (custom.interval)(state).ok());
        *interval = own.unwrap_or(TICKS_PER_SECOND);
    }
    clock.now().0.is_multiple_of(*interval)
}

fn plan(
    (custom, mut memory): (Res<Custom>, ResMut<Memory>),
    records: Records,
    mut streams: ResMut<RandomStreams>,
    mut log: Log,
) -> Vec<Decision> {
    let draws = Draws::seed_from_u64(streams.stream("strategy").random());
    let Some((_, state)) = &mut memory.0 else { return Vec::new() };
    match (custom.plan)(state, &Knowledge::new(&records, draws)) {
        Ok((next, decisions)) => {
            *state = next;
            decisions
        }
        Err(fault) => {
            refuse(&mut log, None, Reason::Invalid.because(fault));
            Vec::new()
        }
    }
}
