//! The steps from lines on the map to decks and floors that can be walked from end to end.

use glam::{Vec3, Vec3Swizzles};

use super::graph::Graph;
use super::heights::Site;
use super::{banks, ramps};
use crate::build::BuildReport;
use crate::build::road_room::Rooms;
use crate::polyline::thin;
use crate::{FootwayKind, Map, Scenery};

const SLACK_M: f32 = 0.02;

pub(crate) fn fit(scenery: &mut Scenery, (map, rooms): (&Map, &Rooms), report: &mut BuildReport) {
    let Scenery { footways, buildings, .. } = scenery;
    let site = Site::new(map, rooms, buildings);
    for kind in [FootwayKind::Bridge, FootwayKind::Ford] {
        banks::reach_dry_ground(footways, kind, &site, report);
    }
    for at in footways.iter_mut().flat_map(|it| &mut it.along) {
        at.y = site.ground(at.xz());
    }
    let mut all_ramps = Vec::new();
    for kind in [FootwayKind::Bridge, FootwayKind::Tunnel] {
        let graph = Graph::new(footways.iter().filter(|it| it.kind == kind));
        let heights = site.heights(&graph, kind);
        all_ramps.extend(ramps::to_the_ground((&graph, &heights), kind, footways, &site));
        for (footway, line) in footways.iter_mut().filter(|it| it.kind == kind).zip(&graph.lines) {
            let point = |&node: &usize| {
                let at = graph.nodes[node].at;
                Vec3::new(at.x, heights[node], at.y)
            };
            footway.along = thin(&line.iter().map(point).collect::<Vec<_>>(), SLACK_M);
        }
    }
    for mut ramp in all_ramps {
        ramp.along = thin(&ramp.along, SLACK_M);
        footways.push(ramp);
    }
}
