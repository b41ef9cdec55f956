//! Where everyone and everything is when a hunt begins.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::{Context, Result};
use dragnet_map::Map;
use glam::Vec2;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// From where he starts to each radio station, and the least between two stations.
const JOURNEY_M: Range<f32> = 1800.0..2600.0;
const STATIONS_APART_M: f32 = 1000.0;
/// Units are scattered within this of the middle of the ground that he must cross, and no nearer than that to him.
const SCATTER_M: f32 = 1600.0;
const HEAD_START_M: f32 = 800.0;
const EDGE_M: f32 = 400.0;
const TRIES: usize = 2000;

pub struct Layout {
    /// On a road, and so is each station. He makes for the first.
    pub start: Vec2,
    pub stations: Vec<Vec2>,
    /// The last two are on roads, so that a patrol and a jeep can start at the same spot.
    pub posts: Vec<Vec2>,
}

pub fn is_dry(map: &Map, at: Vec2) -> bool {
    map.contains(at) && !map.is_under_water(map.on_top(at))
}

pub fn within(centre: Vec2, metres: Range<f32>, draws: &mut ChaCha8Rng) -> Vec2 {
    let squares = metres.start * metres.start..metres.end * metres.end;
    centre + Vec2::from_angle(draws.random_range(0.0..TAU)) * draws.random_range(squares).sqrt()
}

impl Layout {
    pub fn draw(
        map: &Map,
        (stations, units): (usize, usize),
        draws: &mut ChaCha8Rng,
    ) -> Result<Self> {
        let network = map.network();
        let lines = network
            .main_links()
            .into_iter()
            .filter(|&it| !network.links()[it].bridge)
            .map(|it| network.line(it));
        let points = lines.flat_map(|line| line.steps(25.0).map(|along| line.point_at(along)));
        let roads: Vec<Vec2> =
            points.filter(|at| (at.abs() + EDGE_M).cmplt(map.size() / 2.0).all()).collect();
        let mut tries =
            (0..TRIES).filter_map(|_| Self::try_drawing(map, &roads, (stations, units), draws));
        tries.next().context("the map has no room for a hunt")
    }

    fn try_drawing(
        map: &Map,
        roads: &[Vec2],
        (count, units): (usize, usize),
        draws: &mut ChaCha8Rng,
    ) -> Option<Self> {
        let on_road = |draws: &mut ChaCha8Rng, fits: &dyn Fn(Vec2) -> bool| {
            (0..TRIES).filter_map(|_| roads.choose(draws).copied()).find(|&at| fits(at))
        };
        let (start, mut stations) = (on_road(draws, &|_| true)?, Vec::<Vec2>::new());
        while stations.len() < count {
            let fits = |at: Vec2| {
                JOURNEY_M.contains(&at.distance(start))
                    && stations.iter().all(|it| it.distance(at) >= STATIONS_APART_M)
            };
            stations.push(on_road(draws, &fits)?);
        }
        let middle = start.midpoint(stations.iter().sum::<Vec2>() / count as f32);
        let fits = |at: Vec2| {
            at.distance(middle) <= SCATTER_M
                && at.distance(start) >= HEAD_START_M
                && is_dry(map, at)
        };
        let mut posts = Vec::new();
        for index in 0..units {
            posts.push(match index + 2 < units {
                true => (0..TRIES)
                    .map(|_| within(middle, 0.0..SCATTER_M, draws))
                    .find(|&at| fits(at))?,
                false => on_road(draws, &fits)?,
            });
        }
        Some(Self { start, stations, posts })
    }
}
