//! The places where a vehicle is stranded: one of each kind, or a random one on a given map.

use anyhow::{Context, Result};
use clap::ValueEnum;
use dragnet_journey::path_through;
use dragnet_map::{
    Blueprint, Building, Cover, Direction, Hindrances, Line, Map, RoadClass, RoadSpot, RoutesTo,
    Terrain, Way,
};
use glam::{Vec2, Vec3Swizzles};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// The road that the traffic needs on each side of the site.
const REACH_M: f32 = 900.0;
/// A site on a given map has no way round that costs less than this.
const DETOUR_S: f32 = 180.0;
/// The road through it costs at most this from end to end, which rules out tracks and one-way roads.
const THROUGH_S: f32 = 400.0;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Kind {
    /// A road 6 m wide, over level ground.
    Wide,
    /// 3.5 m wide, over level ground.
    Narrow,
    /// A right angle of radius 25 m, with a house inside it.
    Bend,
    /// Beside a side road, with a house on each corner.
    Junction,
    /// 6 m wide, between rows of houses.
    Street,
    /// 4 m wide, between rows of houses.
    Lane,
    /// 6 m wide, and 60 m long.
    Bridge,
    /// 3.5 m wide, and 60 m long.
    NarrowBridge,
    /// 5 m wide, climbing at 6% across a slope of 50%.
    Hill,
    /// 6 m wide, and 120 m long.
    Tunnel,
}

/// A road with the site half way along it.
pub struct Site {
    pub road: Line,
    pub at: f32,
    pub width: f32,
}

impl Kind {
    pub fn build(self) -> Map {
        let height = |at: Vec2| match self {
            Self::Hill => 60.0 + 0.06 * at.x.clamp(-150.0, 150.0) + 0.5 * at.y.clamp(-60.0, 60.0),
            Self::Tunnel => 10.0 + (0.8 * (60.0 - at.x.abs())).clamp(0.0, 20.0),
            _ => 10.0,
        };
        let depth = if matches!(self, Self::Bend) { 2100.0 } else { 400.0 };
        let mut plan = Blueprint::new(Terrain::from_fn(Vec2::new(2100.0, depth), height));
        let road = |points: &[(f32, f32)]| {
            Way::new(RoadClass::Tertiary, points.iter().copied().map(Vec2::from).collect())
        };
        let stretch = |half: f32, width: f32, span: fn(Way) -> Way| {
            let middle = span(Way { width, ..road(&[(-half, 0.0), (half, 0.0)]) });
            vec![road(&[(-1000.0, 0.0), (-half, 0.0)]), middle, road(&[(half, 0.0), (1000.0, 0.0)])]
        };
        plan.ways = match self {
            Self::Wide | Self::Street => stretch(60.0, 6.0, |way| way),
            Self::Narrow => stretch(60.0, 3.5, |way| way),
            Self::Lane => stretch(50.0, 4.0, |way| way),
            Self::Hill => stretch(150.0, 5.0, |way| way),
            Self::Bridge => stretch(30.0, 6.0, Way::bridge),
            Self::NarrowBridge => stretch(30.0, 3.5, Way::bridge),
            Self::Tunnel => stretch(60.0, 6.0, Way::tunnel),
            Self::Junction => vec![
                road(&[(-1000.0, 0.0), (8.0, 0.0), (1000.0, 0.0)]),
                road(&[(8.0, 0.0), (8.0, 180.0)]),
            ],
            Self::Bend => {
                let arc = [(-17.7, -7.3), (-8.1, -5.4), (0.0, 0.0), (5.4, 8.1), (7.3, 17.7)];
                vec![road(&[&[(-1000.0, -7.3)], &arc[..], &[(7.3, 1000.0)]].concat())]
            }
        };
        let house = |(x, z)| Building {
            centre: Vec2::new(x, z),
            axis: Vec2::X,
            half_size: Vec2::new(5.0, 4.0),
            height: 6.0,
        };
        let rows = |aside: f32| {
            let row = (-3..=3_i8).map(|number| 12.0 * f32::from(number));
            row.flat_map(|x| [(x, -aside), (x, aside)]).map(house).collect()
        };
        plan.scenery.buildings = match self {
            Self::Street => rows(9.0),
            Self::Lane => rows(7.6),
            Self::Bend => vec![house((-10.0, 8.0))],
            Self::Junction => [(-6.0, 12.0), (22.0, 12.0), (2.0, -10.0)].map(house).into(),
            _ => Vec::new(),
        };
        if matches!(self, Self::Bridge | Self::NarrowBridge) {
            plan.terrain.cover_strip(Vec2::Y * -200.0, Vec2::Y * 200.0, 18.0, Cover::Water);
        }
        plan.build()
    }
}

