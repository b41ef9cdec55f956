//! A convoy, from its reservation to its release.

mod allocation;
mod cargo;
mod dismount;
mod hold_execution;
mod pool_property;
mod readiness;
mod release;
mod road_plan;
mod starts;
mod supply;
mod waypoints;
