//! The blocks of a map, filed by place.

use glam::{Vec2, Vec3};

use super::block::{BUCKET_M, Block, NEAR_M, Stuff};
use super::panels::panels;
use crate::ribbon::Segment;
use crate::{
    Buckets, Building, CELL_M, FOOT_TUNNEL_HEIGHT_M, Footway, FootwayKind, Ribbon, Scenery,
    TUNNEL_HEIGHT_M, Terrain, Tree,
};

/// A deck's block is this thick, and lies this far under the surface, clear of a man who lies on it.
const SLAB_M: f32 = 0.3;
const UNDER_SURFACE_M: f32 = 0.15;
/// Half the side of the box that hides as much as a round crown does, as a share of its radius.
const CROWN_SHARE: f32 = 0.82;

#[derive(Debug)]
pub(crate) struct Standing {
    /// The panels come first.
    pub blocks: Vec<Block>,
    pub panel_count: usize,
    pub buckets: Buckets,
}

impl Standing {
    pub fn new(scenery: &Scenery, terrain: &Terrain, ribbons: &[Ribbon]) -> Self {
        let mut blocks = panels(scenery, terrain);
        let panel_count = blocks.len();
        blocks.extend(scenery.buildings.iter().map(|&it| building(it, terrain)));
        blocks.extend(scenery.trees.iter().flat_map(|it| tree(it, terrain)));
        blocks.extend(road_decks(ribbons));
        blocks.extend(scenery.footways.iter().flat_map(|it| foot_decks(it, terrain)));
        let bounds =
            blocks.iter().map(Block::bounds).map(|(min, max)| (min - NEAR_M, max + NEAR_M));
        let buckets = Buckets::new(BUCKET_M, &bounds.collect::<Vec<_>>());
        Self { blocks, panel_count, buckets }
    }
}

/// It reaches down into any hollow between its corners.
fn building(plan: Building, terrain: &Terrain) -> Block {
    let (floor, roof) = plan.floor_and_roof(terrain);
    let (min, max) = Block::level(plan, floor, Stuff::Building).bounds();
    let under = terrain
        .vertices_within(min - CELL_M, max + CELL_M)
        .filter(|it| plan.distance(it.1) < CELL_M / 2.0);
    let floor = under.map(|(index, _)| terrain.heights[index]).fold(floor, f32::min);
    Block::level(Building { height: roof - floor, ..plan }, floor, Stuff::Building)
}

fn tree(tree: &Tree, terrain: &Terrain) -> [Block; 2] {
    let (ground, trunk) = (terrain.height(tree.at), (tree.height - tree.crown_radius).max(0.1));
    let crown = tree.crown_radius * CROWN_SHARE;
    let parts = [(Tree::TRUNK_RADIUS_M, 0.0, trunk), (crown, trunk - crown, 2.0 * crown)];
    parts.map(|(half, floor, height)| {
        let plan =
            Building { centre: tree.at, axis: Vec2::X, half_size: Vec2::splat(half), height };
        Block::level(plan, ground + floor, Stuff::Tree)
    })
}

fn slab(surface: [Vec3; 2], width: f32) -> Block {
    let floor = surface.map(|end| end - Vec3::Y * (SLAB_M + UNDER_SURFACE_M));
    Block::along(floor, width, SLAB_M, Stuff::Deck)
}

fn road_decks(ribbons: &[Ribbon]) -> impl Iterator<Item = Block> {
    Segment::all(ribbons).into_iter().filter_map(|segment| {
        let [from, to] = segment.ends(ribbons);
        let lift = match segment.is_tunnel(ribbons) {
            true => TUNNEL_HEIGHT_M + SLAB_M,
            false => (from.bridge || to.bridge).then_some(0.0)?,
        };
        let half_span = from.half_span().max(to.half_span());
        let mut block = slab([from.at, to.at].map(|it| it + Vec3::Y * lift), 2.0 * half_span);
        block.slope.y = from.bank.midpoint(to.bank);
        // Longer by the wedge that opens on the outside of a bend.
        block.plan.half_size.x += half_span * from.right.distance(to.right) / 2.0 + 0.05;
        Some(block)
    })
}

fn foot_decks(footway: &Footway, terrain: &Terrain) -> impl Iterator<Item = Block> {
    footway.stretches().filter_map(|stretch| {
        let roof = stretch.ends.map(|it| it + Vec3::Y * (FOOT_TUNNEL_HEIGHT_M + SLAB_M));
        let is_buried = |it: &Vec3| it.y < terrain.height(Vec2::new(it.x, it.z));
        match stretch.kind {
            FootwayKind::Bridge => Some(slab(stretch.ends, stretch.width)),
            FootwayKind::Tunnel if roof.iter().all(is_buried) => Some(slab(roof, stretch.width)),
            _ => None,
        }
    })
}
