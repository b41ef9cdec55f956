//! Vehicles, drivers and traffic.

mod coping;
mod crowd;
mod drivers;
mod stranded;
mod traffic;
mod vehicles;
