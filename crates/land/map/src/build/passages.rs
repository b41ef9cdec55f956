//! Opens buildings for the passages, footbridges and foot tunnels that lead through them.

use glam::{Vec2, Vec3Swizzles};

use super::BuildReport;
use super::clear::{Disc, trim};
use super::clip::parts_within;
use crate::{Footway, FootwayKind, Footways, Scenery, Stretch, Terrain};

const PASSAGE_M: f32 = 2.4;
/// A passage goes on this far past its ends, since a building's boxes are a little larger than its outline.
const OVERRUN_M: f32 = 1.0;
/// The room that a man needs above a tunnel's floor.
const HEADROOM_M: f32 = 1.9;
const DISC_SPACING_M: f32 = 0.5;

pub(super) fn open(
    scenery: &mut Scenery,
    terrain: &Terrain,
    passages: &[Vec<Vec2>],
    report: &mut BuildReport,
) {
    let lines = passages.iter().flat_map(|it| parts_within(it.clone(), terrain.size() / 2.0));
    let passages = lines.map(|line| Footway::new(FootwayKind::Path, &overrun(line), PASSAGE_M));
    let is_built = |it: &&Footway| matches!(it.kind, FootwayKind::Bridge | FootwayKind::Tunnel);
    let built = scenery.footways.iter().filter(is_built);
    let built = built.map(|it| Footway { width: PASSAGE_M, ..it.clone() });
    let ways = Footways::new(&passages.chain(built).collect::<Vec<_>>());
    for building in std::mem::take(&mut scenery.buildings) {
        let (reach, roof) = (building.half_size.length(), building.floor_and_roof(terrain).1);
        let near = ways.within(building.centre - reach, building.centre + reach);
        let discs: Vec<_> = near.flat_map(|way| discs(way, roof)).collect();
        let parts = trim(building, &discs, terrain);
        if !matches!(parts[..], [only] if only.half_size == building.half_size) {
            report.buildings_opened.push(building.centre);
        }
        scenery.buildings.extend(parts);
    }
}

fn overrun(mut line: Vec<Vec2>) -> Vec<Vec2> {
    for (end, inner) in [(0, 1), (line.len() - 1, line.len() - 2)] {
        let outward = (line[end] - line[inner]).normalize_or_zero();
        line[end] += outward * OVERRUN_M;
    }
    line
}

/// The room that a way needs, but for where it is a deck above a roof.
fn discs(
    &Stretch { kind, ends: [from, to], width }: &Stretch,
    roof: f32,
) -> impl Iterator<Item = Disc> {
    let count = (from.distance(to) / DISC_SPACING_M).ceil().max(1.0);
    let points = (0..=count as u32).map(move |index| from.lerp(to, index as f32 / count));
    points.filter(move |at| kind != FootwayKind::Bridge || at.y < roof).map(move |at| Disc {
        at: at.xz(),
        radius: width / 2.0,
        top: if kind == FootwayKind::Tunnel { at.y + HEADROOM_M } else { f32::MAX },
    })
}
