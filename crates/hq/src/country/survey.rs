//! Joins the ground, the walks and the roads, with the ways to each objective.

use bevy_ecs::prelude::*;
use dragnet_map::{Appearance, Block, Eyesight, Map, Passer, STANDING_EYES_M};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{Flood, Node, Patches, Roads, Walks};
use crate::Briefing;

/// To a man who keeps to cover, a metre of open ground is as bad as this many of wood.
const EXPOSURE: f32 = 2.5;
const STILL_SPEED: f32 = 0.2;
const AT_WALL_M: f32 = 0.1;

/// The map as a planner reads it: what can be crossed, how quickly, and what can be seen from where.
#[derive(Resource)]
pub struct Country {
    pub patches: Patches,
    pub walks: Walks,
    pub roads: Roads,
    /// For each of the briefing's objectives.
    pub approaches: Vec<Approach>,
}

/// The ways to one objective, from everywhere.
pub struct Approach {
    pub on_foot: Flood,
    pub through_cover: Flood,
    pub by_road: Option<Flood>,
    /// Whether the radio reaches the objective.
    pub is_heard: bool,
}

impl Country {
    pub(crate) fn of(briefing: &Briefing) -> Self {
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
            briefing.objectives.par_iter().map(|objective| approach(objective.at)).collect();
        Self { patches, walks, roads, approaches }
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

    /// Whether nothing that stood on the map when the round began is between two men's heads.
    pub fn is_clear(&self, map: &Map, eyesight: &Eyesight, ends: [Vec2; 2]) -> bool {
        let (solids, heads) =
            (map.solids(), ends.map(|at| map.on_top(at) + Vec3::Y * STANDING_EYES_M));
        // Nobody can be inside a building, so a guess that is there stands for a man beside it.
        let house = |head: Vec3| solids.at(head.xz()).find(|it| it.contains(head));
        let [from, to] = if house(heads[0]).is_some() { [heads[1], heads[0]] } else { heads };
        solids.first_stop(Passer::Eye(eyesight.woods), from, to).is_none_or(|share| {
            house(to)
                .is_some_and(|it: &Block| it.plan.distance(from.lerp(to, share).xz()) < AT_WALL_M)
        })
    }
}
