//! Saves, recordings, and what releases left behind.

mod budgets;
mod compatibility;
mod forged;
mod golden;
mod migrations;
mod parsers;
mod saves;
