//! Follows one trigger through a run.

use std::collections::VecDeque;

use dragnet_core::JournalEntry;
use dragnet_sim::{ANY_ESCAPEE, Position, Simulation, probe};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::trigger::{Trigger, near};

/// What one trigger has seen so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Watch {
    /// How often its line has fired.
    pub firings: u64,
    /// The last tick on which its line fired, and on how many in a row it had then.
    pub streak: (u64, u64),
    /// One for each of [`Trigger::leaves`].
    pub(crate) leaves: Vec<Leaf>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Leaf {
    /// The ticks of the events whose delay has yet to run out.
    pub matches: VecDeque<u64>,
    /// Events of the right kind with the wrong fields.
    pub others: u64,
    /// The least distance so far, and its tick.
    pub nearest: Option<(f32, u64)>,
    /// Whether it held at the last look.
    pub is_spent: bool,
}

/// How a trigger stands at one tick.
#[derive(Clone, Copy)]
pub struct Reading {
    pub holds: bool,
    /// How many times it has come anew, which is how often a repeating line fires.
    pub comings: usize,
}

impl Watch {
    pub fn notice(
        &mut self,
        (trigger, repeats): (&Trigger, bool),
        entry: &JournalEntry,
        simulation: &Simulation,
    ) {
        for (trigger, leaf) in self.pair_with(trigger) {
            let Trigger::After { event, with, .. } = trigger else { continue };
            if !Pattern(event, with).matches(entry, simulation) {
                leaf.others += u64::from(entry.kind() == event);
            } else if repeats || (leaf.matches.is_empty() && !leaf.is_spent) {
                leaf.matches.push_back(entry.tick());
            }
        }
    }

    /// The events that it has yet to act on.
    pub fn backlog(&self) -> usize {
        self.leaves.iter().map(|leaf| leaf.matches.len()).sum()
    }

    /// Call it once for each tick.
    pub fn read(&mut self, trigger: &Trigger, simulation: &mut Simulation) -> Reading {
        self.leaves.resize_with(trigger.leaf_count(), Leaf::default);
        read(trigger, &mut self.leaves, simulation)
    }

    fn pair_with<'a>(
        &'a mut self,
        trigger: &'a Trigger,
    ) -> impl Iterator<Item = (&'a Trigger, &'a mut Leaf)> {
        self.leaves.resize_with(trigger.leaf_count(), Leaf::default);
        trigger.leaves().into_iter().zip(&mut self.leaves)
    }
}

fn read(trigger: &Trigger, mut leaves: &mut [Leaf], simulation: &mut Simulation) -> Reading {
    let (Trigger::All(parts) | Trigger::Any(parts)) = trigger else {
        return leaves[0].read(trigger, simulation);
    };
    let (mut holding, mut comings) = (0, 0);
    for part in parts {
        let own = leaves.split_off_mut(..part.leaf_count()).unwrap_or_default();
        let reading = read(part, own, simulation);
        (holding, comings) = (holding + usize::from(reading.holds), comings.max(reading.comings));
    }
    let holds = holding >= if matches!(trigger, Trigger::All(_)) { parts.len() } else { 1 };
    Reading { holds, comings: if holds { comings } else { 0 } }
}

impl Leaf {
    fn read(&mut self, trigger: &Trigger, simulation: &mut Simulation) -> Reading {
        let now = simulation.tick();
        let holds = match trigger {
            Trigger::At(time) => now >= time.ticks().0,
            Trigger::Every(period) => now > 0 && now.is_multiple_of(period.ticks().0),
            // It has been drawn by now.
            Trigger::Chance(odds) => *odds > 0.0,
            Trigger::Counter { name, at_least } => simulation.counter(name) >= *at_least,
            Trigger::Travelled { who, metres } => {
                travelled(simulation, who).is_some_and(|it| it >= *metres)
            }
            Trigger::Within { who, of, metres } => {
                let away = distance(simulation, who, of);
                if let Some(away) = away.filter(|&away| self.nearest.is_none_or(|it| away < it.0)) {
                    self.nearest = Some((away, now));
                }
                away.is_some_and(|away| away <= *metres)
            }
            Trigger::After { delay, .. } => {
                let comings = self.matches.partition_point(|tick| tick + delay.ticks().0 <= now);
                self.matches.drain(..comings);
                self.is_spent |= comings > 0;
                return Reading { holds: self.is_spent, comings };
            }
            Trigger::All(_) | Trigger::Any(_) => false,
        };
        let held_before = std::mem::replace(&mut self.is_spent, holds);
        Reading { holds, comings: usize::from(holds && !held_before) }
    }
}

pub(crate) fn travelled(simulation: &Simulation, who: &str) -> Option<f64> {
    match who {
        ANY_ESCAPEE => probe::escapees_at_large(simulation).iter().map(|it| it.2).reduce(f64::max),
        _ => simulation.odometer(who),
    }
}

fn distance(simulation: &mut Simulation, who: &str, of: &Position) -> Option<f32> {
    let ends = [&near(who), of].map(|end| match *end == near(ANY_ESCAPEE) {
        true => {
            Vec::from_iter(probe::escapees_at_large(simulation).into_iter().map(|it| (it.0, it.1)))
        }
        false => {
            let name =
                if let Position::Near { who, .. } = end { who.clone() } else { String::new() };
            Vec::from_iter(probe::resolve(simulation, end).map(|at| (name, Vec3::from(at).xz())))
        }
    });
    // "Any escapee" near one of them means another.
    let is_any = who == ANY_ESCAPEE || *of == near(ANY_ESCAPEE);
    let apart = |(name, at): &(String, Vec2)| {
        let others = ends[1].iter().filter(|other| !is_any || other.0 != *name);
        others.map(|other| other.1.distance(*at)).reduce(f32::min)
    };
    ends[0].iter().filter_map(apart).reduce(f32::min)
}
