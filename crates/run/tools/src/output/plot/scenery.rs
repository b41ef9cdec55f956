//! Draws what a map holds.

use std::collections::BTreeMap;
use std::io;

use dragnet_map::{Link, Map, Mast, RoadClass};
use dragnet_sim::{BarrierStatus, Objective, Setup};
use glam::Vec2;

use super::barriers::{draw_barriers, draw_paths};
use super::canvas::Canvas;
use super::grid::draw_grid;
use super::relief::draw_relief;
use super::style::{DOT, INK, Style, TRIANGLE};

/// Below this scale, the marks and names of a compound's gate and tower would hide it.
const COMPOUND_PARTS_PX_PER_M: f32 = 3.0;

type RoadKind = (&'static str, &'static str, f32, fn(&Link) -> bool);

/// Name, colour, least width in pixels and which links, in the order of drawing.
const ROADS: [RoadKind; 6] = [
    ("track or service road", "#9a8c78", 0.7, |link| !link.class.is_public()),
    ("minor road", "#6c655c", 1.3, |link| {
        link.class.is_public() && link.class > RoadClass::Secondary
    }),
    ("main road", "#4a443e", 2.2, |link| link.class <= RoadClass::Secondary),
    ("bridge", "#111111", 4.5, |link| link.bridge),
    ("tunnel", "#b9b2a8", 2.4, |link| link.tunnel),
    ("closed road", "#e0452f", 1.5, |link| !link.is_open()),
];

pub(super) fn draw_map(canvas: &mut Canvas, map: &Map, barriers: &BarrierStatus) -> io::Result<()> {
    draw_relief(canvas, map.terrain())?;
    let (scenery, network) = (map.scenery(), map.network());
    let crowns = scenery.trees.iter().map(|tree| [tree.at, tree.at + Vec2::X * 0.5]);
    canvas.draw("tree", Style::Line("#4f8a4c", (5.0 * canvas.px_per_m).max(1.6)), crowns);
    canvas.draw(
        "power line",
        Style::Line("#7d76a8", 0.7),
        scenery.power_lines.iter().map(|line| &line.poles),
    );
    canvas.draw(
        "building",
        Style::Area("#a0604e"),
        scenery.buildings.iter().map(|building| building.corners()),
    );
    draw_paths(canvas, map);
    for (name, colour, least, is_of_kind) in ROADS {
        let links = network.links().iter().enumerate().filter(|(_, link)| is_of_kind(link));
        let style = Style::Line(colour, least * (3.0 * canvas.px_per_m).clamp(1.0, 3.0));
        canvas.draw(name, style, links.map(|(index, _)| network.line(index).points()));
    }
    draw_barriers(canvas, map, barriers);
    draw_grid(canvas);
    canvas.draw(
        "village",
        Style::Mark("#6c655c", "M-3-3h6v6h-6z"),
        map.labels().iter().map(|it| [it.at]),
    );
    map.labels().iter().for_each(|label| canvas.label(label.at, &label.name));
    Ok(())
}

/// A site that is a named place has its label from that.
pub(super) fn draw_objectives(canvas: &mut Canvas, objectives: &[Objective], setup: &Setup) {
    const RING: &str = "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0m3 0a7 7 0 1 1 14 0a7 7 0 1 1-14 0";
    for site in objectives.iter().flat_map(|it| it.sites.iter().chain(it.destinations())) {
        canvas.draw("objective", Style::Mark("#00898a", RING), [[site.at]]);
        if setup.places.get(&site.name).copied().or(setup.map.village(&site.name)) != Some(site.at)
        {
            canvas.label(site.at, &site.name);
        }
    }
}

pub(super) fn draw_landmarks(
    canvas: &mut Canvas,
    map: &Map,
    places: &BTreeMap<String, Vec2>,
    masts: &[Mast],
) {
    canvas.draw("relay mast", Style::Mark("#5b3f9e", TRIANGLE), masts.iter().map(|mast| [mast.at]));
    let is_part_of_compound = |name: &str| {
        let whole = name.rsplit_once('/').map(|it| it.0);
        map.scenery().compounds.iter().any(|it| Some(it.name.as_str()) == whole)
    };
    let has_room = canvas.px_per_m >= COMPOUND_PARTS_PX_PER_M;
    let places = places.iter().filter(|it| has_room || !is_part_of_compound(it.0));
    canvas.draw("place", Style::Mark(INK, DOT), places.clone().map(|(_, &at)| [at]));
    for (name, &at) in places {
        canvas.label(at, name);
    }
}
