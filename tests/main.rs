//! Tests of the whole stack. They share one binary, since each would link all of it.
#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod breakout;
mod cli;
mod convoys;
mod driving;
mod field;
mod hosting;
mod hq;
mod layout;
mod maps;
mod missions;
mod night;
mod online;
mod protocol;
mod solid;
mod stored;
mod support;
mod units;

// The built-in strategies' sources name it as `crate::strategy`.
use dragnet::strategy;
