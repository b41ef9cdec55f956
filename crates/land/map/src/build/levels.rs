//! Decides whether ribbons that overlap are on one level or on two.
//!
//! At first each point is judged alone. That can leave two roads too far apart to meet and too
//! near to pass over each other. So where a test has failed, a whole *stack* is judged as one: the
//! unbroken area over which the same two surfaces overlap.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec4, Vec2, Vec3Swizzles, Vec4};

use super::mending::Mends;
use super::overlaps::Overlap;
use crate::Ribbon;

/// Surfaces that overlap this near a flyover, and this far apart in height, are on two levels.
const FLYOVER_REACH_M: f32 = 60.0;
const TWO_LEVELS_M: f32 = 2.75;
/// A stack is traced through cells of this size: east, south, and the height of each surface.
const CELL_M: Vec4 = Vec4::new(5.0, 5.0, 0.75, 0.75);
/// Surfaces that are nearer than this are one, and no part of a stack.
const FLUSH_M: f32 = 0.5;
/// Those that come this near anywhere in a stack run into each other there, and cannot be parted.
const JOINED_M: f32 = 1.0;
/// A fault this near a stack is taken to be that stack's.
const ON_STACK_M: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Level {
    Same,
    /// Nothing says how far apart.
    Other,
    /// The surfaces of a stack are held apart, so that a vehicle can pass between them.
    Parted,
    /// They are brought together, even where one was drawn to pass over the other.
    Merged,
}

/// The level of each overlap.
pub(super) fn decide(
    overlaps: &[Overlap],
    ribbons: &[Ribbon],
    flyovers: &[Vec2],
    mends: &Mends,
) -> Vec<Level> {
    let alone = |it: &Overlap| {
        let is_flyover = || flyovers.iter().any(|at| at.distance(it.at.xz()) < FLYOVER_REACH_M);
        let is_other = it.rise.abs() > TWO_LEVELS_M && (it.is_tunnel(ribbons) || is_flyover());
        if is_other { Level::Other } else { Level::Same }
    };
    let mut levels: Vec<Level> = overlaps.iter().map(alone).collect();
    for stack in stacks(overlaps) {
        let members = || stack.iter().map(|&it| &overlaps[it]);
        if stack.iter().any(|&it| levels[it] == Level::Other)
            && members().any(|it| mends.has_fault_within(it.at.xz(), ON_STACK_M))
        {
            let is_joined =
                |it: &Overlap| it.rise.abs() < JOINED_M || mends.cramped.contains(&it.id());
            let level = if members().any(is_joined) { Level::Merged } else { Level::Parted };
            stack.iter().for_each(|&it| levels[it] = level);
        }
    }
    levels
}

/// The indices of each stack's overlaps.
fn stacks(overlaps: &[Overlap]) -> Vec<Vec<usize>> {
    let mut cells: BTreeMap<[i32; 4], Vec<usize>> = BTreeMap::new();
    for (index, it) in overlaps.iter().enumerate().filter(|(_, it)| it.rise.abs() > FLUSH_M) {
        let other = it.at.y - it.rise;
        let place = Vec4::new(it.at.x, it.at.z, it.at.y.min(other), it.at.y.max(other));
        cells.entry((place / CELL_M).floor().as_ivec4().to_array()).or_default().push(index);
    }
    let mut stacks = Vec::new();
    while let Some(&first) = cells.keys().next() {
        let neighbours = |&cell: &[i32; 4]| {
            let steps = (0..81).map(|step| IVec4::splat(step) / IVec4::new(1, 3, 9, 27) % 3 - 1);
            let near = steps.map(move |step| (IVec4::from(cell) + step).to_array());
            near.filter(|it| cells.contains_key(it))
        };
        let reached: BTreeSet<_> = pathfinding::prelude::bfs_reach(first, neighbours).collect();
        stacks.push(reached.iter().filter_map(|cell| cells.remove(cell)).flatten().collect());
    }
    stacks
}
