//! The map as a planner reads it: what can be crossed, how quickly, and what can be seen from where.
//! It follows from the briefing alone, and so is no state.

mod graph;
mod patches;
mod roads;
mod walks;
mod walls;

use bevy_ecs::prelude::*;
use dragnet_map::{Appearance, Eyesight, Map, STANDING_EYES_M};
use glam::{Vec2, Vec3};

pub(crate) use self::graph::{Flood, Graph, Node};
pub(crate) use self::patches::{EFFORT_STEPS_PER_M, Patches};
pub(crate) use self::roads::Roads;
pub(crate) use self::walks::Walks;
use self::walls::Walls;
use crate::Briefing;

/// To a man who keeps to cover, a metre of open ground is as bad as this many of wood.
const EXPOSURE: f32 = 2.5;
const STILL_SPEED: f32 = 0.2;

#[derive(Resource)]
pub(crate) struct Country {
    pub patches: Patches,
    pub walks: Walks,
    pub roads: Roads,
    /// For each of the briefing's objectives.
    pub approaches: Vec<Approach>,
    walls: Walls,
}

/// The ways to one objective, from everywhere.
pub(crate) struct Approach {
    pub on_foot: Flood,
    pub through_cover: Flood,
    pub by_road: Option<Flood>,
    /// Whether the radio reaches the objective.
    pub is_heard: bool,
}

impl Country {
    pub fn of(briefing: &Briefing) -> Self {
        let map = &*briefing.map;
        let patches = Patches::of(map);
        let walks = Walks::of(map, &patches);
        let roads = Roads::of(map, &walks, briefing.speeds.driving);
        let exposure = |node| EXPOSURE - (EXPOSURE - 1.0) * patches.cover(walks.graph.point(node));
        let approach = |at: Vec2| Approach {
            is_heard: (briefing.radio_reaches)(at),
            on_foot: walks.graph.flood([walks.node_at(at)], usize::MAX, |_| 1.0),
            through_cover: walks.graph.flood([walks.node_at(at)], usize::MAX, exposure),
            by_road: roads
                .nearest(&walks, at)
                .map(|it| roads.graph.flood([it], usize::MAX, |_| 1.0)),
        };
        let approaches =
            briefing.objectives.iter().map(|objective| approach(objective.at)).collect();
        Self { patches, walks, roads, approaches, walls: Walls::of(map) }
    }

    pub fn nearest_road(&self, at: Vec2) -> Option<Node> {
        self.roads.nearest(&self.walks, at)
    }

    /// How far off a guess would be seen. One that keeps still is taken to crouch.
    pub fn reach(&self, eyesight: &Eyesight, (at, speed): (Vec2, f32), light: f32) -> f32 {
        let posture = if speed < STILL_SPEED { eyesight.shares.crouched } else { 1.0 };
        let is_in_wood = self.patches.cover(at) > 0.5;
        eyesight
            .reach(false, eyesight.conspicuity(Appearance { posture, speed, is_in_wood, light }))
    }

    /// Whether nothing stands between two men's heads, by the map's own test and its buildings.
    pub fn is_clear(&self, map: &Map, eyesight: &Eyesight, [one, other]: [Vec2; 2]) -> bool {
        let head = |at| map.on_top(at) + Vec3::Y * STANDING_EYES_M;
        map.is_open_between(head(one), head(other), eyesight.woods)
            && !self.walls.stand_between(map, one, other)
    }
}
