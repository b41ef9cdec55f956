//! What a host's strategy sees.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_map::{Cover, Map};
use dragnet_signals::core::SimWorld;
use dragnet_view::{BeliefView, HqView, UnitView};
use glam::Vec2;
use rand::{RngExt, SeedableRng};

use crate::{Briefing, Draws, view};

/// The map, and what HQ has made of the reports that its radios delivered. Points are x and z.
pub struct Knowledge {
    seconds: f64,
    hq: HqView,
    map: Arc<Map>,
    places: BTreeMap<String, Vec2>,
    draws: RefCell<Draws>,
}

impl Knowledge {
    pub(super) fn of(world: &World, seed: u64) -> Self {
        let Briefing { map, places, .. } = world.resource();
        Self {
            seconds: world.now().seconds(),
            hq: view::view(world),
            map: map.clone(),
            places: places.clone(),
            draws: Draws::seed_from_u64(seed).into(),
        }
    }

    /// The simulated time.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }

    /// All that HQ believes: beliefs, units, objectives, swept cells, wrecks and the heat map.
    pub fn hq(&self) -> &HqView {
        &self.hq
    }

    /// The beliefs that are still worth a search, oldest first.
    pub fn beliefs(&self) -> impl Iterator<Item = &BeliefView> {
        self.hq.beliefs.iter().filter(|belief| belief.is_actionable)
    }

    /// The units that can be given an order now.
    pub fn available(&self) -> impl Iterator<Item = &UnitView> {
        self.hq.units.iter().filter(|unit| unit.is_available)
    }

    /// A number from 0 up to 1. It comes from the run's seed, so the run stays exact.
    pub fn random(&self) -> f32 {
        self.draws.borrow_mut().random()
    }

    /// The map's width and depth, about the origin.
    pub fn map_size(&self) -> [f32; 2] {
        self.map.size().into()
    }

    /// A named place of the map or the scenario.
    pub fn place(&self, name: &str) -> Option<[f32; 2]> {
        self.places.get(name).map(Vec2::to_array)
    }

    /// The height of the terrain; `None` off the map.
    pub fn height(&self, at: [f32; 2]) -> Option<f32> {
        self.map.contains(at.into()).then(|| self.map.terrain().height(at.into()))
    }

    /// Whether a point is on the map, and not in water.
    pub fn is_dry(&self, at: [f32; 2]) -> bool {
        self.map.contains(at.into()) && !self.map.is_under_water(self.map.on_top(at.into()))
    }

    /// Whether a point is in a wood.
    pub fn is_wooded(&self, at: [f32; 2]) -> bool {
        self.map.contains(at.into()) && self.map.terrain().cover(at.into()) == Cover::Wood
    }

    /// The nearest point of any road within so many metres of a point of the map.
    pub fn nearest_road(&self, at: [f32; 2], within: f32) -> Option<[f32; 2]> {
        let (network, at) =
            (self.map.network(), Some(at.into()).filter(|&at| self.map.contains(at))?);
        let near = network.links_near(at, within.max(0.0)).into_iter();
        let (link, spot) = near.min_by(|a, b| a.1.away.total_cmp(&b.1.away))?;
        Some(network.line(link).point_at(spot.along).into())
    }
}
