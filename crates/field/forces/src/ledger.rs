//! The force ledger, and the budget that all of HQ's groups share.

use std::collections::BTreeMap;
use std::ops::Add;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Checker, GameEvent, Reason, Refusal, RegisterState, SimWorld};
use dragnet_view::Life;
use serde::{Deserialize, Serialize};

use crate::catalog::MAX_VEHICLES;
use crate::components::{Group, MemberOf, Record};

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("promises", Promises::default());
}

/// An amount of force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strength {
    pub bodies: usize,
    pub formations: usize,
}

impl Add for Strength {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { bodies: self.bodies + other.bodies, formations: self.formations + other.formations }
    }
}

/// The two ceilings.
#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BudgetRules {
    pub bodies: usize,
    pub formations: usize,
}

impl BudgetRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("bodies", self.bodies, 0..=100_000);
        checker.range("formations", self.formations, 0..=100_000);
    }

    /// Refuses `more` if it would take what is `charged` past a ceiling.
    pub fn admit(&self, charged: Strength, more: Strength) -> Result<(), Refusal> {
        let ceilings = [
            ("bodies", charged.bodies, more.bodies, self.bodies),
            ("formations", charged.formations, more.formations, self.formations),
        ];
        match ceilings.into_iter().find(|&(_, have, more, most)| have + more > most) {
            Some((what, have, more, most)) => Err(Reason::Budget.because(format!(
                "{have} {what} are on the ledger or promised, and {more} more would pass the ceiling \
                 of {most} (rules.budget.{what})"
            ))),
            None => Ok(()),
        }
    }
}

/// The bodies set aside for each group that is yet to be formed, by its name.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Promises(BTreeMap<String, usize>);

impl Promises {
    /// Sets budget aside for all of the groups, or for none.
    pub fn make(world: &mut World, groups: Vec<(String, usize)>) -> Result<(), Refusal> {
        let more =
            Strength { bodies: groups.iter().map(|group| group.1).sum(), formations: groups.len() };
        world.resource::<BudgetRules>().admit(charged(world), more)?;
        world.resource_mut::<Self>().0.extend(groups);
        Ok(())
    }

    /// Takes back what is set aside for a unit's vehicles.
    pub fn withdraw(&mut self, unit: &str) -> Vec<(String, usize)> {
        (0..MAX_VEHICLES).filter_map(|index| self.0.remove_entry(&crew_name(unit, index))).collect()
    }

    /// Puts back what was withdrawn.
    pub fn keep(&mut self, groups: Vec<(String, usize)>) {
        self.0.extend(groups);
    }

    pub fn total(&self) -> Strength {
        Strength { bodies: self.0.values().sum(), formations: self.0.len() }
    }
}

/// What counts against the ceilings: promises, records and the living on them.
pub fn charged(world: &World) -> Strength {
    let bodies = world.sum_over::<(&MemberOf, &Life)>(|(_, life)| (*life != Life::Dead).into());
    let formations = world.sum_over::<&Group>(|_| 1);
    world.resource::<Promises>().total() + Strength { bodies, formations }
}

/// Turns a promise into a record with its members, in one step, so nobody is counted twice or missed.
pub fn form_group(world: &mut World, name: &str, record: Record, members: &[Entity]) -> Entity {
    let promised = world.resource_mut::<Promises>().0.remove(name);
    debug_assert_eq!(promised, Some(members.len()), "{name} is not the group that was promised");
    world.record(GameEvent::LedgerRecorded {
        who: name.to_owned(),
        record: record.name().into(),
        bodies: members.len(),
    });
    let group = world.spawn_with_id(Group { name: name.to_owned(), record });
    world.entity_mut(group).add_related::<MemberOf>(members);
    group
}

pub fn find_group(world: &World, name: &str) -> Option<Entity> {
    world.each_that::<Group>(|group| group.name == name).next().map(|found| found.0)
}

/// Moves people who are on the ledger to a group, which is formed if it is new.
pub fn regroup(world: &mut World, people: &[Entity], name: &str) -> Result<(), Refusal> {
    let group = match find_group(world, name) {
        Some(group) => group,
        None => {
            Promises::make(world, vec![(name.to_owned(), 0)])?;
            form_group(world, name, Record::Background, &[])
        }
    };
    for &person in people {
        world.entity_mut(person).insert(MemberOf(group));
        world.record(GameEvent::PersonRegrouped {
            who: world.label_of(person).to_owned(),
            group: name.to_owned(),
        });
    }
    Ok(())
}

/// The name that a vehicle and its crew group share.
pub fn crew_name(source: &str, index: usize) -> String {
    format!("{source}/{index}")
}
