//! Finds where the ground under a course is so uneven that a hull would strike it at speed.

use dragnet_map::{Foothold, Map};
use glam::{Vec2, Vec3};

/// How far to each side of the course the ground is tried: a little outside the widest hull.
const SIDE_M: f32 = 1.6;
/// The ground is looked for from this far above the course. A bridge overhead is higher.
const PROBE_M: f32 = 1.8;
/// The springs take up a bump as high as this.
const HARMLESS_M: f32 = 0.07;
/// The speed over a higher one is this divided by its height, and at least a crawl.
const SPEED_TIMES_HEIGHT: f32 = 0.22;
pub(crate) const CRAWL_SPEED: f32 = 1.3;
/// A bump's speed holds for this many points each way, from the nose's coming to the tail's leaving.
const HULL_POINTS: usize = 3;

/// The fastest that the ground allows at each point of a course, which is given with its heading
/// and whether it means to be on a road. Where it means to be and is not, he crawls.
pub(crate) fn speeds_over_bumps(
    map: &Map,
    points: impl Iterator<Item = (Vec3, Vec2, bool)>,
) -> Vec<f32> {
    let mut sides = [(-SIDE_M, Foothold::default()), (SIDE_M, Foothold::default())];
    let ground_beside = |(at, heading, is_road): (Vec3, Vec2, bool)| {
        let surfaces = sides.each_mut().map(|(metres, foothold)| {
            let aside = heading.perp() * *metres;
            map.surface_from(at + Vec3::new(aside.x, PROBE_M, aside.y), foothold)
        });
        (surfaces.map(|it| it.height), is_road && surfaces.iter().any(|it| !it.paved))
    };
    let (heights, strays): (Vec<[f32; 2]>, Vec<bool>) = points.map(ground_beside).unzip();
    let mut speeds = vec![f32::MAX; heights.len()];
    for (index, row) in (1usize..).zip(heights.windows(3)) {
        let bump_at = |side: usize| (row[1][side] - row[0][side].midpoint(row[2][side])).abs();
        let is_astray = strays[index - 1..=index + 1].iter().all(|&it| it);
        let bump = if is_astray { f32::MAX } else { bump_at(0).max(bump_at(1)) };
        if bump > HARMLESS_M {
            let near =
                index.saturating_sub(HULL_POINTS)..heights.len().min(index + HULL_POINTS + 1);
            for speed in &mut speeds[near] {
                *speed = speed.min((SPEED_TIMES_HEIGHT / bump).max(CRAWL_SPEED));
            }
        }
    }
    speeds
}
