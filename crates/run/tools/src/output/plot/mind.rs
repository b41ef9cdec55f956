//! Draws what HQ believes, and where its radio reaches.

use dragnet_sim::{HqView, Setup};
use glam::Vec2;

use super::canvas::Canvas;
use super::style::{CROSS, DOT, Style};

const REACH_CELL_PX: f32 = 8.0;
const CIRCLE_POINTS: u16 = 72;
const MAX_LABELLED_BELIEFS: usize = 12;
const MAX_LABELLED_TASKS: usize = 16;
/// The hottest cells that hold up to each share of the weight, and how they look.
const HEAT_BANDS: [(f32, &str, Style); 3] = [
    (0.4, "likely", Style::Wash("#e0101a", 0.7)),
    (0.75, "possible", Style::Wash("#ff7a00", 0.5)),
    (f32::MAX, "unlikely", Style::Wash("#ffd000", 0.35)),
];
const TASK_COLOUR: &str = "#0a2a55";

pub(super) fn draw_reach(canvas: &mut Canvas, setup: &Setup) {
    let (coverage, side) = (setup.coverage(), REACH_CELL_PX / canvas.px_per_m);
    let count = ((canvas.max - canvas.min) / side).ceil().as_uvec2();
    let mut strips = Vec::new();
    for row in 0..count.y {
        let corner = |column: usize| canvas.min + Vec2::new(column as f32, row as f32) * side;
        let is_deaf = |column: u32| {
            let at = corner(column as usize) + side / 2.0;
            !setup.map.is_under_water(setup.map.on_top(at)) && !coverage.reaches(at, false)
        };
        let mut column = 0;
        for run in (0..count.x).map(is_deaf).collect::<Vec<_>>().chunk_by(|a, b| a == b) {
            strips.extend(
                run[0].then(|| {
                    rectangle(corner(column), corner(column + run.len()) + Vec2::Y * side)
                }),
            );
            column += run.len();
        }
    }
    let style = Style::Wash("#23283a", 0.3);
    canvas.explain("out of HQ's radio reach", style);
    canvas.draw("", style, strips);
}

/// `swept` is the middle of every cell that was ever swept.
pub(super) fn draw_swept(canvas: &mut Canvas, swept: &[Vec2], side: f32) {
    let cells = || swept.iter().map(|&centre| rectangle(centre - side / 2.0, centre + side / 2.0));
    canvas.draw("swept cell", Style::Wash("#2fb8ff", 0.25), cells());
    canvas.draw("", Style::Line("#1f6fd0", 0.8), cells());
}

/// HQ's guesses at some second of the run.
pub(super) fn draw_heat(canvas: &mut Canvas, hq: &HqView, seconds: f64) {
    let (mut cells, mut held) = (hq.heat.iter().peekable(), 0.0);
    for (most, name, style) in HEAT_BANDS {
        let mut squares = Vec::new();
        while let Some(cell) = cells.next_if(|_| held < most) {
            let centre = Vec2::from(cell.centre);
            squares.push(rectangle(centre - cell.size / 2.0, centre + cell.size / 2.0));
            held += cell.share;
        }
        canvas.draw(&format!("guessed at {seconds:.0} s: {name}"), style, squares);
    }
}

/// Where HQ has sent each unit, and why.
pub(super) fn draw_tasks(canvas: &mut Canvas, hq: &HqView, seconds: f64) {
    let tasks: Vec<_> =
        hq.units.iter().filter_map(|unit| Some((unit, unit.task.as_ref()?))).collect();
    for (unit, task) in &tasks {
        let at = Vec2::from(task.at);
        canvas.draw("", Style::Line(TASK_COLOUR, 0.7), [[unit.at.into(), at]]);
        canvas.draw(&format!("task at {seconds:.0} s"), Style::Mark(TASK_COLOUR, CROSS), [[at]]);
        if tasks.len() <= MAX_LABELLED_TASKS {
            canvas.remark(at, format!("{}: {}", unit.name, task.why.replace('_', " ")));
        }
    }
}

pub(super) fn draw_beliefs(canvas: &mut Canvas, hq: &HqView) {
    for belief in hq.beliefs.iter().filter(|belief| belief.confidence > 0.0) {
        let (at, rim) = (Vec2::from(belief.at), [circle(belief.at.into(), belief.radius)]);
        canvas.draw("", Style::Wash("#d0021b", 0.12 * belief.confidence), &rim);
        canvas.draw("belief, at the end", Style::Line("#d0021b", 1.8), &rim);
        canvas.draw("", Style::Mark("#d0021b", DOT), [[at]]);
        if hq.beliefs.len() <= MAX_LABELLED_BELIEFS {
            let (age, sure) = (belief.age, belief.confidence * 100.0);
            canvas.remark(at, format!("reported {age:.0} s ago, {sure:.0}% sure"));
        }
    }
}

pub(super) fn circle(centre: Vec2, radius: f32) -> Vec<Vec2> {
    let angle = |step: u16| f32::from(step) * std::f32::consts::TAU / f32::from(CIRCLE_POINTS);
    (0..=CIRCLE_POINTS).map(|step| centre + Vec2::from_angle(angle(step)) * radius).collect()
}

fn rectangle(min: Vec2, max: Vec2) -> [Vec2; 5] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y), min]
}
