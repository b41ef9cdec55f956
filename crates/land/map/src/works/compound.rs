//! Finds room for a compound, and lays it out: its ring, gate, huts, lamp and watchtower.

use glam::{IVec2, Vec2, Vec3};

use super::draft::Works;
use crate::{
    Barrier, BarrierKind, Building, Compound, Cover, Footway, FootwayKind, Gate, GateState, Stuff,
};

pub const COMPOUND_SIDES_M: std::ops::RangeInclusive<f32> = 16.0..=500.0;
/// It is moved this far at most, in steps of that, to where it has room.
const FARTHEST_MOVE_M: f32 = 80.0;
const MOVE_STEP_M: f32 = 4.0;
/// The ground that is kept clear round it, so that people can walk along its outside.
const MARGIN_M: f32 = 3.0;
const SAMPLE_M: f32 = 2.0;
/// The cosine of the steepest ground that it stands on: 25°.
const STEEPEST: f32 = 0.906;
const GATE_M: f32 = Gate::USUAL_WIDTH_M;
const BEFORE_GATE_M: f32 = 2.5;
const LAMP_M: f32 = 4.5;
const HUT: Vec3 = Vec3::new(10.0, 3.0, 4.0);
/// The gap between the ring and a hut or the middle of the tower.
const INSET_M: f32 = 2.5;
/// From a yard this deep on, the tower's stairs leave room for a second hut.
const TWO_HUTS_M: f32 = 24.0;
const TOWER_M: f32 = 4.5;
const PLATFORM_M: f32 = 2.6;
const STAIRS: Vec2 = Vec2::new(1.6, 7.0);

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

/// Where a compound was put.
pub struct Siting {
    /// Its middle, the spot outside its gate and its tower, by name.
    pub places: [(String, Vec2); 3],
    /// What was in the way, if it had to be moved.
    pub moved_by: Option<String>,
}

