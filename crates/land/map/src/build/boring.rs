//! Takes tunnels under the ground, and decides where they come out of it.

use glam::{Vec3, Vec3Swizzles};

use super::overlaps::{Overlap, file_segments};
use super::solver::{Bound, LeastSquares};
use crate::ribbon::{SKIRT_M, Segment};
use crate::{OTHER_LEVEL_M, Ribbon, Station, TUNNEL_HEIGHT_M, Terrain, nearest_on_segment};

/// A tunnel is bored where it has this much ground over its pavement, and is a cutting elsewhere.
const BORED_DEPTH_M: f32 = 6.5;
/// One that is longer than this dives from its ends at that grade, until it is this deep.
const DIVE: (f64, f64, f64) = (150.0, 0.07, 7.5);
/// How far the cutting of a road takes the ground off a tunnel that meets it.
const BARED_M: f32 = 14.0;

/// The height that each station is drawn to: the ground's, but no higher than an even grade from
/// one end of a tunnel to the other. The hill above would draw a tunnel up into a hump.
pub(super) fn beds(terrain: &Terrain, stations: &[Station]) -> Vec<f32> {
    let ground = |station: &Station| terrain.height(station.at.xz());
    let of_run = |run: &[Station]| -> Vec<f32> {
        let [from, to] = [0, run.len() - 1].map(|end| ground(&run[end]));
        let even = |index: usize| from + (to - from) * index as f32 / (run.len() - 1).max(1) as f32;
        let roof = |index| if run[0].tunnel { even(index) } else { f32::MAX };
        run.iter().enumerate().map(|(index, station)| ground(station).min(roof(index))).collect()
    };
    stations.chunk_by(|a, b| a.tunnel == b.tunnel).flat_map(of_run).collect()
}

/// Takes long tunnels under ground that has no hill for them to pass through. Their heights are every
/// other unknown from `first`.
pub(super) fn dive(
    terrain: &Terrain,
    problem: &mut LeastSquares,
    first: usize,
    stations: &[Station],
) {
    let (mut height, (long, grade, deepest)) = (first, DIVE);
    for run in stations.chunk_by(|a, b| a.tunnel == b.tunnel) {
        let gaps = || run.windows(2).map(|it| f64::from(it[0].at.xz().distance(it[1].at.xz())));
        let (length, mut along) = (gaps().sum::<f64>(), 0.0);
        for (index, gap) in gaps().enumerate().filter(|_| run[0].tunnel && length > long) {
            let depth = (grade * f64::min(along, length - along)).min(deepest);
            let max = f64::from(terrain.height(run[index].at.xz())) - depth;
            let bound = Bound { min: f64::MIN, max, stiffness: 2.0, strength: 10.0 };
            problem.bound(&[(height + index * 2, 1.0)], bound);
            along += gap;
        }
        height += run.len() * 2;
    }
}

/// Leaves as tunnel only what lies between the first and the last deep station of each.
pub(super) fn open_shallow_ends(terrain: &Terrain, stations: &mut [Station]) {
    let is_shallow = |it: &&mut Station| terrain.height(it.at.xz()) < it.at.y + BORED_DEPTH_M;
    for run in stations.chunk_by_mut(|a, b| a.tunnel == b.tunnel) {
        run.iter_mut().take_while(is_shallow).for_each(|station| station.tunnel = false);
        run.iter_mut().rev().take_while(is_shallow).for_each(|station| station.tunnel = false);
    }
}

/// Makes a tunnel a cutting where it has been brought up to meet a road in the open. That road's
/// own cutting would leave its walls standing free, where no driver looks for them.
pub(super) fn open_where_merged<'a>(
    ribbons: &mut [Ribbon],
    merged: impl Iterator<Item = &'a Overlap>,
) {
    let sides = merged.flat_map(|it| {
        let (own, other) = ((it.ribbon, it.station), (it.other.ribbon, it.other.station));
        [(own, other), (other, own)]
    });
    let station = |(ribbon, station): (usize, usize)| ribbons[ribbon].stations[station];
    let bared = sides.filter(|&(own, other)| station(own).tunnel && !station(other).tunnel);
    let spots: Vec<Vec3> = bared.map(|(own, _)| station(own).at).collect();
    for station in ribbons.iter_mut().flat_map(|it| &mut it.stations).filter(|it| it.tunnel) {
        station.tunnel = !spots.iter().any(|spot| {
            spot.distance(station.at) < BARED_M && (spot.y - station.at.y).abs() < OTHER_LEVEL_M
        });
    }
}

/// Makes a road a bridge where the ground beside it is cut so low that its skirt would hang into a tunnel.
pub(super) fn bridge_over_tunnels(terrain: &Terrain, ribbons: &mut [Ribbon]) {
    let (segments, buckets) = file_segments(ribbons);
    let hangs_into = |tunnel: Segment, foot: Vec3, edge: Vec3| {
        let [from, to] = tunnel.ends(ribbons);
        let (spot, along) = nearest_on_segment(foot.xz(), from.at.xz(), to.at.xz());
        let roof = from.at.lerp(to.at, along).y + TUNNEL_HEIGHT_M;
        spot.distance(foot.xz()) < from.half_span() + SKIRT_M && (foot.y..edge.y).contains(&roof)
    };
    let hangs = |station: &Station| {
        let [left_foot, left, right, right_foot] = station.section(terrain);
        [(left_foot, left), (right_foot, right)].into_iter().any(|(foot, edge)| {
            let near = buckets.at(foot.xz()).iter().map(|&index| segments[index as usize]);
            near.filter(|it| it.is_tunnel(ribbons)).any(|tunnel| hangs_into(tunnel, foot, edge))
        })
    };
    let spans: Vec<Segment> =
        segments.iter().copied().filter(|it| it.ends(ribbons).iter().any(hangs)).collect();
    for Segment { ribbon, station } in spans {
        ribbons[ribbon].stations[station..=station + 1].iter_mut().for_each(|it| it.bridge = true);
    }
}
