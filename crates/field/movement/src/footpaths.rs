//! The solid world as it now stands, with what has been worked out about walking in it.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Restored, StableId};
use dragnet_map::{Block, Changes, GateState, Map, Solids};
use dragnet_physics::{Ground, Placed};
use glam::Vec2;

use crate::tiles::Tiles;

/// The places of so many of the last changes are kept.
const RECENT_CHANGES: usize = 64;

pub(super) fn plugin(app: &mut App) {
    let Ground(map) = app.world().resource::<Ground>().clone();
    app.insert_resource(Footpaths::new(map)).add_observer(restore_obstacles);
}

/// It follows from the map, the openings and the obstacles alone, and so is no state.
#[derive(Resource)]
pub struct Footpaths {
    map: Arc<Map>,
    changes: Changes,
    pub(crate) tiles: Tiles,
    /// How many changes there have been, and where the last were, newest first.
    revision: usize,
    recent: VecDeque<Vec2>,
}

impl Footpaths {
    pub fn new(map: Arc<Map>) -> Self {
        let (changes, recent) = Default::default();
        Self { tiles: Tiles::new(map.size()), map, changes, revision: 0, recent }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    #[inline]
    pub fn solids(&self) -> Solids<'_> {
        Solids { map: &self.map, changes: &self.changes }
    }

    /// `gate` is its index among the map's. No region depends on how a gate stands.
    pub fn set_gate(&mut self, gate: u32, state: GateState) {
        if let Some(at) = self.map.scenery().gates.get(gate as usize).map(|it| it.at) {
            self.changes.set_gate(gate, state);
            self.note_change(at);
        }
    }

    /// Takes away each panel whose middle is at a point, and gives their indices among the map's.
    pub fn breach(&mut self, middle: Vec2) -> Vec<u32> {
        self.tiles.forget(middle, middle);
        self.note_change(middle);
        self.changes.breach(&self.map, middle)
    }

    /// Puts up, moves or takes away the obstacle of some number.
    pub fn set_obstacle(&mut self, number: u64, block: Option<Block>) {
        for changed in [self.changes.set_obstacle(number, block), block].into_iter().flatten() {
            let (min, max) = changed.bounds();
            self.tiles.forget(min, max);
            self.note_change(changed.plan.centre);
        }
    }

    /// The same, for one that a script has placed.
    pub fn set_placed(&mut self, id: StableId, placed: &Placed) {
        let block = Block::obstacle(placed.at, placed.heading, placed.size);
        self.set_obstacle(id.0, placed.is_standing.then_some(block));
    }

    pub(crate) fn revision(&self) -> usize {
        self.revision
    }

    /// Whether anything may have changed near a point since some revision.
    pub(crate) fn has_changed(&self, since: usize, near: Vec2, radius: f32) -> bool {
        let count = self.revision - since;
        count > self.recent.len()
            || self.recent.iter().take(count).any(|it| it.distance(near) <= radius)
    }

    fn note_change(&mut self, at: Vec2) {
        self.revision += 1;
        self.recent.push_front(at);
        self.recent.truncate(RECENT_CHANGES);
    }
}

fn restore_obstacles(
    _: On<Restored>,
    all: Query<(&StableId, &Placed)>,
    mut footpaths: ResMut<Footpaths>,
) {
    all.iter().for_each(|(&id, placed)| footpaths.set_placed(id, placed));
}