impl Site {
    /// Near the middle of a map that [`Kind::build`] made.
    pub fn in_the_middle(map: &Map, rng: &mut ChaCha8Rng) -> Result<Self> {
        let spots: Vec<_> = map.spots_near(Vec2::ZERO, 3.0).collect();
        let (spot, _) = *spots.choose(rng).context("no road is in the middle")?;
        let site = Self::around(map, spot).context("the road is too short")?;
        Ok(Self { at: site.at + rng.random_range(-10.0..10.0), ..site })
    }

    /// Anywhere on the main roads where there is no cheap way round.
    pub fn anywhere(map: &Map, rng: &mut ChaCha8Rng) -> Result<Self> {
        let (network, links) = (map.network(), map.network().main_links());
        let draw = |_| {
            let &link = links.choose_weighted(rng, |&it| network.line(it).length()).ok()?;
            let along = rng.random_range(0.0..=network.line(link).length());
            let spot = RoadSpot {
                travel: dragnet_map::Travel { link, direction: Direction::Forward },
                along,
            };
            let site = Self::around(map, spot)?;
            let closures = [map.road_point(spot).at];
            let cost = |closures, sense: f32| {
                let [from, to] = [-sense, sense].map(|it| site.point(it * (REACH_M - 50.0)));
                let hindrances = Hindrances { closures, ..Default::default() };
                let routes = RoutesTo::avoiding(map, hindrances, (to, 5.0), |_, _| true);
                let costs = map.spots_near(from, 5.0).filter_map(|it| routes.cost_from(it.0));
                costs.fold(f32::INFINITY, f32::min)
            };
            let is_needed = |sense| {
                let through = cost(&[], sense);
                through < THROUGH_S && cost(&closures, sense) > through + DETOUR_S
            };
            (is_needed(1.0) && is_needed(-1.0)).then_some(site)
        };
        (0..5_000).find_map(draw).context("every long road has a cheap way round")
    }

    fn around(map: &Map, spot: RoadSpot) -> Option<Self> {
        let (path, lacking) = path_through(map, spot, (REACH_M, REACH_M));
        let road = Line::new(path.iter().map(|point| point.at.xz()).collect());
        (lacking < 1.0).then(|| Self { road, at: REACH_M, width: map.road_point(spot).width })
    }

    /// On the centre line, some metres past the site.
    pub fn point(&self, past: f32) -> Vec2 {
        self.road.point_at(self.at + past)
    }

    /// The compass bearing of the road there.
    pub fn bearing(&self, past: f32) -> f32 {
        let heading = self.road.heading_at(self.at + past);
        libm::atan2f(heading.x, -heading.y).to_degrees()
    }

    /// How far a point is past the site, and to the right of the centre line.
    pub fn locate(&self, point: Vec2) -> Vec2 {
        let along = self.road.project(point).along;
        let (on_line, heading) = self.road.point_and_heading_at(along);
        let aside = point.distance(on_line).copysign(heading.perp_dot(point - on_line));
        Vec2::new(along - self.at, aside)
    }
}
