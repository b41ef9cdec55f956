//! The tests of the convoy's and HQ's rules, linked to the simulation alone, so that each mutant
//! builds in seconds. This crate stands in for the few names that they take from `dragnet`.

#![allow(dead_code, reason = "some of the shared support serves other tests")]

extern crate self as dragnet;

pub use dragnet_core::{JournalEntry, Reason, Refusal};
pub use dragnet_sim::*;
use ron::error::SpannedResult;

#[path = "../hq/alert_rules.rs"]
mod alert_rules;
#[path = "../convoys/allocation.rs"]
mod allocation;
#[path = "../hq/beliefs.rs"]
mod beliefs;
#[path = "../convoys/cargo.rs"]
mod cargo;
#[path = "../hq/clues.rs"]
mod clues;
#[path = "../driving/coping.rs"]
mod coping;
#[path = "../hq/decisions.rs"]
mod decisions;
#[path = "../convoys/dismount.rs"]
mod dismount;
#[path = "../convoys/hold_execution.rs"]
mod hold_execution;
#[path = "../hq/hold_planning.rs"]
mod hold_planning;
#[path = "../convoys/readiness.rs"]
mod readiness;
#[path = "../convoys/release.rs"]
mod release;
#[path = "../convoys/road_plan.rs"]
mod road_plan;
#[path = "../convoys/starts.rs"]
mod starts;
#[path = "../hq/striking_off.rs"]
mod striking_off;
#[path = "../hq/supply_planning.rs"]
mod supply_planning;
#[path = "../hq/tasking.rs"]
mod tasking;
#[path = "../convoys/waypoints.rs"]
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
