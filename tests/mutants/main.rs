//! The tests of the convoy's and HQ's rules, linked to the simulation alone, so that each mutant
//! builds in seconds. This crate stands in for the few names that they take from `dragnet`.

#![allow(dead_code, reason = "some of the shared support serves other tests")]

extern crate self as dragnet;

pub use dragnet_core::{JournalEntry, Reason, Refusal};
pub use dragnet_sim::*;
use ron::error::SpannedResult;

#[path = "../allocation.rs"]
mod allocation;
#[path = "../beliefs.rs"]
mod beliefs;
#[path = "../cargo.rs"]
mod cargo;
#[path = "../coping.rs"]
mod coping;
#[path = "../dismount.rs"]
mod dismount;
#[path = "../hold_execution.rs"]
mod hold_execution;
#[path = "../hold_planning.rs"]
mod hold_planning;
#[path = "../readiness.rs"]
mod readiness;
#[path = "../release.rs"]
mod release;
#[path = "../road_plan.rs"]
mod road_plan;
#[path = "../starts.rs"]
mod starts;
#[path = "../supply_planning.rs"]
mod supply_planning;
#[path = "../tasking.rs"]
mod tasking;
#[path = "../waypoints.rs"]
mod waypoints;

#[path = "../support"]
mod support {
    mod desk;
    mod maps;
    mod rig;
    mod seeded;

    pub use {desk::*, maps::*, rig::*, seeded::*};
}

pub struct Library;
pub const LIBRARY: Library = Library;

impl Library {
    pub fn default_rules(&self) -> SpannedResult<Rules> {
        parse(include_str!("../../assets/rules.ron"))
    }

    pub fn default_catalog(&self) -> SpannedResult<Catalog> {
        parse(include_str!("../../assets/catalog.ron"))
    }
}

pub fn parse_action(text: &str) -> SpannedResult<Action> {
    parse(text)
}

fn parse<T: serde::de::DeserializeOwned>(text: &str) -> SpannedResult<T> {
    ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .from_str(text)
}
