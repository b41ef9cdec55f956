//! What a collider belongs to, and the boxes that queries are made with.

use dragnet_core::StableId;
use dragnet_map::BarrierKind;
use glam::{Vec2, Vec3};
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::heading_rotation;

/// What a collider belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Obstacle {
    Ground,
    Building,
    Tree,
    PowerLine,
    Mast,
    Barrier(BarrierKind),
    Vehicle(StableId),
}

impl Obstacle {
    const SCENERY: [Self; 5] =
        [Self::Ground, Self::Building, Self::Tree, Self::PowerLine, Self::Mast];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Building => "building",
            Self::Tree => "tree",
            Self::PowerLine => "power_line",
            Self::Mast => "mast",
            Self::Barrier(kind) => kind.word(),
            Self::Vehicle(_) => "vehicle",
        }
    }

    /// Such as "a power line".
    pub fn phrase(self) -> String {
        format!("a {}", self.name().replace('_', " "))
    }

    pub(crate) fn to_tag(self) -> u128 {
        match self {
            Self::Barrier(kind) => u128::MAX - kind as u128,
            Self::Vehicle(id) => Self::SCENERY.len() as u128 + u128::from(id.0),
            _ => Self::SCENERY.iter().take_while(|&&kind| kind != self).count() as u128,
        }
    }

    pub(crate) fn of(collider: &Collider) -> Self {
        match collider.user_data.checked_sub(Self::SCENERY.len() as u128) {
            Some(id) => u64::try_from(id).map_or_else(
                |_| Self::Barrier(BarrierKind::ALL[(u128::MAX - collider.user_data) as usize]),
                |id| Self::Vehicle(StableId(id)),
            ),
            None => Self::SCENERY[collider.user_data as usize],
        }
    }
}

/// A solid box, turned to a heading.
#[derive(Clone, Copy, Debug)]
pub struct UprightBox {
    pub centre: Vec3,
    pub heading: Vec2,
    /// Half its width, height and length.
    pub half_size: Vec3,
}

impl UprightBox {
    pub fn intersects(&self, other: &Self) -> bool {
        if self.centre.distance(other.centre) > self.half_size.length() + other.half_size.length() {
            return false;
        }
        let [a, b] = [self, other].map(|solid| Cuboid::new(solid.half_size));
        intersection_test(&self.pose(), &a, &other.pose(), &b)
            .map_or(true, |test| test.intersecting)
    }

    pub(crate) fn obstacle_among(
        &self,
        world: &PhysicsWorld,
        filter: QueryFilter,
    ) -> Option<Obstacle> {
        let shape = Cuboid::new(self.half_size);
        world
            .intersect_shape(self.pose(), &shape, filter)
            .map(|(_, collider)| Obstacle::of(collider))
            .min()
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::from_parts(self.centre, heading_rotation(self.heading))
    }
}
