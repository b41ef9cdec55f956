//! What HQ is told, believes and orders.

mod alert_rules;
mod beliefs;
mod clues;
mod decisions;
mod doctrine;
mod fairness;
mod guesses;
mod hold_planning;
mod intercept;
mod radio;
mod search;
mod striking_off;
mod supply_planning;
mod tasking;
