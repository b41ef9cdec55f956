//! What a strategy sees.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_signals::core::{Clock, StableId, Ticks};
use dragnet_signals::{Duty, Status};
use glam::Vec2;

use crate::country::Country;
use crate::coverage::{Cell, Coverage, Land, cell_of};
use crate::guesses::Guesses;
use crate::tasking::{Barred, Checked};
use crate::units::Unit;
use crate::{Belief, Briefing, Doctrine, Purpose, Task};

/// The briefing, and what HQ has made of its reports.
pub struct Knowledge<'a> {
    pub now: Ticks,
    pub briefing: &'a Briefing,
    pub doctrine: &'a Doctrine,
    /// The actionable ones, in order of ID.
    pub beliefs: Vec<KnownBelief<'a>>,
    /// All that have ever reported, in order of ID.
    pub units: Vec<KnownUnit<'a>>,
    /// It is there for a strategy that needs guesses.
    pub(crate) country: Option<&'a Country>,
    coverage: &'a Coverage,
    land: &'a Land,
}

pub struct KnownBelief<'a> {
    pub id: StableId,
    pub belief: &'a Belief,
    /// Where its own position was searched.
    pub checked: Option<Vec2>,
    pub(crate) guesses: Option<&'a Guesses>,
}

pub struct KnownUnit<'a> {
    pub id: StableId,
    pub status: &'a Status,
    pub task: Option<&'a Task>,
    /// Whether it has reported lately.
    pub is_heard: bool,
    /// The objectives that it has found no way to.
    pub barred: &'a [Purpose],
}

impl KnownUnit<'_> {
    /// Whether HQ may give it a task, and can expect it to hear.
    pub fn is_available(&self) -> bool {
        self.is_heard && matches!(self.status.duty, Duty::Unit { takes_tasks: true, .. })
    }

    pub fn has_standing_order(&self) -> bool {
        matches!(self.status.duty, Duty::Unit { has_standing_order: true, .. })
    }

    pub fn stays(&self) -> bool {
        matches!(self.status.duty, Duty::Unit { takes_tasks: false, .. })
    }

    pub fn is_motorised(&self) -> bool {
        matches!(self.status.duty, Duty::Unit { is_motorised: true, .. })
    }

    /// Whether it has only a vehicle's crew, and so nobody to walk.
    pub(crate) fn is_bound_to_roads(&self) -> bool {
        let rounds = self.status.ammunition;
        self.status.vehicle.is_some() && rounds.small_arms == 0 && rounds.lacking == 0
    }

    /// Whether a status has shown that it took its task up.
    pub fn has_answered(&self) -> bool {
        self.task.is_some_and(|task| task.is_answered_by(self.status))
    }

    pub fn open_task(&self) -> Option<&Task> {
        self.task.filter(|task| !task.is_done)
    }
}

impl<'a> Knowledge<'a> {
    pub fn available(&self) -> impl Iterator<Item = &KnownUnit<'a>> {
        self.units.iter().filter(|unit| unit.is_available())
    }

    pub fn unit(&self, id: StableId) -> Option<&KnownUnit<'a>> {
        self.units.get(self.units.binary_search_by_key(&id, |unit| unit.id).ok()?)
    }

    pub fn belief(&self, id: StableId) -> Option<&KnownBelief<'a>> {
        self.beliefs.get(self.beliefs.binary_search_by_key(&id, |belief| belief.id).ok()?)
    }

    /// The unswept land cells that touch a belief's circle, nearest first, each with its point to search.
    pub(crate) fn sweep_cells(&self, belief: &Belief) -> Vec<(Cell, Vec2)> {
        let circle = (belief.seen.at, belief.radius(self.now, &self.briefing.belief));
        self.coverage.sweep_cells(self.land, circle, self.now, &self.briefing.search)
    }

    pub(crate) fn cell_of(&self, at: Vec2) -> Cell {
        cell_of(at, self.briefing.search.cell_size)
    }

    /// Whether the cell of a point counts as swept, by a search that ended at or after a time.
    pub(crate) fn is_swept_since(&self, at: Vec2, time: Ticks) -> bool {
        let visit = self.coverage.visit(self.cell_of(at), self.now, &self.briefing.search);
        visit.is_some_and(|visit| visit.time >= time)
    }
}

type BeliefData<'a> = (&'a StableId, &'a Belief, Option<&'a Checked>, Option<&'a Guesses>);
type UnitData<'a> = (&'a StableId, &'a Unit, Option<&'a Task>, Option<&'a Barred>);

/// Gives a system the [`Knowledge`].
#[derive(SystemParam)]
pub(crate) struct Files<'w, 's> {
    beliefs: Query<'w, 's, BeliefData<'static>>,
    units: Query<'w, 's, UnitData<'static>>,
    briefing: Res<'w, Briefing>,
    doctrine: Res<'w, Doctrine>,
    country: Option<Res<'w, Country>>,
    coverage: Res<'w, Coverage>,
    land: Res<'w, Land>,
    clock: Res<'w, Clock>,
}

impl Files<'_, '_> {
    pub fn now(&self) -> Ticks {
        self.clock.now()
    }

    pub fn knowledge(&self) -> Knowledge<'_> {
        let (now, briefing) = (self.now(), &*self.briefing);
        let beliefs = self.beliefs.iter().filter(|it| it.1.is_actionable(now, &briefing.belief));
        let mut beliefs: Vec<_> = beliefs
            .map(|(&id, belief, checked, guesses)| KnownBelief {
                id,
                belief,
                checked: checked.map(|it| it.0),
                guesses,
            })
            .collect();
        let units = self.units.iter().map(|(&id, unit, task, barred)| KnownUnit {
            id,
            status: &unit.0,
            task,
            is_heard: unit.is_heard(now, &briefing.search),
            barred: barred.map_or(&[], |barred| &barred.0),
        });
        let mut units: Vec<_> = units.collect();
        beliefs.sort_unstable_by_key(|belief| belief.id);
        units.sort_unstable_by_key(|unit| unit.id);
        let (country, coverage, land) = (self.country.as_deref(), &*self.coverage, &*self.land);
        Knowledge {
            now,
            briefing,
            doctrine: &self.doctrine,
            beliefs,
            units,
            country,
            coverage,
            land,
        }
    }
}
