//! Tests of the whole stack. They share one binary, since each would link all of it.
#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod allocation;
mod bad_input;
mod beliefs;
mod cargo;
mod command_line;
mod coping;
mod driving;
mod eyes;
mod fairness;
mod hold_execution;
mod hold_planning;
mod host;
mod import;
mod island;
mod pool_property;
mod radio;
mod readiness;
mod release;
mod road_plan;
mod saves;
mod script;
mod server_admin;
mod server_data;
mod server_play;
mod starts;
mod support;
mod sweeps;
mod tasking;
mod vehicles;
mod walking;
mod waypoints;
