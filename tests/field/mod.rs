//! Walking, seeing, hearing and fighting.

mod abilities;
mod doorways;
mod eyes;
mod fetching;
mod fire;
mod hearing;
mod obstacles;
mod player_fire;
mod soldiers;
mod stealth;
mod theft;
mod tricks;
mod walking;
