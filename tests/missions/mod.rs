//! Scripts, objectives, rounds and bots.

mod bots;
mod chaos;
mod invariants;
mod objectives;
mod put_off;
mod refusals;
mod round;
mod script;
mod script_logic;
