//! What HQ has made of its reports, for reading only.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_signals::core::{Clock, Label, StableId};
use dragnet_signals::{Duty, Status};
use glam::Vec2;

use crate::alert::Alert;
use crate::belief::Checked;
use crate::breakout::Breakout;
use crate::country::Country;
use crate::coverage::{Coverage, Land};
use crate::guesses::{Batch, Guesses};
use crate::halts::LastHalt;
use crate::supply::Wrecks;
use crate::task::Barred;
use crate::units::Unit;
use crate::{Belief, Briefing, Doctrine, Purpose, Task};

/// A belief, with what HQ has done about it.
pub struct KnownBelief<'a> {
    pub id: StableId,
    pub belief: &'a Belief,
    /// Where its own position was searched.
    pub checked: Option<Vec2>,
    /// `None` until the first are drawn, and always under the rules of `Outward`.
    pub guesses: Option<&'a Batch>,
}

/// A group, with its last status and its task.
pub struct KnownUnit<'a> {
    pub id: StableId,
    pub name: &'a str,
    pub status: &'a Status,
    pub task: Option<&'a Task>,
    /// Whether it has reported lately.
    pub is_heard: bool,
    /// Whether it is a reserve that the alert level does not yet allow.
    pub is_held_back: bool,
    /// The objectives that it has found no way to.
    pub barred: &'a [Purpose],
    pub(crate) last_halt: Option<&'a LastHalt>,
}

impl KnownUnit<'_> {
    /// Whether HQ may give it a task, and can expect it to hear. A helicopter must have fuel to spare.
    pub fn is_available(&self) -> bool {
        self.is_heard
            && !self.is_held_back
            && matches!(self.status.duty, Duty::Unit { takes_tasks: true, .. })
            && self.status.kit.fuel != Some(0.0)
    }

    pub fn flies(&self) -> bool {
        self.status.kit.fuel.is_some()
    }

    pub fn has_standing_order(&self) -> bool {
        matches!(self.status.duty, Duty::Unit { has_standing_order: true, .. })
    }

    /// Whether it is a sentry, who takes no tasks.
    pub fn stays(&self) -> bool {
        matches!(self.status.duty, Duty::Unit { takes_tasks: false, .. })
    }

    pub fn is_motorised(&self) -> bool {
        matches!(self.status.duty, Duty::Unit { is_motorised: true, .. })
    }

    /// Whether it has only a vehicle's crew, and so nobody to walk.
    pub fn is_bound_to_roads(&self) -> bool {
        let rounds = self.status.ammunition;
        self.status.vehicle.is_some() && rounds.small_arms == 0 && rounds.lacking == 0
    }

    /// Whether a status has shown that it took its task up.
    pub fn has_answered(&self) -> bool {
        self.task.is_some_and(|task| task.is_answered_by(self.status))
    }

    /// Its task, unless that is done.
    pub fn open_task(&self) -> Option<&Task> {
        self.task.filter(|task| !task.is_done)
    }
}

type BeliefData<'a> = (&'a StableId, &'a Belief, Option<&'a Checked>, Option<&'a Guesses>);
type UnitData<'a> =
    (&'a StableId, &'a Label, &'a Unit, Option<&'a Task>, Option<&'a Barred>, Option<&'a LastHalt>);

/// What a strategy's knowledge and a viewer's copy are both made from.
#[derive(SystemParam)]
pub(crate) struct Records<'w, 's> {
    pub beliefs: Query<'w, 's, BeliefData<'static>>,
    pub units: Query<'w, 's, UnitData<'static>>,
    pub briefing: Res<'w, Briefing>,
    pub doctrine: Res<'w, Doctrine>,
    pub country: Option<Res<'w, Country>>,
    pub coverage: Res<'w, Coverage>,
    pub land: Res<'w, Land>,
    pub wrecks: Res<'w, Wrecks>,
    pub alert: Res<'w, Alert>,
    pub breakout: Res<'w, Breakout>,
    pub clock: Res<'w, Clock>,
}

impl Records<'_, '_> {
    /// In order of ID.
    pub fn known_beliefs(&self) -> Vec<KnownBelief<'_>> {
        let beliefs = self.beliefs.iter().map(|(&id, belief, checked, guesses)| KnownBelief {
            id,
            belief,
            checked: checked.map(|it| it.0),
            guesses: guesses.and_then(|it| it.held.as_ref()),
        });
        let mut beliefs: Vec<_> = beliefs.collect();
        beliefs.sort_unstable_by_key(|belief| belief.id);
        beliefs
    }

    /// In order of ID.
    pub fn known_units(&self) -> Vec<KnownUnit<'_>> {
        let units =
            self.units.iter().map(|(&id, label, unit, task, barred, last_halt)| KnownUnit {
                id,
                name: &label.0,
                status: &unit.0,
                task,
                is_heard: unit.is_heard(self.clock.now(), &self.briefing.search),
                is_held_back: self.alert.holds_back(&unit.0),
                barred: barred.map_or(&[], |barred| &barred.0),
                last_halt,
            });
        let mut units: Vec<_> = units.collect();
        units.sort_unstable_by_key(|unit| unit.id);
        units
    }
}
