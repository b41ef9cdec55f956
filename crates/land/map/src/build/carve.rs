//! Cuts and fills the terrain so that it meets each ribbon and stays under it.

use glam::{Vec2, Vec3Swizzles};

use crate::ribbon::{SKIRT_M, Segment};
use crate::{Cover, Ribbon, Station, Terrain, nearest_on_segment};

/// How far the verge lies below the pavement.
const VERGE_DROP_M: f32 = 0.12;
/// The least gap between pavement and terrain.
const CLEARANCE_M: f32 = 0.04;
/// Level ground beyond the shoulder. A cut needs more, as no cell under the road may climb its bank.
const CUT_VERGE_M: f32 = 4.5;
const FILL_VERGE_M: f32 = 3.0;
const REACH_M: f32 = 44.0;
/// How far past a segment's end its grade is taken to carry on.
const GRADE_REACH_M: f32 = 9.0;
const PROBE_SPACING_M: f32 = 0.7;

pub(super) fn carve(terrain: &mut Terrain, ribbons: &[Ribbon]) {
    let open = Segment::all(ribbons).into_iter().filter(|segment| !segment.is_tunnel(ribbons));
    let segments: Vec<[Station; 2]> = open.map(|segment| segment.ends(ribbons)).collect();
    // Cuts come last, so that no embankment buries a lower road.
    for ends in segments.iter().filter(|ends| !ends[0].bridge && !ends[1].bridge) {
        for (index, road, beyond) in surroundings(terrain, ends) {
            let least = road - VERGE_DROP_M - bank_rise(beyond - FILL_VERGE_M);
            if terrain.heights[index] < least {
                terrain.heights[index] = least;
                if terrain.cover[index] == Cover::Water {
                    terrain.cover[index] = Cover::Open;
                }
            }
        }
    }
    for ends in &segments {
        for (index, road, beyond) in surroundings(terrain, ends) {
            let most = road - VERGE_DROP_M + bank_rise(beyond - CUT_VERGE_M);
            terrain.heights[index] = terrain.heights[index].min(most);
            if beyond < CUT_VERGE_M && terrain.cover[index] != Cover::Water {
                terrain.cover[index] = Cover::Open;
            }
        }
    }
    for ends in &segments {
        shave_under(terrain, ends);
    }
}

/// A bank steepens as it goes, so that it meets even a mountainside within reach.
fn bank_rise(distance: f32) -> f32 {
    let distance = distance.max(0.0);
    distance * (0.45 + 0.025 * distance)
}

/// Each vertex near a segment, the road's height beside it, and its distance beyond the shoulder.
fn surroundings(
    terrain: &Terrain,
    &[from, to]: &[Station; 2],
) -> impl Iterator<Item = (usize, f32, f32)> + use<> {
    let (a, b) = (from.at.xz(), to.at.xz());
    let length = a.distance(b).max(0.01);
    let (heading, grade) = ((b - a) / length, (to.at.y - from.at.y) / length);
    let half_span = from.half_span().max(to.half_span());
    let bank = (from.bank + to.bank) / 2.0;
    terrain.vertices_within(a.min(b) - REACH_M, a.max(b) + REACH_M).map(move |(index, at)| {
        let along = (at - a).dot(heading).clamp(-GRADE_REACH_M, length + GRADE_REACH_M);
        let reach = half_span + CUT_VERGE_M;
        let aside = heading.perp_dot(at - a).clamp(-reach, reach);
        let beyond = nearest_on_segment(at, a, b).0.distance(at) - half_span;
        (index, from.at.y + grade * along + bank * aside, beyond)
    })
}

/// Lowers any cell that still shows through the pavement.
fn shave_under(terrain: &mut Terrain, [from, to]: &[Station; 2]) {
    let size = Vec2::new(from.at.distance(to.at), 2.0 * (from.half_span() + SKIRT_M));
    let probes = (size / PROBE_SPACING_M).ceil().max(Vec2::ONE);
    for across in 0..=probes.y as u32 {
        let side = across as f32 / probes.y * 2.0 - 1.0;
        let [start, end] = [from, to].map(|station| station.across(side * station.half_span()));
        for along in 0..=probes.x as u32 {
            let probe = start.lerp(end, along as f32 / probes.x);
            let excess = terrain.height(probe.xz()) + CLEARANCE_M - probe.y;
            if excess > 0.0 {
                for index in terrain.triangle_at(probe.xz()) {
                    terrain.heights[index] -= excess;
                }
            }
        }
    }
}
