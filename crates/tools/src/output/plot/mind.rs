//! Draws what HQ believes, and where its radio reaches.

use dragnet_sim::{HqView, Setup};
use glam::Vec2;

use super::canvas::{Canvas, DOT, Style};

const REACH_CELL_PX: f32 = 8.0;
const CIRCLE_POINTS: u16 = 72;
const MAX_LABELLED_BELIEFS: usize = 12;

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

pub(super) fn draw_beliefs(canvas: &mut Canvas, hq: &HqView) {
    for belief in &hq.beliefs {
        let (at, rim) = (Vec2::from(belief.at), [circle(belief.at.into(), belief.radius)]);
        canvas.draw("", Style::Wash("#d0021b", 0.12 * belief.confidence), &rim);
        canvas.draw("belief, at the end", Style::Line("#d0021b", 1.8), &rim);
        canvas.draw("", Style::Mark("#d0021b", DOT), [[at]]);
        if hq.beliefs.len() <= MAX_LABELLED_BELIEFS {
            canvas.label(
                at,
                &format!("{:.0}% sure, {:.0} m", belief.confidence * 100.0, belief.radius),
            );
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
