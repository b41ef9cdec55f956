//! Puts barriers, gates and paths onto a blueprint.

use std::collections::BTreeSet;

use dragnet_map::{Barrier, Blueprint, Footway, FootwayKind, Gate, Georef, LonLat};
use glam::Vec2;

use crate::features::Features;
use crate::notes::{Notes, Remark};
use crate::placing::project;
use crate::rings::key;

/// The error says what is past its limit.
pub(crate) fn place(
    features: &Features,
    georef: Georef,
    blueprint: &mut Blueprint,
    notes: &mut Notes,
) -> Result<(), String> {
    let Blueprint { scenery, openings, terrain, .. } = blueprint;
    for (line, barrier) in each_once(&features.barriers, |it| it.kind as u8) {
        scenery.barriers.push(Barrier { along: project(georef, line), ..*barrier });
    }
    let fords: BTreeSet<_> = features.fords.iter().copied().map(key).collect();
    for (line, path) in each_once(&features.paths, |it| it.kind as u8) {
        let is_ford =
            path.kind == FootwayKind::Path && line.iter().any(|&at| fords.contains(&key(at)));
        let kind = if is_ford { FootwayKind::Ford } else { path.kind };
        scenery.footways.push(Footway::new(kind, &project(georef, line), path.width));
    }
    let all = |lines: &[Vec<LonLat>]| lines.iter().map(|line| project(georef, line)).collect();
    openings.driveways = all(&features.driveways);
    openings.passages = all(&features.passages);
    openings.gaps = project(georef, &features.ways_through);
    let is_on_map = |at: &Vec2| at.abs().cmple(terrain.size() / 2.0).all();
    openings.gaps.retain(is_on_map);

    let open_roads = features.roads.iter().filter(|road| !road.1.is_barred);
    let mut in_traffic: BTreeSet<_> = open_roads.flat_map(|it| &it.0).map(|&at| key(at)).collect();
    for &at in &features.bollards {
        in_traffic.remove(&key(at));
    }
    // From north to south, so that the files' order makes no difference to the names.
    let mut gates: Vec<_> = features.gates.iter().collect();
    gates.sort_by(|a, b| b.0.lat.total_cmp(&a.0.lat).then(a.0.lon.total_cmp(&b.0.lon)));
    gates.dedup_by_key(|gate| key(gate.0));
    for &(place, width, state) in gates {
        let at = georef.to_xz(place);
        if in_traffic.contains(&key(place)) {
            notes.remark(Remark::GateOnRoad, place);
        } else if is_on_map(&at) {
            let name = format!("gate-{}", scenery.gates.len() + 1);
            scenery.gates.push(Gate { name, at, width, state });
        }
    }
    scenery.clip(terrain.size());
    scenery.check_limits()
}

/// In an order of their own. Files that overlap repeat lines, and some exports write a ring as a polygon too.
fn each_once<T>(lines: &[(Vec<LonLat>, T)], kind: impl Fn(&T) -> u8) -> Vec<&(Vec<LonLat>, T)> {
    let identity = |(line, what): &(Vec<LonLat>, T)| {
        let mut segments: Vec<_> = line
            .windows(2)
            .map(|it| [key(it[0]).min(key(it[1])), key(it[0]).max(key(it[1]))])
            .collect();
        segments.sort_unstable();
        (segments, kind(what))
    };
    let mut known: Vec<_> = lines.iter().map(|it| (identity(it), it)).collect();
    known.sort_by(|a, b| a.0.cmp(&b.0));
    known.dedup_by(|a, b| a.0 == b.0);
    known.into_iter().map(|it| it.1).collect()
}
