//! Chooses where the named places and villages stand.

use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::relief::{DRY_M, Relief};
use crate::{Label, compass_heading};

/// The stops of the coast road, clockwise. The river runs between the second and the third.
pub(super) const COAST_STOPS: [Option<&str>; 9] =
    [Some("harbour"), None, None, Some("helipad"), None, None, Some("prison"), None, None];
const VILLAGES: [&str; 6] = ["Alder", "Brack", "Cowley", "Dunmere", "Elmet", "Fenby"];
const CANDIDATES: usize = 60;

pub(super) struct Sites {
    /// One for each of `COAST_STOPS`; a stop with no name is a village.
    pub coast: Vec<Vec2>,
    pub hq: Vec2,
    pub radio_station: Vec2,
}

impl Sites {
    pub fn choose(relief: &Relief, rng: &mut ChaCha8Rng) -> Self {
        let bearing =
            |stop: f32| relief.river_bearing + (stop - 1.5) * 360.0 / COAST_STOPS.len() as f32;
        let coast = (0_u8..).zip(COAST_STOPS).map(|(stop, name)| {
            let inland = if name == Some("harbour") { 130.0..170.0 } else { 350.0..750.0 };
            smoothest(relief, 0.0, || {
                let seaward = compass_heading(bearing(stop.into()) + rng.random_range(-8.0..8.0));
                seaward * (shore_distance(relief, seaward) - rng.random_range(inland.clone()))
            })
        });
        let coast = coast.collect();
        let mut inland = |stop: f32, spread: f32, radii: std::ops::Range<f32>, lift: f32| {
            smoothest(relief, lift, || {
                let heading = compass_heading(bearing(stop) + rng.random_range(-spread..spread));
                heading * rng.random_range(radii.clone())
            })
        };
        let hq = inland(7.0, 60.0, 100.0..600.0, 0.05);
        Self { coast, hq, radio_station: inland(4.3, 14.0, 1_300.0..1_800.0, 0.15) }
    }

    pub fn villages(&self) -> impl Iterator<Item = Label> {
        let unnamed = COAST_STOPS.iter().zip(&self.coast).filter(|stop| stop.0.is_none());
        unnamed.zip(VILLAGES).map(|((_, &at), name)| Label { name: name.to_owned(), at })
    }

    pub fn all(&self) -> impl Iterator<Item = Vec2> {
        self.coast.iter().copied().chain([self.hq, self.radio_station])
    }
}

/// How far from the centre the sea first is, along a heading.
fn shore_distance(relief: &Relief, seaward: Vec2) -> f32 {
    let distances = (180..600).map(|step| step as f32 * 10.0);
    let is_sea = |at: Vec2| relief.height(at) < 0.0 && relief.river.project(at).away > 80.0;
    distances.into_iter().find(|&distance| is_sea(seaward * distance)).unwrap_or(3_000.0)
}

/// The drawn point with the evenest dry ground around it. `lift` is what a metre of height is worth.
fn smoothest(relief: &Relief, lift: f32, mut draw: impl FnMut() -> Vec2) -> Vec2 {
    let cost = |site: Vec2| {
        let centre = relief.height(site);
        let around = |radius: f32| {
            (0..8).map(move |i| relief.height(site + compass_heading(i as f32 * 45.0) * radius))
        };
        let wet = around(90.0).filter(|&height| height < DRY_M).count() as f32;
        around(180.0).map(|height| (height - centre).abs()).sum::<f32>() + wet * 100.0
            - centre * lift
    };
    let candidates = (0..CANDIDATES).map(|_| draw()).map(|site| (cost(site), site));
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::ZERO, |(_, site)| site)
}
