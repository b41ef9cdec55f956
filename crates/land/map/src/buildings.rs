//! Finds the buildings near a point or across a line.

use glam::Vec2;

use crate::{Buckets, Building};

/// Buildings, filed by place.
pub struct Buildings {
    pub all: Vec<Building>,
    buckets: Buckets,
}

impl Buildings {
    /// Each is found from up to `margin` outside its walls.
    pub fn new(all: Vec<Building>, bucket_m: f32, margin: f32) -> Self {
        let bounds = |building: &Building| {
            let reach = building.half_size.length() + margin;
            (building.centre - reach, building.centre + reach)
        };
        Self { buckets: Buckets::new(bucket_m, &all.iter().map(bounds).collect::<Vec<_>>()), all }
    }

    /// Those that may be within the margin of a point.
    #[inline]
    pub fn at(&self, point: Vec2) -> impl Iterator<Item = &Building> + Clone {
        self.buckets.at(point).iter().map(|&index| &self.all[index as usize])
    }

    /// Those that may come within a distance of a point, each with its index.
    pub fn around(&self, point: Vec2, radius: f32) -> impl Iterator<Item = (usize, &Building)> {
        let found = self.buckets.around(point, radius).into_iter();
        found.map(|index| (index as usize, &self.all[index as usize]))
    }

    /// Those that a line on the map passes through.
    pub fn crossed_by(&self, from: Vec2, to: Vec2) -> impl Iterator<Item = &Building> {
        let near = self.buckets.within(from.min(to), from.max(to)).into_iter();
        near.map(|index| &self.all[index as usize]).filter(move |it| it.is_crossed_by(from, to))
    }
}
