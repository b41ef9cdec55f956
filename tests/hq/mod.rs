//! What HQ is told, believes and orders.

mod beliefs;
mod doctrine;
mod fairness;
mod guesses;
mod hold_planning;
mod intercept;
mod radio;
mod search;
mod supply_planning;
mod tasking;
