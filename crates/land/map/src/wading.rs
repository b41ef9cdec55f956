//! Finds a way along a stream.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::{Cover, Map, Water};

const STEP_M: f32 = 6.0;

impl Map {
    /// Points along the nearest stream within `reach`, for up to so many metres. It goes the way that is nearer to `heading`.
    pub fn stream_near(
        &self,
        (near, reach): (Vec2, f32),
        mut heading: Vec2,
        metres: f32,
    ) -> Vec<Vec2> {
        let is_stream = |at: &Vec2| {
            self.contains(*at)
                && self.terrain().cover(*at) == Cover::Water
                && !self.terrain().is_sea(*at)
                && self.water_at(self.on_top(*at)) == Water::Shallow
        };
        let rings = (1..=(reach / 4.0) as u16).take_while(|_| metres > 0.0);
        let spokes: [_; 24] = std::array::from_fn(|it| Vec2::from_angle(TAU * it as f32 / 24.0));
        let mut around = rings.flat_map(|ring| spokes.map(|it| near + it * 4.0 * f32::from(ring)));
        let mut points = Vec::from_iter(around.find(is_stream));
        while let Some(&at) = points.last().filter(|_| points.len() as f32 * STEP_M < metres) {
            let most = if points.len() == 1 { 12 } else { 6 };
            let turns = (0..=most).flat_map(|it: i8| [it, -it]).map(|it| 0.26 * f32::from(it));
            let mut ways = turns.map(|turn| Vec2::from_angle(turn).rotate(heading));
            let is_wet =
                |way: &Vec2| [0.5, 1.0, 1.5].iter().all(|it| is_stream(&(at + way * it * STEP_M)));
            let Some(way) = ways.find(is_wet) else { break };
            heading = way;
            points.push(at + way * STEP_M);
        }
        points
    }
}
