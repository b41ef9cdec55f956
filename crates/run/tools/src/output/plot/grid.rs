//! Draws the coordinates that `Xz` takes.

use glam::{BVec2, Vec2};

use super::canvas::Canvas;
use super::style::Style;

const STEPS_M: [f32; 8] = [10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0];
const LEAST_GAP_PX: f32 = 80.0;

pub(super) fn draw_grid(canvas: &mut Canvas) {
    let step =
        STEPS_M.into_iter().find(|step| step * canvas.px_per_m >= LEAST_GAP_PX).unwrap_or(5000.0);
    let (min, max) = (canvas.min, canvas.max);
    for (axis, letter, is_axis) in
        [(0, 'x', BVec2::new(true, false)), (1, 'z', BVec2::new(false, true))]
    {
        let (first, last) = ((min[axis] / step).ceil() as i32, (max[axis] / step).floor() as i32);
        for value in (first..=last).map(|count| count as f32 * step) {
            let ends = [min, max].map(|end| Vec2::select(is_axis, Vec2::splat(value), end));
            canvas.draw("", Style::Line("#1d232a40", 0.7), [ends]);
            canvas.note(canvas.px(ends[0]) + Vec2::new(3.0, 2.0), &format!("{letter} {value}"));
        }
    }
}
