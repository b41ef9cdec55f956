//! A host's own strategy. It is held as bytes between plans, so all that it remembers is saved.

mod decision;
mod knowledge;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Event, RandomStreams, Refusal, RegisterState, SimWorld};
use rand::RngExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::decision::Decision;
pub use self::knowledge::Knowledge;
use crate::tasking::{add_planner, carry_out, is_whole_second};

pub(crate) const SECTION: &str = "custom";

/// A way of hunting. It sees what HQ knows, and returns orders, which go out by radio.
///
/// Its fields are its memory. They go through `serde` between two plans, and are part of every
/// save and of the state hash. So keep to types with a fixed order: a `BTreeMap`, not a `HashMap`.
pub trait Strategy: Serialize + DeserializeOwned {
    /// What saves and recordings know it by.
    const NAME: &'static str;

    /// Called once a simulated second. A unit that it leaves out keeps its task.
    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision>;
}

type Planned = Result<(Vec<u8>, Vec<Decision>), String>;

/// Any [`Strategy`], with its type forgotten.
#[derive(Resource, Clone, Debug)]
pub struct Custom {
    name: &'static str,
    first_state: Vec<u8>,
    can_read: fn(&[u8]) -> Result<(), String>,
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
            can_read: |state| decode::<S>(state).map(drop),
            plan: |state, knowledge| {
                let mut strategy = decode::<S>(state)?;
                let decisions = strategy.plan(knowledge);
                Ok((encode(&strategy)?, decisions))
            },
        })
    }

    pub(crate) fn add_to(&self, app: &mut App) {
        app.insert_resource(Memory(Some((self.name.to_owned(), self.first_state.clone()))));
        add_planner(app.insert_resource(self.clone()), decide.run_if(is_whole_second));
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
        (given.can_read)(&state).map(|()| Some(given))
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

fn decide(world: &mut World) {
    let seed = world.resource_mut::<RandomStreams>().stream("strategy").random();
    let Memory(Some((name, state))) = world.resource() else { return };
    match (world.resource::<Custom>().plan)(state, &Knowledge::of(world, seed)) {
        Ok((state, decisions)) => {
            world.insert_resource(Memory(Some((name.clone(), state))));
            for decision in decisions {
                match decision.checked(world) {
                    Ok(checked) => carry_out(world, checked),
                    Err(refusal) => refuse(world, Some(decision.unit), refusal),
                }
            }
        }
        Err(fault) => refuse(world, None, dragnet_signals::core::Reason::Invalid.because(fault)),
    }
}

fn refuse(world: &mut World, who: Option<String>, Refusal { reason, detail, .. }: Refusal) {
    world.record(Event::ActionRefused { action: "Strategy", who, reason, detail });
}
