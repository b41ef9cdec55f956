//! Vehicles, drivers and traffic.

mod coping;
mod crowd;
mod driving;
mod traffic;
mod vehicles;
