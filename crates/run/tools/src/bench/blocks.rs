//! The loads on a grid of roads: `crossing` and `hunt`. The grid grows with the load, so that it is always as crowded.

use dragnet_map::{Blueprint, Building, Cover, Highways, Map, Mast, RoadClass, Terrain, Way};
use glam::{IVec2, Vec2};

use super::layout::{Layout, xz};

/// The most vehicles, or people, whose grid fits on a map.
pub(super) const MAX_COUNT: usize = 6_000;
const MARGIN_M: f32 = 200.0;
const MAST_SPACING_BLOCKS: usize = 5;
const WOOD_RADIUS_M: f32 = 60.0;
/// Each formation with its number of vehicles, in the order in which they take turns.
const FORMATIONS: [(&str, usize); 4] = [("jeep", 1), ("jeeps", 2), ("reaction", 2), ("armour", 1)];
const UNITS_PER_WRECK: usize = 10;
/// One in this many drives to and fro on its own stretch of road, and so keeps turning round.
const UNITS_PER_SHUTTLE: usize = 11;
const PATROL_SIZE: usize = 4;
const PATROLS_PER_ESCAPEE: usize = 3;

/// Square blocks between two-way roads. Each has a row of houses and a wood.
#[derive(Clone, Copy)]
struct Blocks {
    across: usize,
    side_m: f32,
}

impl Blocks {
    fn at_least(count: usize, side_m: f32) -> Self {
        Self { across: ((count as f32).sqrt().ceil() as usize).max(4), side_m }
    }

    fn block(self, index: usize) -> Vec2 {
        Vec2::new((index % self.across) as f32, (index / self.across) as f32)
    }

    /// From a position in blocks, in which the north-west junction is zero.
    fn point(self, blocks: Vec2) -> Vec2 {
        (blocks - self.across as f32 / 2.0) * self.side_m
    }

    /// One block along each axis, towards the middle.
    fn inwards(self, block: Vec2) -> Vec2 {
        (Vec2::splat(self.across as f32 / 2.0 - 0.25) - block).signum()
    }

    fn build(self) -> Map {
        let size = Vec2::splat(self.across as f32 * self.side_m + 2.0 * MARGIN_M);
        let mut blueprint = Blueprint::new(Terrain::par_from_fn(size, Highways::height));
        let junction = |at: IVec2| self.point(at.as_vec2());
        let lines = || 0..=self.across as i32;
        for line in lines() {
            for [along, across] in [[IVec2::X, IVec2::Y], [IVec2::Y, IVec2::X]] {
                let points = lines().map(|step| junction(along * step + across * line));
                blueprint.ways.push(Way::new(RoadClass::Secondary, points.collect()));
            }
        }
        for block in (0..self.across * self.across).map(|index| self.block(index)) {
            let (corner, wood) = (self.point(block), self.point(block + 0.6));
            blueprint.scenery.buildings.extend([40.0, 60.0, 80.0].map(|east| Building {
                centre: corner + Vec2::new(east, 18.0),
                axis: Vec2::X,
                half_size: Vec2::new(6.0, 4.0),
                height: 6.0,
            }));
            blueprint.terrain.cover_strip(wood, wood, WOOD_RADIUS_M, Cover::Wood);
            if block.to_array().iter().all(|&it| it as usize % MAST_SPACING_BLOCKS == 1) {
                blueprint.scenery.masts.push(Mast { at: self.point(block + 0.3), height: 40.0 });
            }
        }
        blueprint.build()
    }
}

/// One unit starts on each stretch of road, and patrols a loop that crosses its neighbours' loops.
pub(super) fn crossing(vehicles: usize) -> Layout {
    let (blocks, mut actions) = (Blocks::at_least(vehicles.div_ceil(3), 300.0), Vec::new());
    let mut left = vehicles;
    for (unit, &(formation, size)) in FORMATIONS.iter().cycle().enumerate() {
        if left == 0 {
            break;
        }
        left = left.saturating_sub(size);
        let (block, along) = (blocks.block(unit / 2), Vec2::AXES[unit % 2]);
        let (start, far) = (block + along / 2.0, blocks.inwards(block));
        let turns = match unit % UNITS_PER_SHUTTLE {
            0 => vec![along * 0.3, along * -0.3],
            _ => vec![far * (Vec2::ONE + along), far * (Vec2::ONE - along) * 2.0, Vec2::ZERO],
        };
        let points: Vec<_> = turns.into_iter().map(|turn| xz(blocks.point(start + turn))).collect();
        let points = points.join(", ");
        let (name, at) = (format!(r#""u{unit}""#), xz(blocks.point(start)));
        actions.push(format!(r#"SpawnUnit(name: {name}, at: {at}, formation: "{formation}")"#));
        actions.push(format!("Order(who: {name}, order: Patrol([{points}]))"));
        if unit % UNITS_PER_WRECK == unit / UNITS_PER_WRECK % 2 {
            // It lies across the road, so that whoever passes must manoeuvre.
            let (at, facing) = (xz(blocks.point(block + along * 0.9)), 90.0 * along.y);
            actions.push(format!("PlaceWreck(at: {at}, facing: {facing})"));
        }
    }
    Layout { map: blocks.build(), version: 2, actions }
}

/// Each block has a patrol. Escapees, who cannot be harmed, walk out of the woods and past them.
pub(super) fn hunt(people: usize) -> Layout {
    let parties = people.div_ceil(PATROLS_PER_ESCAPEE * PATROL_SIZE + 1);
    let patrols = parties * PATROLS_PER_ESCAPEE;
    let (blocks, mut actions) = (Blocks::at_least(patrols, 400.0), Vec::new());
    for patrol in 0..patrols {
        let block = blocks.block(patrol);
        let at = xz(blocks.point(block + 0.15));
        actions.push(format!(r#"SpawnPatrol(name: "p{patrol}", at: {at}, size: {PATROL_SIZE})"#));
        if patrol % PATROLS_PER_ESCAPEE == 0 {
            let [from, to] = [block + 0.6, block + 0.6 + blocks.inwards(block) * 2.0];
            let (name, [from, to]) =
                (format!(r#""e{patrol}""#), [from, to].map(|at| xz(blocks.point(at))));
            actions.push(format!("SpawnEscapee(name: {name}, at: {from})"));
            actions.push(format!("Protect({name})"));
            actions.push(format!("Walk(who: {name}, to: {to})"));
        }
    }
    Layout { map: blocks.build(), version: 2, actions }
}
