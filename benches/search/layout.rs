//! Where everyone and everything is when a hunt begins.

use std::f32::consts::TAU;
use std::ops::Range;

use anyhow::{Context, Result};
use dragnet_map::Map;
use dragnet_sim::Setup;
use dragnet_tools::new_mission::add_masts;
use glam::Vec2;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

pub const UNITS: usize = 8;
/// From where he starts to each radio station, and the least between two stations.
const JOURNEY_M: Range<f32> = 1800.0..2600.0;
const STATIONS_APART_M: f32 = 1000.0;
/// So many units start behind him, this far off, as those round a prison would.
const BEHIND: (usize, Range<f32>) = (3, 450.0..1000.0);
/// The others are anywhere within this of the middle of the ground that he must cross, and no nearer than that to him.
const SCATTER_M: f32 = 1800.0;
const HEAD_START_M: f32 = 800.0;
const EDGE_M: f32 = 400.0;
const TRIES: usize = 2000;

/// All of it is on roads, and within the radio's reach.
pub struct Layout {
    pub start: Vec2,
    /// He makes for the first.
    pub stations: Vec<Vec2>,
    /// Those behind him come first.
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
    /// The setup gets the places, and the masts that `dragnet new` would put up for them.
    pub fn draw(setup: &mut Setup, stations: usize, draws: &mut ChaCha8Rng) -> Result<Self> {
        let (base, network) = (setup.clone(), setup.map.network());
        let lines = network
            .main_links()
            .iter()
            .copied()
            .filter(|&it| !network.links()[it].bridge)
            .map(|it| network.line(it));
        let points = lines.flat_map(|line| line.steps(25.0).map(|along| line.point_at(along)));
        let roads: Vec<Vec2> =
            points.filter(|at| (at.abs() + EDGE_M).cmplt(base.map.size() / 2.0).all()).collect();
        let mut tries = (0..TRIES).filter_map(|_| {
            *setup = base.clone();
            Self::try_drawing(setup, &roads, stations, draws)
        });
        tries.next().context("the map has no room for a hunt")
    }

    fn try_drawing(
        setup: &mut Setup,
        roads: &[Vec2],
        count: usize,
        draws: &mut ChaCha8Rng,
    ) -> Option<Self> {
        let mut on_road = |fits: &dyn Fn(Vec2) -> bool| {
            (0..TRIES).filter_map(|_| roads.choose(draws).copied()).find(|&at| fits(at))
        };
        let (start, mut stations) = (on_road(&|_| true)?, Vec::<Vec2>::new());
        while stations.len() < count {
            stations.push(on_road(&|at| {
                JOURNEY_M.contains(&at.distance(start))
                    && stations.iter().all(|it| it.distance(at) >= STATIONS_APART_M)
            })?);
        }
        let places = [setup.hq(), start].into_iter().chain(stations.iter().copied());
        let names = ["hq", "start", "radio_station", "second", "third"].map(str::to_owned);
        setup.places = names.into_iter().zip(places).collect();
        add_masts(setup);

        let (coverage, ahead) = (setup.coverage(), stations.iter().sum::<Vec2>() / count as f32);
        let mut posts = Vec::<Vec2>::new();
        while posts.len() < UNITS {
            let is_placed = |at: Vec2| match posts.len() < BEHIND.0 {
                true => {
                    BEHIND.1.contains(&at.distance(start))
                        && (at - start).dot(stations[0] - start) < 0.0
                }
                false => {
                    at.distance(start.midpoint(ahead)) <= SCATTER_M
                        && at.distance(start) >= HEAD_START_M
                }
            };
            let is_apart =
                |at: Vec2| posts.iter().chain(&stations).all(|it| it.distance(at) > 120.0);
            posts
                .push(on_road(&|at| is_placed(at) && is_apart(at) && coverage.reaches(at, false))?);
        }
        coverage.reaches(start, false).then_some(Self { start, stations, posts })
    }
}
