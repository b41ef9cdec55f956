//! What a strategy sees.

use std::cell::{OnceCell, RefCell};
use std::ops::DerefMut;

use dragnet_map::Cover;
use dragnet_signals::core::{StableId, Ticks};
use dragnet_view::{BeliefView, HqView, UnitView};
use glam::Vec2;
use rand::RngExt;

use crate::country::Country;
use crate::coverage::{Cell, cell_of};
use crate::records::{KnownBelief, KnownUnit, Records};
use crate::{Belief, Briefing, Doctrine, Draws, view};

/// The map, and what HQ has made of the reports that its radios delivered. Points are x and z.
///
/// [`Self::hq`], [`Self::beliefs`] and [`Self::available`] give a summary in plain numbers, which
/// is made when first asked for. The fields give the records themselves, and cost no copy.
pub struct Knowledge<'a> {
    pub now: Ticks,
    /// All that HQ knew before any report: the map, the objectives and the rules.
    pub briefing: &'a Briefing,
    pub doctrine: &'a Doctrine,
    /// The beliefs that are still worth a search, in order of ID.
    pub known_beliefs: Vec<KnownBelief<'a>>,
    /// All that have ever reported, in order of ID.
    pub known_units: Vec<KnownUnit<'a>>,
    /// `None` if `rules.search.strategy` is `Outward`.
    pub country: Option<&'a Country>,
    records: &'a Records<'a, 'a>,
    summary: OnceCell<HqView>,
    draws: RefCell<Draws>,
}

impl<'a> Knowledge<'a> {
    pub(crate) fn new(records: &'a Records, draws: Draws) -> Self {
        let (now, briefing) = (records.clock.now(), &*records.briefing);
        let mut known_beliefs = records.known_beliefs();
        known_beliefs.retain(|known| known.belief.is_actionable(now, &briefing.belief));
        Self {
            now,
            briefing,
            doctrine: &records.doctrine,
            known_beliefs,
            known_units: records.known_units(),
            country: records.country.as_deref(),
            records,
            summary: OnceCell::new(),
            draws: draws.into(),
        }
    }

    /// The simulated time.
    pub fn seconds(&self) -> f64 {
        self.now.seconds()
    }

    /// All that HQ believes: beliefs, units, objectives, swept cells, wrecks and the heat map.
    pub fn hq(&self) -> &HqView {
        self.summary.get_or_init(|| view::view(self.records, true))
    }

    /// The beliefs that are still worth a search, oldest first.
    pub fn beliefs(&self) -> impl Iterator<Item = &BeliefView> {
        self.hq().beliefs.iter().filter(|belief| belief.is_actionable)
    }

    /// The units that can be given an order now.
    pub fn available(&self) -> impl Iterator<Item = &UnitView> {
        self.hq().units.iter().filter(|unit| unit.is_available)
    }

    /// A number from 0 up to 1. It comes from the run's seed, so the run stays exact.
    pub fn random(&self) -> f32 {
        self.draws().random()
    }

    /// The generator behind [`Self::random`]. Drop it before you ask for either again, or that panics.
    pub fn draws(&self) -> impl DerefMut<Target = Draws> {
        self.draws.borrow_mut()
    }

    /// The map's width and depth, about the origin.
    pub fn map_size(&self) -> [f32; 2] {
        self.briefing.map.size().into()
    }

    /// A named place of the map or the scenario.
    pub fn place(&self, name: &str) -> Option<[f32; 2]> {
        self.briefing.places.get(name).map(Vec2::to_array)
    }

    /// The height of the terrain; `None` off the map.
    pub fn height(&self, at: [f32; 2]) -> Option<f32> {
        self.briefing.map.contains(at.into()).then(|| self.briefing.map.terrain().height(at.into()))
    }

    /// Whether a point is on the map, and not in water.
    pub fn is_dry(&self, at: [f32; 2]) -> bool {
        self.briefing.map.contains(at.into())
            && !self.briefing.map.is_under_water(self.briefing.map.on_top(at.into()))
    }

    /// Whether a point is in a wood.
    pub fn is_wooded(&self, at: [f32; 2]) -> bool {
        self.briefing.map.contains(at.into())
            && self.briefing.map.terrain().cover(at.into()) == Cover::Wood
    }

    /// The nearest point of any road within so many metres of a point of the map.
    pub fn nearest_road(&self, at: [f32; 2], within: f32) -> Option<[f32; 2]> {
        let (network, at) = (
            self.briefing.map.network(),
            Some(at.into()).filter(|&at| self.briefing.map.contains(at))?,
        );
        let near = network.links_near(at, within.max(0.0)).into_iter();
        let (link, spot) = near.min_by(|a, b| a.1.away.total_cmp(&b.1.away))?;
        Some(network.line(link).point_at(spot.along).into())
    }

    /// Whether a point is in or beside a compound that inmates are known to be missing from.
    pub fn is_scene_of_a_break(&self, at: Vec2) -> bool {
        self.records.breakout.is_scene(at)
    }

    /// The records of those that [`Self::available`] gives.
    pub fn available_units(&self) -> impl Iterator<Item = &KnownUnit<'a>> {
        self.known_units.iter().filter(|unit| unit.is_available())
    }

    pub fn unit(&self, id: StableId) -> Option<&KnownUnit<'a>> {
        self.known_units.get(self.known_units.binary_search_by_key(&id, |unit| unit.id).ok()?)
    }

    pub fn belief(&self, id: StableId) -> Option<&KnownBelief<'a>> {
        self.known_beliefs
            .get(self.known_beliefs.binary_search_by_key(&id, |belief| belief.id).ok()?)
    }

    /// The unswept land cells that touch a belief's circle, nearest first, each with its point to search.
    pub fn sweep_cells(&self, belief: &Belief) -> Vec<(Cell, Vec2)> {
        let circle = (belief.seen.at, belief.radius(self.now, &self.briefing.belief));
        self.records.coverage.sweep_cells(
            &self.records.land,
            circle,
            self.now,
            &self.briefing.search,
        )
    }

    /// The cell of the coverage grid that a point is in.
    pub fn cell_of(&self, at: Vec2) -> Cell {
        cell_of(at, self.briefing.search.cell_size)
    }

    /// Whether the cell of a point counts as swept, by a search that ended at or after a time.
    pub fn is_swept_since(&self, at: Vec2, time: Ticks) -> bool {
        let visit = self.records.coverage.visit(self.cell_of(at), self.now, &self.briefing.search);
        visit.is_some_and(|visit| visit.time >= time)
    }
}
