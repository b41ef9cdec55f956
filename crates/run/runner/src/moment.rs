//! A round at one tick, as its outputs read it. They work alike on a run and on a recording.

use std::borrow::Cow;

use dragnet_core::{JournalEntry, Ticks};
use dragnet_scenario::Scenario;
use dragnet_sim::{
    BarrierStatus, Body, ConvoyStatus, Figure, HqView, PlacedObstacle, RoundStatus, UnitStatus,
    probe,
};
use dragnet_store::Film;
use glam::Vec2;

use crate::Run;

pub trait Moment {
    fn scenario(&self) -> &Scenario;
    fn tick(&self) -> u64;
    /// What has happened since the tick before.
    fn events(&self) -> &[JournalEntry];
    /// With poses as exact as a recording has them.
    fn figures(&self) -> Cow<'_, [Figure]>;
    fn bodies(&self) -> Vec<Body>;
    /// Where a vehicle, a person or a unit is.
    fn place_of(&self, name: &str) -> Option<Vec2>;
    fn is_escapee(&self, name: &str) -> bool;
    /// Each with where he is.
    fn escapees_at_large(&self) -> Vec<(String, Vec2)>;
    fn hq(&self) -> HqView;
    fn units(&self) -> Vec<UnitStatus>;
    fn convoys(&self) -> Vec<ConvoyStatus>;
    fn round(&self) -> RoundStatus;
    fn barriers(&self) -> BarrierStatus;
    fn obstacles(&self) -> Vec<PlacedObstacle>;

    fn seconds(&self) -> f64 {
        Ticks(self.tick()).seconds()
    }

    /// Where an event happened. For a message that is where its group was.
    fn scene_of(&self, entry: &JournalEntry) -> Option<Vec2> {
        let mut names = ["who", "from", "to", "by"].into_iter().filter_map(|it| entry.text(it));
        point_of(entry).or_else(|| names.find_map(|name| self.place_of(name)))
    }
}

/// An event's own `x` and `z`.
pub fn point_of(entry: &JournalEntry) -> Option<Vec2> {
    let figure = |field| Some(entry.get(field)?.as_f64()? as f32);
    figure("x").zip(figure("z")).map(Vec2::from)
}

pub fn plan_view([x, _, z]: [f32; 3]) -> Vec2 {
    Vec2::new(x, z)
}

/// As exact as a recording has it, so that a run and its recording draw the same line.
pub fn recorded_plan_view(position: [f32; 3]) -> Vec2 {
    plan_view(Film::rounded_position(position))
}

impl Moment for Run {
    fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    fn tick(&self) -> u64 {
        self.simulation.tick()
    }

    fn events(&self) -> &[JournalEntry] {
        Run::events(self)
    }

    fn figures(&self) -> Cow<'_, [Figure]> {
        let mut figures = probe::figures(&self.simulation);
        figures.iter_mut().for_each(|figure| figure.pose = Film::rounded(&figure.pose));
        figures.into()
    }

    fn bodies(&self) -> Vec<Body> {
        self.simulation.bodies()
    }

    fn place_of(&self, name: &str) -> Option<Vec2> {
        Some(plan_view(self.simulation.body(name)?.position))
    }

    fn is_escapee(&self, name: &str) -> bool {
        probe::is_escapee(&self.simulation, name)
    }

    fn escapees_at_large(&self) -> Vec<(String, Vec2)> {
        probe::escapees_at_large(&self.simulation).into_iter().map(|it| (it.0, it.1)).collect()
    }

    fn hq(&self) -> HqView {
        self.simulation.hq()
    }

    fn units(&self) -> Vec<UnitStatus> {
        self.simulation.units()
    }

    fn convoys(&self) -> Vec<ConvoyStatus> {
        self.simulation.convoys()
    }

    fn round(&self) -> RoundStatus {
        self.simulation.round()
    }

    fn barriers(&self) -> BarrierStatus {
        self.simulation.barriers()
    }

    fn obstacles(&self) -> Vec<PlacedObstacle> {
        self.simulation.obstacles()
    }
}
