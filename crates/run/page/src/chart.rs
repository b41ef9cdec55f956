//! The map, as the page draws it. It holds nothing that a player's client is not sent.

use std::io;

use dragnet_map::{BarrierKind, Block, FootwayKind, GateState, Link, Map, RoadClass, simplified};
use dragnet_sim::Setup;
use glam::{Vec2, Vec3Swizzles};
use serde_json::{Value, json};

use crate::marks::steps;
use crate::packing::gzipped;
use crate::relief::{AREAS, Line, contours, outlines, shade};

/// How far a line may stray, in metres: what was sampled from the terrain, and what was built.
const SAMPLED_SLACK_M: f32 = 2.2;
const BUILT_SLACK_M: f32 = 0.15;

/// As JSON in gzip. `web/types.d.ts` describes it.
pub fn chart(setup: &Setup) -> io::Result<Vec<u8>> {
    let (map, scenery) = (&*setup.map, setup.map.scenery());
    let (shade, shade_step) = shade(map.terrain())?;
    let areas =
        AREAS.into_iter().zip(outlines(map)).map(|(name, it)| (name, lines(it, SAMPLED_SLACK_M)));
    let barriers = BarrierKind::ALL.map(|kind| {
        let own = scenery.barriers.iter().filter(|it| it.kind == kind);
        (kind.word(), lines(own.map(|it| it.along.clone()), BUILT_SLACK_M))
    });
    let footways = |is_bridge: bool| {
        let own =
            scenery.footways.iter().filter(|it| (it.kind == FootwayKind::Bridge) == is_bridge);
        lines(own.map(|it| it.along.iter().map(|at| at.xz()).collect()), BUILT_SLACK_M)
    };
    let others = [
        ("contour", lines(contours(map.terrain()), SAMPLED_SLACK_M)),
        ("building", lines(scenery.buildings.iter().map(|it| it.corners().into()), 0.0)),
        ("path", footways(false)),
        ("footbridge", footways(true)),
    ];
    let hulls = setup
        .catalog
        .vehicles
        .iter()
        .map(|(name, it)| (name, [it.chassis.width, it.chassis.length]));
    let chart = json!({
        "size": map.size(),
        "credit": map.credit(),
        "shade": shade,
        "shadeStep": shade_step,
        "lines": Value::from_iter(areas.chain(barriers).chain(others)),
        "roads": Value::from_iter(map.network().links().iter().enumerate().map(|it| road(map, it))),
        "trees": packed(&Vec::from_iter(scenery.trees.iter().map(|it| it.at))),
        "gates": Value::from_iter(map.panels().iter().filter_map(|it| gate(map, it))),
        "lamps": Vec::from_iter(scenery.compounds.iter().map(|it| steps(it.lamp.xz()))),
        "names": Value::from_iter(named_places(setup).map(|(name, at)| json!([name, steps(at)]))),
        "hq": steps(setup.hq()),
        "hulls": Value::from_iter(hulls),
        "flareRadius": setup.rules.lights.flare_radius,
        "searchRadius": setup.rules.flight.light_radius,
    });
    gzipped(&chart)
}

/// Villages and places, without the parts of a compound.
pub(crate) fn named_places(setup: &Setup) -> impl Iterator<Item = (String, Vec2)> {
    let villages = setup.map.labels().iter().map(|it| (it.name.clone(), it.at));
    let is_own = |name: &str| !name.contains('/') && setup.map.village(name).is_none();
    let places = setup.places.iter().filter(move |it| is_own(it.0));
    let spelt = |name: &str| if name == "hq" { "HQ".to_owned() } else { name.replace('_', " ") };
    places.map(move |(name, &at)| (spelt(name), at)).chain(villages)
}

fn road(map: &Map, (index, link): (usize, &Link)) -> Value {
    let kind = match link.class {
        _ if link.tunnel => "tunnel",
        class if class <= RoadClass::Secondary => "main",
        class if class.is_public() => "minor",
        _ => "track",
    };
    let line = packed(&simplified(map.network().line(index).points(), BUILT_SLACK_M));
    json!([kind, link.width.round(), line])
}

fn gate(map: &Map, panel: &Block) -> Option<Value> {
    let (index, plan) = (panel.gate?, panel.plan);
    let ends = [-1.0, 1.0].map(|side| steps(plan.centre + plan.axis * plan.half_size.x * side));
    let is_open = map.scenery().gates.get(index as usize)?.state == GateState::Open;
    Some(json!({ "index": index, "ends": ends, "isOpen": is_open }))
}

fn lines(all: impl IntoIterator<Item = Line>, slack: f32) -> Value {
    // A speck thins to nothing, and is kept as it is.
    let thinned = |line: Line| {
        Some(simplified(&line, slack))
            .filter(|it| it.len() > 3 || it.first() != it.last())
            .unwrap_or(line)
    };
    all.into_iter().map(|line| packed(&thinned(line))).collect()
}

/// Each point as its steps from the one before.
fn packed(points: &[Vec2]) -> Vec<i32> {
    let pairs = [&Vec2::ZERO].into_iter().chain(points).zip(points);
    let step = |(from, to): ([i32; 2], [i32; 2])| [to[0] - from[0], to[1] - from[1]];
    pairs.flat_map(|(&from, &to)| step((steps(from), steps(to)))).collect()
}
