//! Adds relay masts until HQ's radio reaches a mission's places, and the ground between them.

use dragnet_map::Mast;
use dragnet_sim::Setup;
use glam::Vec2;

const HEIGHT_M: f32 = 30.0;
const MOST_MASTS: usize = 24;
/// A mast stands on the highest ground within one of these of where it is wanted.
const HILL_SEARCH_M: [f32; 3] = [0.0, 150.0, 400.0];
/// How far along the way from HQ to a place a mast is tried.
const SHARES: [f32; 5] = [1.0, 0.8, 0.6, 0.4, 0.2];

/// Gives those that it has added to the setup.
pub fn add_masts(setup: &mut Setup) -> Vec<Mast> {
    let (before, places) = (setup.masts.len(), Vec::from_iter(setup.places.values().copied()));
    let between = places
        .iter()
        .enumerate()
        .flat_map(|(index, one)| places[..index].iter().map(|other| one.midpoint(*other)));
    let is_dry = |at: &Vec2| !setup.map.is_under_water(setup.map.on_top(*at));
    let mut wanted: Vec<Vec2> = places.iter().copied().chain(between.filter(is_dry)).collect();
    while setup.masts.len() < before + MOST_MASTS {
        let coverage = setup.coverage();
        wanted.retain(|&at| !coverage.reaches(at, false));
        let Some(&target) = wanted.first() else { break };
        match best_mast(setup, target, &wanted) {
            Some(mast) => setup.masts.push(mast),
            None => _ = wanted.remove(0),
        }
    }
    setup.masts[before..].to_vec()
}

/// One that reaches the target and the most else, or failing that the nearest to it that has a path to HQ.
fn best_mast(setup: &Setup, target: Vec2, wanted: &[Vec2]) -> Option<Mast> {
    let spots = SHARES.into_iter().map(|share| setup.hq().lerp(target, share));
    let spots = spots
        .flat_map(|at| HILL_SEARCH_M.into_iter().filter_map(move |reach| summit(setup, at, reach)));
    let fresh =
        spots.filter(|at| setup.masts.iter().all(|mast| mast.at.distance(*at) > HILL_SEARCH_M[1]));
    let judged = fresh.filter_map(|at| {
        let (mast, mut with_it) = (Mast { at, height: HEIGHT_M }, setup.clone());
        with_it.masts.push(mast);
        let coverage = with_it.coverage();
        let gain = match coverage.reaches(target, false) {
            true => wanted.iter().filter(|&&at| coverage.reaches(at, false)).count(),
            false => 0,
        };
        coverage.reaches(at, false).then_some((gain, -at.distance(target), mast))
    });
    judged.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2)
}

fn summit(setup: &Setup, centre: Vec2, reach: f32) -> Option<Vec2> {
    let map = &setup.map;
    let around = (0..32_u8)
        .map(|it| (centre + Vec2::from_angle(it.into()) * reach * f32::from(it % 4) / 3.0).round());
    let firm = around.filter(|&at| map.contains(at) && !map.is_under_water(map.on_top(at)));
    firm.max_by(|a, b| map.terrain().height(*a).total_cmp(&map.terrain().height(*b)))
}