impl Works<'_> {
    /// Puts it where it was asked for, or else at the nearest spot with room. The error says why it cannot stand.
    pub fn add_compound(&mut self, plan: &CompoundPlan) -> Result<Siting, String> {
        let half = plan.size / 2.0 + MARGIN_M;
        if !self.before.contains(plan.at.abs() + half) {
            return Err(format!("it would reach off the map from {}", point(plan.at)));
        }
        let moved_by = self.obstruction(plan.at, half);
        let mut centre = plan.at;
        if let Some(cause) = &moved_by {
            self.bad_ground(plan.at).map_or(Ok(()), Err)?;
            let mut spots = moves().into_iter().map(|offset| plan.at + offset);
            let has_room = |at: &Vec2| {
                self.before.contains(at.abs() + half) && self.obstruction(*at, half).is_none()
            };
            centre = spots.find(has_room).ok_or_else(|| {
                format!("{cause}, and there is no room for it within {FARTHEST_MOVE_M} m")
            })?;
        }
        self.clear(centre - half, centre + half);
        let places = self.lay_out(&CompoundPlan { at: centre, ..plan.clone() });
        self.data.places.extend(places.clone());
        Ok(Siting { places, moved_by })
    }

    fn obstruction(&self, centre: Vec2, half: Vec2) -> Option<String> {
        let (map, min, max) = (self.before, centre - half, centre + half);
        let yard = Building { centre, axis: Vec2::X, half_size: half, height: 0.0 };
        let overlaps = |it: &Building| {
            let corners = it.corners();
            it.distance(centre) == 0.0
                || (0..4).any(|i| yard.is_crossed_by(corners[i], corners[(i + 1) % 4]))
        };
        let mut blocks = map.solids().within(min, max);
        if let Some(block) = blocks.find(|it| it.stuff == Stuff::Building && overlaps(&it.plan)) {
            return Some(format!("a building stands at {}", point(block.plan.centre)));
        }
        if let Some(other) =
            self.yards.iter().find(|it| it.0.cmplt(max).all() && it.1.cmpgt(min).all())
        {
            return Some(format!(
                "another compound stands at {}",
                point(other.0.midpoint(other.1))
            ));
        }
        let count = (2.0 * half / SAMPLE_M).ceil().as_ivec2();
        let cells = (0..=count.y).flat_map(|row| (0..=count.x).map(move |x| IVec2::new(x, row)));
        cells.map(|cell| min + 2.0 * half * cell.as_vec2() / count.as_vec2()).find_map(|at| {
            let is_built = map.is_paved(Vec3::new(at.x, f32::MAX, at.y))
                || map.footways().at(at).any(|it| it.0 == FootwayKind::Bridge);
            let road = is_built.then(|| format!("a road or a bridge passes {}", point(at)));
            road.or_else(|| self.bad_ground(at))
        })
    }

    fn bad_ground(&self, at: Vec2) -> Option<String> {
        let terrain = self.before.terrain();
        if terrain.water_level(at).is_some() {
            return Some(format!("there is water at {}", point(at)));
        }
        (terrain.normal(at).y < STEEPEST)
            .then(|| format!("the slope at {} is steeper than 25°", point(at)))
    }

    /// Fells the wood and the trees, and pulls down the map's own barriers.
    fn clear(&mut self, min: Vec2, max: Vec2) {
        let is_inside = |at: Vec2| at.cmpge(min).all() && at.cmple(max).all();
        let (terrain, scenery) = (&mut self.data.terrain, &mut self.data.scenery);
        terrain.vertices_within(min, max).for_each(|(index, _)| terrain.cover[index] = Cover::Open);
        scenery.trees.retain(|tree| !is_inside(tree.at));
        scenery.gates.retain(|gate| !is_inside(gate.at));
        let inside = |[from, to]: [Vec2; 2]| {
            let span = Vec2::select(from.cmpeq(to), Vec2::splat(1e-9), to - from);
            let (one, other) = ((min - from) / span, (max - from) / span);
            vec![one.min(other).max_element()..one.max(other).min_element()]
        };
        scenery.barriers = scenery.barriers.iter().flat_map(|it| it.without(inside)).collect();
        self.yards.push((min, max));
    }

    /// The way from a point to the nearest road, to the nearest of the four points of the compass.
    fn towards_road(&self, centre: Vec2, half: Vec2) -> Vec2 {
        let network = self.before.network();
        let spot = |link: usize| {
            let found = network.line(link).project(centre);
            (found.away, network.line(link).point_at(found.along))
        };
        let spots = network.open_links().filter(|&it| !network.links()[it].tunnel).map(spot);
        let way =
            spots.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::Y, |it| (it.1 - centre) / half);
        way.signum() * if way.x.abs() > way.y.abs() { Vec2::X } else { Vec2::Y }
    }

    fn lay_out(&mut self, plan: &CompoundPlan) -> [(String, Vec2); 3] {
        let out = self.towards_road(plan.at, plan.size / 2.0);
        let (deep, wide) = (plan.size.dot(out.abs()) / 2.0, plan.size.dot(out.perp().abs()) / 2.0);
        let spot = |ahead: f32, aside: f32| plan.at + out * ahead + out.perp() * aside;
        let terrain = self.before.terrain();
        let above = |at: Vec2, height: f32| Vec3::new(at.x, terrain.height(at) + height, at.y);
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];
        let ring = corners.map(|(ahead, aside)| spot(ahead * deep, aside * wide));
        self.barriers.push(Barrier::new(plan.kind, ring.into()));
        let gate = format!("{}/gate", plan.name);
        self.add_gate(Gate {
            name: gate.clone(),
            at: spot(deep, 0.0),
            width: GATE_M,
            state: plan.gate,
        });

        let scenery = &mut self.data.scenery;
        let half_size = Vec2::new(HUT.x.min(wide - INSET_M - 1.5), HUT.z) / 2.0;
        let sides = if 2.0 * deep >= TWO_HUTS_M { &[-1.0, 1.0][..] } else { &[-1.0] };
        scenery.buildings.extend(sides.iter().map(|side| Building {
            centre: spot(INSET_M + half_size.y - deep, side * (wide - INSET_M - half_size.x)),
            axis: out.perp(),
            half_size,
            height: HUT.y,
        }));

        let (front, aside) = (deep - INSET_M, wide - INSET_M);
        let (post, foot) = (spot(front, aside), above(spot(front - STAIRS.y, aside), 0.0));
        let tower = above(post, TOWER_M);
        let landing = above(spot(front - PLATFORM_M / 2.0, aside), 0.0).with_y(tower.y);
        let deck = |along: Vec<Vec3>, width| Footway { kind: FootwayKind::Bridge, along, width };
        scenery.footways.push(deck(vec![foot, landing], STAIRS.x));
        scenery.footways.push(deck(vec![tower.lerp(landing, 0.2), tower], PLATFORM_M));
        let lamp = above(spot(deep, GATE_M / 2.0 + 0.5), LAMP_M);
        scenery.compounds.push(Compound { name: plan.name.clone(), centre: plan.at, lamp, tower });
        let tower = format!("{}/tower", plan.name);
        [(plan.name.clone(), plan.at), (gate, spot(deep + BEFORE_GATE_M, 0.0)), (tower, post)]
    }
}

/// Nearest first.
fn moves() -> Vec<Vec2> {
    let reach = (FARTHEST_MOVE_M / MOVE_STEP_M) as i32;
    let square = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| IVec2::new(x, z)));
    let mut steps: Vec<_> = square.filter(|it| it.length_squared() <= reach * reach).collect();
    steps.sort_by_key(|it| it.length_squared());
    steps.into_iter().map(|it| it.as_vec2() * MOVE_STEP_M).collect()
}

fn point(at: Vec2) -> String {
    format!("({:.0}, {:.0})", at.x + 0.0, at.y + 0.0)
}
