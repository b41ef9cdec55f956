//! Picks a mission's places: by the roads, well apart, and each within a walk of the one before.

use dragnet_core::RandomStreams;
use dragnet_map::{BarrierKind, CompoundPlan, Cover, GateState, Map, Works, xz_text};
use dragnet_sim::{Footpaths, Setup};
use glam::{Vec2, Vec3Swizzles};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The way from one objective to the next is this share of the width of the roads' area, within these bounds.
const LEG_SHARE: f32 = 0.35;
const LEG_M: (f32, f32) = (100.0, 2000.0);
const ROAD_STEP_M: f32 = 40.0;
const MOST_SPOTS: usize = 1500;
/// How far from the road a place may be.
const SET_BACK_M: [f32; 6] = [30.0, -30.0, 18.0, -18.0, 60.0, -60.0];
/// A place is at least this far from the map's edge, so that it can be reached and left on every side.
const EDGE_M: f32 = 100.0;
/// The room that people need round a place, and a helicopter.
const ROOM_M: f32 = 4.0;
const LANDING_ROOM_M: f32 = 12.0;
const LANDING_SLOPE_COSINE: f32 = 0.98;
/// A walk may be this many times the straight line, and must end within this of its goal.
const MOST_DETOUR: f32 = 2.0;
const ARRIVED_M: f32 = 3.0;
/// So many of the best spots are tried for each place, and so many prisons for a mission.
const TRIES: usize = 12;
/// So many spots are looked at for room for a compound.
const MOST_PRISONS: usize = 400;
/// The sizes of it that are tried, in order.
const YARDS: [Vec2; 3] = [CompoundPlan::USUAL_SIZE, Vec2::new(26.0, 22.0), Vec2::splat(16.0)];
/// No two places are nearer each other than this, so that none is in the compound.
const APART_M: f32 = 35.0;

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: Vec2,
    /// The point of the road beside it, if the map has roads.
    pub road: Option<Vec2>,
    is_clearing: bool,
}

pub(super) struct Sites {
    pub prison: Spot,
    /// The size of its compound.
    pub yard: Vec2,
    pub radios: [Spot; 2],
    pub landings: [Spot; 2],
    pub hq: Spot,
}

struct Chooser {
    footpaths: Footpaths,
    spots: Vec<Spot>,
    leg: f32,
    draws: ChaCha8Rng,
}

impl Sites {
    pub fn choose(setup: &Setup) -> Result<Self, String> {
        let footpaths = Footpaths::new(setup.map.clone());
        let mut draws = RandomStreams::new(setup.seed).stream("new_mission").clone();
        let spots = spots(&footpaths, &mut draws);
        let (low, high) = spots
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), it| (low.min(it.at), high.max(it.at)));
        let leg = (LEG_SHARE * (high - low).max(Vec2::ZERO).length()).clamp(LEG_M.0, LEG_M.1);
        let candidates: Vec<Spot> = spots.iter().copied().take(MOST_PRISONS).collect();
        let mut chooser = Chooser { footpaths, spots, leg, draws };
        let with_yard = |yard: Vec2| {
            let is_inland = |at: &Vec2| {
                (setup.map.size() / 2.0 - at.abs() - yard / 2.0).min_element() >= EDGE_M + ROOM_M
            };
            let site = |spot: &Spot| {
                let at = Works::room_for(&setup.map, &prison_at(spot.at, yard))
                    .ok()
                    .filter(is_inland)?;
                Some(Spot { at, ..*spot })
            };
            candidates
                .iter()
                .filter_map(site)
                .take(TRIES)
                .find_map(|prison| chooser.around(prison, yard))
        };
        YARDS.into_iter().find_map(with_yard).ok_or_else(|| {
            format!("it has too little dry ground by its roads, {EDGE_M} m or more from its edge, for a compound and five other places that can be walked between; use a larger map")
        })
    }

    pub fn named(&self) -> [(&'static str, Vec2); 6] {
        let Self { prison, radios, landings, hq, .. } = self;
        let (names, spots) = (
            ["prison", "radio_a", "radio_b", "landing_a", "landing_b", "hq"],
            [prison, &radios[0], &radios[1], &landings[0], &landings[1], hq],
        );
        std::array::from_fn(|index| (names[index], spots[index].at))
    }
}

