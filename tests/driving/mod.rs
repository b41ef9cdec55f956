//! Vehicles, drivers and traffic.

mod coping;
mod crowd;
mod drivers;
mod traffic;
mod vehicles;
