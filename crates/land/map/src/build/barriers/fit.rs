//! The steps that leave every road and path a way through.

use glam::Vec3Swizzles;

use super::gaps::{self, Openings};
use super::gates;
use super::roadside::Roadside;
use crate::build::BuildReport;
use crate::build::road_room::Rooms;
use crate::polyline::{densify, thin};
use crate::{Barrier, Scenery, Terrain};

/// Barriers are worked on in segments no longer than this, so that few things are near each.
const SEGMENT_M: f32 = 16.0;
const SLACK_M: f32 = 0.02;
/// What is shorter than this, once gaps are cut, is left out.
const SCRAP_M: f32 = 0.2;

pub(crate) fn fit(
    scenery: &mut Scenery,
    (terrain, rooms): (&Terrain, &Rooms),
    openings: &Openings,
    report: &mut BuildReport,
) {
    for barrier in &mut scenery.barriers {
        barrier.along = densify(&barrier.along, |_| SEGMENT_M);
    }
    gaps::open_at(&mut scenery.barriers, &openings.gaps);
    gates::stand_on_paths(scenery);
    let roadside = Roadside { terrain, rooms };
    let posts = roadside.clear(&mut scenery.barriers, report);
    gates::follow_barriers(scenery, &roadside, &posts, openings.gates_span_open_roads);
    gaps::open_for_paths(scenery, terrain, &openings.driveways, report);
    scenery.barriers.retain(|barrier| barrier.length() >= SCRAP_M);
    scenery.barriers.iter_mut().for_each(Barrier::thin);
    gates::drop_strays(scenery, report);
}

impl Barrier {
    /// Takes out the points that its straight stretches do not need.
    fn thin(&mut self) {
        let points: Vec<_> = self.along.iter().map(|at| at.extend(0.0)).collect();
        // The second pass takes out the points at which the first took the line in runs.
        self.along = thin(&thin(&points, SLACK_M), SLACK_M).into_iter().map(|at| at.xy()).collect();
    }
}
