//! How what is solid differs, in play, from the map: gates, gaps and obstacles.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::block::{BUCKET_M, Block, NEAR_M, Stuff};
use crate::{Building, GateState, Map};

/// An obstacle reaches this far into the ground, so that a slope leaves no gap under it.
const FOOTING_M: f32 = 1.0;
/// A gap is known by its panel's middle, to within this.
const SAME_PANEL_M: f32 = 0.05;

/// Each change takes time in proportion to its own size, however many went before.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub(super) gates: BTreeMap<u32, GateState>,
    /// Whether each panel is gone. It is empty until one is.
    pub(super) gaps: Vec<bool>,
    obstacles: BTreeMap<u64, Block>,
    obstacle_cells: BTreeMap<[i32; 2], Vec<(u64, Block)>>,
}

impl Changes {
    pub(super) const NONE: &'static Self = &Self {
        gates: BTreeMap::new(),
        gaps: Vec::new(),
        obstacles: BTreeMap::new(),
        obstacle_cells: BTreeMap::new(),
    };

    /// `gate` is its index among the map's.
    pub fn set_gate(&mut self, gate: u32, state: GateState) {
        self.gates.insert(gate, state);
    }

    /// Takes away each panel whose middle is at a point, and gives their indices among [`Map::panels`].
    pub fn breach(&mut self, map: &Map, middle: Vec2) -> Vec<u32> {
        let is_meant = |index: &u32| {
            let panel = map.panels().get(*index as usize);
            panel.is_some_and(|it| it.plan.centre.distance(middle) <= SAME_PANEL_M)
        };
        let near = map.standing().buckets.at(middle).iter().copied();
        let panels: Vec<u32> = near.filter(is_meant).collect();
        self.gaps.resize(map.panels().len(), false);
        panels.iter().for_each(|&panel| self.gaps[panel as usize] = true);
        panels
    }

    /// Puts up, moves or takes away the obstacle of some number. Gives it as it was.
    pub fn set_obstacle(&mut self, number: u64, block: Option<Block>) -> Option<Block> {
        let old = self.obstacles.remove(&number);
        for cell in old.iter().flat_map(cells_of) {
            self.obstacle_cells.entry(cell).or_default().retain(|it| it.0 != number);
        }
        if let Some(block) = block {
            self.obstacles.insert(number, block);
            for cell in cells_of(&block) {
                let list = self.obstacle_cells.entry(cell).or_default();
                list.insert(list.partition_point(|it| it.0 < number), (number, block));
            }
        }
        old
    }

    pub fn obstacles(&self) -> impl Iterator<Item = (u64, &Block)> {
        self.obstacles.iter().map(|(&number, block)| (number, block))
    }

    /// The obstacles that may be within [`NEAR_M`] of a point.
    #[inline]
    pub(super) fn obstacles_at(&self, point: Vec2) -> &[(u64, Block)] {
        if self.obstacles.is_empty() {
            return &[];
        }
        self.obstacle_cells.get(&cell_of(point).to_array()).map_or(&[], Vec::as_slice)
    }

    /// Those that may touch a box, each once.
    pub(super) fn obstacles_within(&self, min: Vec2, max: Vec2) -> Vec<&Block> {
        let cells =
            cells_within(min, max).take(if self.obstacles.is_empty() { 0 } else { usize::MAX });
        let found = cells.filter_map(|cell| self.obstacle_cells.get(&cell)).flatten();
        found.map(|it| (it.0, &it.1)).collect::<BTreeMap<_, _>>().into_values().collect()
    }
}

impl Block {
    /// An obstacle, from the ground under its middle, its heading, and its width, height and length.
    pub fn obstacle(at: Vec3, heading: Vec2, size: Vec3) -> Self {
        let (half_size, height) = (size.zx() / 2.0, size.y + FOOTING_M);
        let plan = Building { centre: at.xz(), axis: heading, half_size, height };
        Self::level(plan, at.y - FOOTING_M, Stuff::Obstacle)
    }
}

fn cell_of(point: Vec2) -> IVec2 {
    (point / BUCKET_M).floor().as_ivec2()
}

fn cells_of(block: &Block) -> impl Iterator<Item = [i32; 2]> + use<> {
    let (min, max) = block.bounds();
    cells_within(min - NEAR_M, max + NEAR_M)
}

fn cells_within(min: Vec2, max: Vec2) -> impl Iterator<Item = [i32; 2]> {
    let (first, last) = (cell_of(min), cell_of(max));
    (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |column| [column, row]))
}
