//! Finds room for a compound.

use glam::{IVec2, Vec2, Vec3};

use crate::{BarrierKind, Building, FootwayKind, GateState, Map, Stuff, xz_text};

/// It is moved this far at most, in steps of that, to where it has room.
const FARTHEST_MOVE_M: f32 = 80.0;
const MOVE_STEP_M: f32 = 4.0;
/// The ground that is kept clear round it, so that people can walk along its outside.
pub(super) const MARGIN_M: f32 = 3.0;
const SAMPLE_M: f32 = 2.0;
/// The cosine of the steepest ground that it stands on: 25°.
const STEEPEST: f32 = 0.906;

/// What an author asks for.
#[derive(Clone, Debug)]
pub struct CompoundPlan {
    pub name: String,
    pub at: Vec2,
    /// From west to east, and from north to south.
    pub size: Vec2,
    pub kind: BarrierKind,
    pub gate: GateState,
}

impl CompoundPlan {
    pub const USUAL_SIZE: Vec2 = Vec2::new(40.0, 30.0);
}

/// Its middle, and what was in the way if that is not where it was asked for. `yards` are the corners of others.
pub(super) fn find_room(
    map: &Map,
    yards: &[(Vec2, Vec2)],
    plan: &CompoundPlan,
) -> Result<(Vec2, Option<String>), String> {
    let half = plan.size / 2.0 + MARGIN_M;
    if !map.contains(plan.at.abs() + half) {
        return Err(format!("it would reach off the map from {}", xz_text(plan.at)));
    }
    let Some(cause) = obstruction(map, yards, plan.at, half) else { return Ok((plan.at, None)) };
    bad_ground(map, plan.at).map_or(Ok(()), Err)?;
    let has_room =
        |at: &Vec2| map.contains(at.abs() + half) && obstruction(map, yards, *at, half).is_none();
    match moves().into_iter().map(|offset| plan.at + offset).find(has_room) {
        Some(centre) => Ok((centre, Some(cause))),
        None => Err(format!("{cause}, and there is no room for it within {FARTHEST_MOVE_M} m")),
    }
}

fn obstruction(map: &Map, yards: &[(Vec2, Vec2)], centre: Vec2, half: Vec2) -> Option<String> {
    let (min, max) = (centre - half, centre + half);
    let yard = Building { centre, axis: Vec2::X, half_size: half, height: 0.0 };
    let overlaps = |it: &Building| {
        let corners = it.corners();
        it.distance(centre) == 0.0
            || (0..4).any(|i| yard.is_crossed_by(corners[i], corners[(i + 1) % 4]))
    };
    let mut blocks = map.solids().within(min, max);
    if let Some(block) = blocks.find(|it| it.stuff == Stuff::Building && overlaps(&it.plan)) {
        return Some(format!("a building stands at {}", xz_text(block.plan.centre)));
    }
    if let Some(other) = yards.iter().find(|it| it.0.cmplt(max).all() && it.1.cmpgt(min).all()) {
        return Some(format!("another compound stands at {}", xz_text(other.0.midpoint(other.1))));
    }
    let count = (2.0 * half / SAMPLE_M).ceil().as_ivec2();
    let cells = (0..=count.y).flat_map(|row| (0..=count.x).map(move |x| IVec2::new(x, row)));
    cells.map(|cell| min + 2.0 * half * cell.as_vec2() / count.as_vec2()).find_map(|at| {
        let is_built = map.is_paved(Vec3::new(at.x, f32::MAX, at.y))
            || map.footways().has(at, FootwayKind::Bridge);
        let road = is_built.then(|| format!("a road or a bridge passes {}", xz_text(at)));
        road.or_else(|| bad_ground(map, at))
    })
}

fn bad_ground(map: &Map, at: Vec2) -> Option<String> {
    let terrain = map.terrain();
    if terrain.water_level(at).is_some() {
        return Some(format!("there is water at {}", xz_text(at)));
    }
    (terrain.normal(at).y < STEEPEST)
        .then(|| format!("the slope at {} is steeper than 25°", xz_text(at)))
}

/// Nearest first.
fn moves() -> Vec<Vec2> {
    let reach = (FARTHEST_MOVE_M / MOVE_STEP_M) as i32;
    let square = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| IVec2::new(x, z)));
    let mut steps: Vec<_> = square.filter(|it| it.length_squared() <= reach * reach).collect();
    steps.sort_by_key(|it| it.length_squared());
    steps.into_iter().map(|it| it.as_vec2() * MOVE_STEP_M).collect()
}
