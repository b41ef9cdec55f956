//! Draws the obstacles that were placed during a run.

use std::collections::BTreeMap;

use dragnet_runner::Moment;
use dragnet_sim::PlacedObstacle;
use glam::Vec2;

use super::canvas::Canvas;
use super::style::Style;

/// A door is a few centimetres thick, and must still show.
const LEAST_SIDE_PX: f32 = 3.5;
const COLOUR: &str = "#8f1d5c";

/// Each by name, where it last stood, and whether it still does.
#[derive(Default)]
pub(super) struct Obstacles(BTreeMap<String, (PlacedObstacle, bool)>);

impl Obstacles {
    pub fn note(&mut self, now: &dyn Moment) {
        self.0.values_mut().for_each(|it| it.1 = false);
        self.0.extend(now.obstacles().into_iter().map(|it| (it.name.clone(), (it, true))));
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        let least = Vec2::splat(LEAST_SIDE_PX / 2.0 / canvas.px_per_m);
        for (name, style, is_standing) in [
            ("obstacle, taken away", Style::Wash(COLOUR, 0.35), false),
            ("obstacle", Style::Area(COLOUR), true),
        ] {
            let outlines = self.0.values().filter(|it| it.1 == is_standing).map(|it| {
                let mut plan = it.0.block().plan;
                plan.half_size = plan.half_size.max(least);
                plan.corners()
            });
            canvas.draw(name, style, outlines);
        }
    }
}