impl Chooser {
    fn around(&mut self, prison: Spot, yard: Vec2) -> Option<Sites> {
        let (mut taken, leg) = (vec![prison], self.leg);
        let off_a_leg = |from: Spot, spot: &Spot| (spot.at.distance(from.at) - leg).abs();
        let mut radio = || self.best(&mut taken, &[prison], |spot| off_a_leg(prison, spot));
        let radios = [radio()?, radio()?];
        let for_landing = |spot: &Spot| {
            let from_radios: f32 = radios.iter().map(|&radio| off_a_leg(radio, spot)).sum();
            from_radios / 2.0 + if spot.is_clearing { 0.0 } else { 2.0 * leg }
        };
        let mut landing = || self.best(&mut taken, &radios, for_landing);
        let landings = [landing()?, landing()?];
        let middle = radios.iter().chain(&landings).map(|it| it.at).sum::<Vec2>() / 4.0;
        let for_hq = |spot: &Spot| {
            (spot.at.distance(middle) - leg).abs()
                + (1.5 * leg - spot.at.distance(prison.at)).max(0.0)
        };
        let hq = self.best(&mut taken, &[], for_hq)?;
        Some(Sites { prison, yard, radios, landings, hq })
    }

    /// The spot of least cost, in metres, that is clear of those `taken` and can be walked to `from` some.
    fn best(
        &mut self,
        taken: &mut Vec<Spot>,
        from: &[Spot],
        cost: impl Fn(&Spot) -> f32,
    ) -> Option<Spot> {
        let gap =
            |spot: &Spot| taken.iter().map(|it| it.at.distance(spot.at)).fold(f32::MAX, f32::min);
        let crowding = |spot: &Spot| 3.0 * (0.8 * self.leg - gap(spot)).max(0.0);
        let apart = self.spots.iter().filter(|spot| gap(spot) > APART_M.max(0.2 * self.leg));
        let mut ranked: Vec<(f32, Spot)> = apart
            .map(|it| (cost(it) + crowding(it) + self.draws.random_range(0.0..0.2) * self.leg, *it))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_walkable = |from: &Spot, to: Vec2| {
            let (end, metres) = self.footpaths.rehearse(self.footpaths.map().on_top(from.at), to);
            end.xz().distance(to) <= ARRIVED_M && metres <= MOST_DETOUR * from.at.distance(to)
        };
        let mut best = ranked.into_iter().take(TRIES).map(|it| it.1);
        let spot = best.find(|spot| from.iter().all(|from| is_walkable(from, spot.at)))?;
        taken.push(spot);
        Some(spot)
    }
}

/// The prison at a point, as the template writes it.
pub(super) fn prison_at(at: Vec2, size: Vec2) -> CompoundPlan {
    CompoundPlan {
        name: "prison".to_owned(),
        at,
        size,
        kind: BarrierKind::Fence,
        gate: GateState::Locked,
    }
}

/// In a random order. On a map with no roads, they are anywhere.
fn spots(footpaths: &Footpaths, draws: &mut ChaCha8Rng) -> Vec<Spot> {
    let (map, network) = (footpaths.map(), footpaths.map().network());
    let is_on_the_ground =
        |&link: &usize| !network.links()[link].bridge && !network.links()[link].tunnel;
    let lines = network
        .main_links()
        .iter()
        .copied()
        .filter(is_on_the_ground)
        .map(|link| network.line(link));
    let mut roadside: Vec<(Vec2, Vec2)> = lines
        .flat_map(|line| {
            line.steps(ROAD_STEP_M).map(move |it| (line.point_at(it), line.heading_at(it)))
        })
        .collect();
    roadside.shuffle(draws);
    let beside = |&(road, along): &(Vec2, Vec2)| {
        let spots = SET_BACK_M
            .into_iter()
            .filter_map(|back| spot(footpaths, road + along.perp() * back, Some(road)));
        spots.min_by_key(|spot| !spot.is_clearing).or_else(|| spot(footpaths, road, Some(road)))
    };
    if !roadside.is_empty() {
        return roadside.iter().filter_map(beside).take(MOST_SPOTS).collect();
    }
    let anywhere =
        |_| spot(footpaths, (Vec2::from(draws.random::<[f32; 2]>()) - 0.5) * map.size(), None);
    (0..MOST_SPOTS).filter_map(anywhere).collect()
}

fn spot(footpaths: &Footpaths, at: Vec2, road: Option<Vec2>) -> Option<Spot> {
    let at = at.round();
    if (footpaths.map().size() / 2.0 - at.abs()).min_element() < EDGE_M {
        return None;
    }
    let has_room = |radius: f32| {
        (0..24_u8).all(|it| {
            footpaths
                .can_stand_at(at + Vec2::from_angle(it.into()) * radius * f32::from(it % 3) / 2.0)
        })
    };
    let is_clearing = has_room(LANDING_ROOM_M) && is_open_and_level(footpaths.map(), at);
    has_room(ROOM_M).then_some(Spot { at, road, is_clearing })
}

fn is_open_and_level(map: &Map, at: Vec2) -> bool {
    map.terrain().cover(at) != Cover::Wood
        && map.terrain().normal(at).y >= LANDING_SLOPE_COSINE
        && map.network().links_near(at, LANDING_ROOM_M).is_empty()
}

/// A site as a scenario writes it.
pub(super) fn xz(at: Vec2) -> String {
    format!("Xz{}", xz_text(at))
}
