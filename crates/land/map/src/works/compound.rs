//! Lays a compound out: its ring, gate, huts, lamp and watchtower.

use glam::{Vec2, Vec3};

use super::draft::Works;
use super::siting::{CompoundPlan, MARGIN_M, find_room};
use crate::{Barrier, Building, Compound, Cover, Footway, FootwayKind, Gate, Map};

pub const COMPOUND_SIDES_M: std::ops::RangeInclusive<f32> = 16.0..=500.0;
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

impl Compound {
    /// Half its ring's width and depth. The tower stands in a corner, so a map file need not hold them.
    pub fn half_size(&self) -> Vec2 {
        (Vec2::new(self.tower.x, self.tower.z) - self.centre).abs() + INSET_M
    }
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
        let (centre, moved_by) = find_room(self.before, &self.yards, plan)?;
        let half = plan.size / 2.0 + MARGIN_M;
        self.clear(centre - half, centre + half);
        let places = self.lay_out(&CompoundPlan { at: centre, ..plan.clone() });
        self.data.places.extend(places.clone());
        Ok(Siting { places, moved_by })
    }

    /// Where its middle would be, if it were the only one.
    pub fn room_for(map: &Map, plan: &CompoundPlan) -> Result<Vec2, String> {
        find_room(map, &[], plan).map(|found| found.0)
    }

    /// Fells the wood and the trees, and pulls down the map's own barriers.
    fn clear(&mut self, min: Vec2, max: Vec2) {
        let is_inside = |at: Vec2| at.cmpge(min).all() && at.cmple(max).all();
        let (terrain, scenery) = (&mut self.data.terrain, &mut self.data.scenery);
        terrain
            .vertices_within(min, max)
            .for_each(|(index, _)| terrain.cover.set(index, Cover::Open));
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
