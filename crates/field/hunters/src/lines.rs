//! Where each man of a line stands.

use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, RegisterState, Sense};
use dragnet_map::{Cover, samples};
use dragnet_movement::{Footpaths, Walk};
use dragnet_perception::Vision;
use dragnet_signals::Order;
use dragnet_units::Workforce;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::schedule::HuntSystems;

/// The ground along a line is tried at this spacing.
const STEP_M: f32 = 8.0;
/// A man is not sent anew to a spot this near to his last.
const SAME_SPOT_M: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Posted>("posted");
    app.add_systems(Sense, dismiss.in_set(HuntSystems::Dismiss));
}

/// On a man in a line: the spot that he was last sent to.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Posted(Vec2);

#[derive(SystemParam)]
pub(crate) struct Lines<'w, 's> {
    vision: Vision<'w>,
    pub footpaths: Res<'w, Footpaths>,
    pub clock: Res<'w, Clock>,
    posted: Query<'w, 's, &'static Posted>,
}

impl Lines<'_, '_> {
    /// For so many men, from left to right. They close up in a wood, and stay on this side of deep water.
    pub fn spots(&self, middle: Vec2, facing: Vec2, count: usize) -> Vec<Vec2> {
        let sight = self.vision.sight();
        let light = sight.eyesight.weather.daylight(self.clock.now().seconds());
        let at = |gap: f32, place: usize| {
            middle + facing.perp() * gap * (place as f32 - (count - 1) as f32 / 2.0)
        };
        let widest = sight.eyesight.line_gap(light, 0.0);
        let wooded =
            (0..count).filter(|&it| sight.map.terrain().cover(at(widest, it)) == Cover::Wood);
        let gap = sight.eyesight.line_gap(light, wooded.count() as f32 / count as f32);
        let firm = |place| {
            let dry =
                samples(middle, at(gap, place), STEP_M).take_while(|&it| self.footpaths.is_dry(it));
            let mut outermost_first = Vec::from_iter(dry).into_iter().rev();
            outermost_first.find(|&it| self.footpaths.can_stand_at(it)).unwrap_or(middle)
        };
        (0..count).map(firm).collect()
    }

    /// Says whether he sets off, which he does only once for each spot.
    pub fn send(&self, man: Entity, (spot, pace): (Vec2, f32), commands: &mut Commands) -> bool {
        let is_new = !self.posted.get(man).is_ok_and(|it| it.0.distance(spot) <= SAME_SPOT_M);
        if is_new {
            commands.entity(man).insert(Posted(spot));
            commands.trigger(Walk::to(man, spot, pace));
        }
        is_new
    }

    pub fn has_posted(&self, man: Entity) -> bool {
        self.posted.contains(man)
    }
}

fn dismiss(posted: Populated<Entity, With<Posted>>, workforce: Workforce, mut commands: Commands) {
    let lines = workforce.at_work(|it| matches!(it, Order::Comb { .. } | Order::Ambush { .. }));
    let in_line: EntityHashSet = lines.flat_map(|it| it.on_foot).collect();
    posted
        .iter()
        .filter(|it| !in_line.contains(it))
        .for_each(|it| _ = commands.entity(it).remove::<Posted>());
}
