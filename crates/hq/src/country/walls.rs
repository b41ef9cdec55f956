//! Finds the buildings that a line of sight meets.

use dragnet_map::{Buckets, Building, Map};
use glam::Vec2;

const BUCKET_M: f32 = 100.0;

pub(super) struct Walls(Buckets);

impl Walls {
    pub fn of(map: &Map) -> Self {
        let bounds =
            |it: &Building| (it.centre - it.half_size.length(), it.centre + it.half_size.length());
        Self(Buckets::new(
            BUCKET_M,
            &map.scenery().buildings.iter().map(bounds).collect::<Vec<_>>(),
        ))
    }

    /// A building counts whatever its height, so HQ errs towards thinking that a man was hidden.
    /// Nobody can be inside one, so a guess that is there stands for a man beside it.
    pub fn stand_between(&self, map: &Map, one: Vec2, other: Vec2) -> bool {
        let near = self.0.within(one.min(other), one.max(other));
        let mut buildings = near.into_iter().map(|index| &map.scenery().buildings[index as usize]);
        buildings.any(|it| {
            it.is_crossed_by(one, other) && it.distance(one).min(it.distance(other)) > 0.0
        })
    }
}
