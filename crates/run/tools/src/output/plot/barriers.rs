//! Draws barriers, gates, gaps, footways and compounds, in as much detail as the scale can show.

use dragnet_map::{BarrierKind, Block, FootwayKind, GateState, Map, simplified};
use dragnet_sim::BarrierStatus;
use glam::{Vec2, Vec3Swizzles};

use super::canvas::Canvas;
use super::style::Style;

/// From this scale on, which shows some 2 km, a plot has every barrier, and gates and paths.
const DETAILED_PX_PER_M: f32 = 0.45;
/// Below it, a barrier that spans less than this is left out. A town's garden walls would be a blot.
const LEAST_SPAN_PX: f32 = 6.0;
/// A gate is drawn at least this wide.
const LEAST_GATE_PX: f32 = 3.0;
/// A point is left out where that moves the line by less than this.
const TOLERANCE_PX: f32 = 0.4;

/// Walls and fences are blue, since roads are grey.
const WALL: &str = "#23237a";
const LOW_WALL: &str = "#6f78c8";
const FENCE: &str = "#2f4f8f";
const HEDGE: &str = "#2f7033";
const CLIFF: &str = "#8a5a2b";
const PATH: &str = "#a8703c";
const SHUT_GATE: &str = "#f59f00";
const OPEN_GATE: &str = "#1faa59";
const RING: &str = "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0m3 0a4 4 0 1 1 8 0a4 4 0 1 1-8 0";
const FRAME: &str = "M-9-9h18v18h-18zm3.5 3.5v11h11v-11z";

fn is_detailed(canvas: &Canvas) -> bool {
    canvas.px_per_m >= DETAILED_PX_PER_M
}

/// What the widths of lines are multiplied by.
fn boldness(canvas: &Canvas) -> f32 {
    (0.5 + 0.4 * canvas.px_per_m).clamp(0.6, 2.0)
}

/// They go under the roads.
pub(super) fn draw_paths(canvas: &mut Canvas, map: &Map) {
    if is_detailed(canvas) {
        let paths = footways(canvas, map, |kind| kind != FootwayKind::Bridge);
        canvas.draw("path", Style::Dashes(PATH, boldness(canvas), "5 2"), paths);
    }
}

pub(super) fn draw_barriers(canvas: &mut Canvas, map: &Map, status: &BarrierStatus) {
    let (bold, is_detailed) = (boldness(canvas), is_detailed(canvas));
    let kinds = [
        (BarrierKind::Cliff, ("cliff", Style::Dashes(CLIFF, 3.5 * bold, "1.2 1.2"))),
        (BarrierKind::Hedge, ("hedge", Style::Line(HEDGE, 1.6 * bold))),
        (BarrierKind::LowWall, ("low wall", Style::Line(LOW_WALL, 1.2 * bold))),
        (BarrierKind::Fence, ("fence", Style::Dashes(FENCE, 1.2 * bold, "2 1.5"))),
        (BarrierKind::Wall, ("wall", Style::Line(WALL, 1.6 * bold))),
    ];
    let least = if is_detailed { 0.0 } else { LEAST_SPAN_PX / canvas.px_per_m };
    for (kind, (name, style)) in kinds {
        let all = map.scenery().barriers.iter().filter(|it| it.kind == kind);
        let lines = all.filter(|it| span(&it.along) >= least);
        let lines: Vec<_> = lines.flat_map(|it| visible_parts(canvas, &it.along)).collect();
        canvas.draw(name, style, lines);
    }
    if is_detailed {
        let bridges = footways(canvas, map, |kind| kind == FootwayKind::Bridge);
        let style = Style::Line("#6b4423", (1.6 * canvas.px_per_m).clamp(2.0, 8.0));
        canvas.draw("footbridge or watchtower", style, bridges);
    }
    draw_gates(canvas, map, status);
    let gaps = status.gaps.iter().map(|&at| [at.into()]);
    canvas.draw("gap in a barrier", Style::Mark("#d0021b", RING), gaps);
    if !is_detailed {
        let compounds = map.scenery().compounds.iter().map(|it| [it.centre]);
        canvas.draw("compound", Style::Mark(WALL, FRAME), compounds);
    }
}

/// Where the scale is small, only those that have changed in play are drawn.
fn draw_gates(canvas: &mut Canvas, map: &Map, status: &BarrierStatus) {
    let (mut shut, mut open) = (Vec::new(), Vec::new());
    let leaf = |panel: &Block| {
        let reach = panel.plan.half_size.x.max(LEAST_GATE_PX / 2.0 / canvas.px_per_m);
        [-reach, reach].map(|along| panel.plan.centre + panel.plan.axis * along)
    };
    for (gate, panel) in map.panels().iter().filter_map(|it| Some((it.gate?, it))) {
        let changed = status.gates.get(&gate).copied();
        let first = || is_detailed(canvas).then(|| map.scenery().gates[gate as usize].state);
        match changed.or_else(first) {
            Some(GateState::Open) => open.push(leaf(panel)),
            Some(_) => shut.push(leaf(panel)),
            None => {}
        }
    }
    let width = (2.8 * boldness(canvas)).max(2.5);
    canvas.draw("gate, shut or locked", Style::Dashes(SHUT_GATE, width, "none"), shut);
    canvas.draw("gate, open", Style::Dashes(OPEN_GATE, width, "none"), open);
}

fn footways(canvas: &Canvas, map: &Map, is_wanted: fn(FootwayKind) -> bool) -> Vec<Vec<Vec2>> {
    let wanted = map.scenery().footways.iter().filter(|it| is_wanted(it.kind));
    let lines = wanted.map(|it| it.along.iter().map(|at| at.xz()).collect::<Vec<_>>());
    lines.flat_map(|line| visible_parts(canvas, &line)).collect()
}

fn span(line: &[Vec2]) -> f32 {
    let (low, high) =
        line.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    low.distance(high)
}

/// The stretches of a line that may be in the picture, with no more points than the scale needs.
fn visible_parts(canvas: &Canvas, line: &[Vec2]) -> Vec<Vec<Vec2>> {
    let may_show = |from: &Vec2, to: &Vec2| {
        from.min(*to).cmple(canvas.max).all() && from.max(*to).cmpge(canvas.min).all()
    };
    let parts = line.chunk_by(may_show).filter(|part| part.len() > 1);
    parts.map(|part| simplified(part, TOLERANCE_PX / canvas.px_per_m)).collect()
}
