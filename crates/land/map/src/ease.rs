//! Finds the line that a truck can take through corners too sharp for it.
//!
//! Roads are flared along this line and drivers follow it, so the pavement is where the wheels go.

use glam::Vec2;

use crate::Line;

/// The tightest radius of an eased line: a little over what a six-wheel truck's rear axles can do.
pub const TURN_RADIUS_M: f32 = 10.0;
/// Roughly how far apart the points of an eased line are.
pub const EASED_SPACING_M: f32 = 2.5;

const STRIDES: [usize; 3] = [4, 2, 1];
const MAX_SWEEPS: usize = 600;
const TOUCH_UP_SWEEPS: usize = 100;
/// A bend is left alone once it is within this share of the limit, or as near as f32 can tell.
const SETTLED_SHARE: f32 = 0.02;
const SETTLED_M: f32 = 0.002;
const OVER_RELAXATION: f32 = 1.5;

/// An eased line, with the distance along the source line that each point came from.
pub struct Eased {
    pub points: Vec<Vec2>,
    pub sources: Vec<f32>,
}

/// Resamples a line and opens its corners to [`TURN_RADIUS_M`].
pub fn ease(line: &Line) -> Eased {
    let sources: Vec<f32> = line.steps(EASED_SPACING_M).collect();
    let mut points: Vec<Vec2> = sources.iter().map(|&along| line.point_at(along)).collect();
    open_corners(&mut points, &STRIDES, MAX_SWEEPS);
    Eased { points, sources }
}

/// Takes out the small kinks that shifting an eased line has put into it.
pub fn ease_in_place(points: &mut [Vec2]) {
    open_corners(points, &[1], TOUCH_UP_SWEEPS);
}

/// Opens the corners of an evenly spaced line. Like a driver, it swings wide and cuts the apex.
fn open_corners(points: &mut [Vec2], strides: &[usize], sweeps: usize) {
    let count = points.len();
    // Stretches that may still be too tight, in order and apart.
    let (mut unsettled, mut disturbed) = (vec![(0, count)], Vec::new());
    for sweep in 0..sweeps {
        // A long tight bend opens far sooner in long strides. Most lines have none, so they wait a sweep.
        for &stride in if sweep == 0 { &[1][..] } else { strides } {
            let stretches = unsettled
                .iter()
                .map(|&(from, to)| from.max(stride)..to.min(count.saturating_sub(stride)));
            let moved = stretches.flatten().filter(|&index| relax(points, index, stride));
            disturbed.extend(
                moved.map(|index| (index.saturating_sub(2 * stride), index + 2 * stride + 1)),
            );
        }
        if disturbed.is_empty() {
            break;
        }
        // Each stride's are in order already, which a stable sort makes use of.
        disturbed.sort_by_key(|stretch| stretch.0);
        unsettled.clear();
        for (from, to) in disturbed.drain(..) {
            match unsettled.last_mut() {
                Some(last) if from <= last.1 => last.1 = last.1.max(to),
                _ => unsettled.push((from, to)),
            }
        }
    }
}

/// Flattens one bend if it is too tight, and says whether it was.
fn relax(points: &mut [Vec2], index: usize, stride: usize) -> bool {
    let (before, at, after) = (points[index - stride], points[index], points[index + stride]);
    // Most points are well within the limit, which can be told with no square root.
    let (into, out) = (at - before, after - at);
    let spread = into.length_squared() * out.length_squared() * (after - before).length_squared();
    let turn = 2.0 * TURN_RADIUS_M * into.perp_dot(out);
    if turn * turn < spread {
        return false;
    }
    let chord = (after - before).normalize_or((at - before).perp().normalize_or_zero());
    let to_middle = (before - at + (after - at)) / 2.0;
    let bulge = to_middle.dot(chord.perp());
    let allowed = at.distance(before) * at.distance(after) / (2.0 * TURN_RADIUS_M);
    let excess = bulge.abs() - allowed;
    if excess < (allowed * SETTLED_SHARE).max(SETTLED_M) {
        return false;
    }
    let push = chord.perp()
        * (excess.copysign(bulge) * if stride == 1 { OVER_RELAXATION } else { 1.0 } / 3.0);
    for near in
        (index + 1).saturating_sub(2 * stride).max(1)..(index + 2 * stride).min(points.len() - 1)
    {
        // The point goes in by two shares and those a stride away go out by one, with a smooth blend between.
        let strides = near.abs_diff(index) as f32 / stride as f32;
        let blend = |t: f32| t * t * (3.0 - 2.0 * t);
        points[near] += push
            * if strides <= 1.0 { 2.0 - 3.0 * blend(strides) } else { blend(strides - 1.0) - 1.0 };
    }
    if stride == 1 {
        // Sliding towards the middle of the chord keeps the spacing even.
        points[index] += chord * (to_middle.dot(chord) / 2.0);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{compass_heading, curvature};

    #[test]
    fn any_corner_opens_to_the_turn_radius_and_stays_near_the_road() {
        for degrees in (10..=165).step_by(5) {
            let corner = Vec2::new(3000.0, -2000.0);
            let exit = corner + compass_heading(degrees as f32) * 80.0;
            let line = Line::new(vec![corner + Vec2::Y * 80.0, corner, exit]);
            let eased = ease(&line).points;
            let tightest =
                eased.windows(3).map(|p| curvature(p[0], p[1], p[2]).abs()).fold(0.0, f32::max);
            let farthest = eased.iter().map(|&p| line.project(p).away).fold(0.0, f32::max);
            assert!(1.0 / tightest > TURN_RADIUS_M * 0.92, "{degrees}°: radius {}", 1.0 / tightest);
            assert!(farthest < 9.0, "{degrees}°: {farthest} m off the road");
        }
    }
}
