//! How all that is solid differs from the map, and the steps from one such account to another.

use std::collections::{BTreeMap, BTreeSet};

use dragnet_map::GateState;
use serde::{Deserialize, Serialize};

use crate::{BarrierStatus, PlacedObstacle};

/// The truth, or what one player knows of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Alterations {
    pub barriers: BarrierStatus,
    /// By name.
    pub obstacles: BTreeMap<String, PlacedObstacle>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Alteration {
    /// `None` is its first state.
    Gate(u32, Option<GateState>),
    Breached([f32; 2]),
    /// As when a new round begins.
    Mended([f32; 2]),
    /// It takes the place of any other of its name.
    Placed(PlacedObstacle),
    Removed(PlacedObstacle),
}

impl Alterations {
    /// What turns it into another. An obstacle that has moved is removed, and placed.
    pub fn changes_to(&self, other: &Self) -> Vec<Alteration> {
        let (old, new) = (&self.barriers.gates, &other.barriers.gates);
        let gates: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let gates = gates.into_iter().filter(|gate| old.get(gate) != new.get(gate));
        (gates.map(|gate| Alteration::Gate(*gate, new.get(gate).copied())))
            .chain(self.gaps_not_in(other).map(Alteration::Mended))
            .chain(other.gaps_not_in(self).map(Alteration::Breached))
            .chain(self.obstacles_not_in(other).map(Alteration::Removed))
            .chain(other.obstacles_not_in(self).map(Alteration::Placed))
            .collect()
    }

    pub fn apply(&mut self, change: &Alteration) {
        let BarrierStatus { gates, gaps } = &mut self.barriers;
        match change {
            Alteration::Gate(gate, Some(state)) => _ = gates.insert(*gate, *state),
            Alteration::Gate(gate, None) => _ = gates.remove(gate),
            Alteration::Breached(gap) => gaps.extend((!gaps.contains(gap)).then_some(gap)),
            Alteration::Mended(gap) => gaps.retain(|it| it != gap),
            Alteration::Placed(it) => _ = self.obstacles.insert(it.name.clone(), it.clone()),
            Alteration::Removed(it) if self.obstacles.get(&it.name) == Some(it) => {
                self.obstacles.remove(&it.name);
            }
            Alteration::Removed(_) => {}
        }
    }

    fn gaps_not_in(&self, other: &Self) -> impl Iterator<Item = [f32; 2]> {
        let bits = |gap: &[f32; 2]| gap.map(f32::to_bits);
        let theirs: BTreeSet<_> = other.barriers.gaps.iter().map(bits).collect();
        self.barriers.gaps.iter().copied().filter(move |gap| !theirs.contains(&bits(gap)))
    }

    fn obstacles_not_in(&self, other: &Self) -> impl Iterator<Item = PlacedObstacle> {
        self.obstacles.values().filter(|it| other.obstacles.get(&it.name) != Some(it)).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn account(gate: u32, gap: f32, door: f32) -> Alterations {
        let (position, size, heading) = ([door, 0.0, 0.0], [1.0; 3], [1.0, 0.0]);
        let door = PlacedObstacle { name: "door".into(), position, size, heading };
        let (gates, gaps) = ([(gate, GateState::Open)].into(), vec![[gap, 0.0]]);
        let obstacles = [(door.name.clone(), door)].into();
        Alterations { barriers: BarrierStatus { gates, gaps }, obstacles }
    }

    #[test]
    fn the_changes_between_two_accounts_lead_there_in_either_order() {
        let all = [Alterations::default(), account(1, 2.0, 3.0), account(4, 5.0, 6.0)];
        for (from, to) in all.iter().flat_map(|from| all.iter().map(move |to| (from, to))) {
            let (changes, mut forwards, mut backwards) =
                (from.changes_to(to), from.clone(), from.clone());
            changes.iter().for_each(|it| forwards.apply(it));
            changes.iter().rev().for_each(|it| backwards.apply(it));
            assert_eq!((&forwards, &backwards, changes.is_empty()), (to, to, from == to));
        }
    }
}
