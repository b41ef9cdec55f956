//! A host's own program, on the library.

mod built_barriers;
mod coop;
mod custom_orders;
pub mod custom_strategy;
mod host;
mod host_actions;
mod host_barriers;
mod host_controller;
pub mod host_program;
mod tick_plugins;
