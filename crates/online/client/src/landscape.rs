//! All that never moves, in Bevy's own vectors.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use dragnet_map::{Cover, Map, Ribbon, Weather};
use dragnet_physics::{Chassis, RunningGear};
use dragnet_sim::Scene;
use dragnet_sim::{BodyKind, Identity, Setup, VehicleKind};

/// The map and the vehicles' shapes. It appears on the source's first frame, and is added anew when a
/// server's next round has another. A `Vec2` is x and z.
#[derive(Resource, Clone)]
pub struct Landscape {
    pub(crate) map: Arc<Map>,
    shapes: BTreeMap<String, Shape>,
    places: BTreeMap<String, Vec2>,
    masts: Vec<Mast>,
    weather: Weather,
}

/// What covers the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// Grass or heath.
    Open,
    /// Trees, which are not listed one by one.
    Wood,
    /// Farmland.
    Field,
}

/// A building, as an upright box.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Block {
    /// Its middle.
    pub centre: Vec3,
    /// About Y.
    pub rotation: Quat,
    /// Along its own axes.
    pub size: Vec3,
}

/// A tree that stands alone.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Tree {
    /// The foot of its trunk.
    pub at: Vec2,
    /// To the top of its crown.
    pub height: f32,
    /// The crown is a ball.
    pub crown_radius: f32,
}

/// A radio relay.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mast {
    /// Its foot.
    pub at: Vec2,
    /// Above the ground.
    pub height: f32,
}

/// A kind of vehicle. Its origin is on the ground under its middle, and forward is −Z.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// Width, height and length.
    pub size: Vec3,
    /// Of every wheel.
    pub wheel_radius: f32,
    /// Left and right of each axle, from the front.
    pub wheels: Vec<Wheel>,
    /// Whether they run in tracks.
    pub is_tracked: bool,
    /// The gunner's seat.
    pub gun: Option<Vec3>,
}

/// One wheel of a [`Shape`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Wheel {
    /// At rest.
    pub hub: Vec3,
    /// The radians that it steers by at most; zero if it does not.
    pub full_lock: f32,
}

// The simulation has another version of glam than Bevy, so its vectors cross as arrays.
pub(crate) fn ours(at: Vec2) -> glam::Vec2 {
    at.to_array().into()
}

pub(crate) fn bevys(at: glam::Vec2) -> Vec2 {
    at.to_array().into()
}

pub(crate) fn in_space(at: glam::Vec3) -> Vec3 {
    at.to_array().into()
}

impl Landscape {
    pub(crate) fn of(setup: &Setup) -> Self {
        Self::new(setup.map.clone(), &Scene::of(setup))
    }

    pub(crate) fn from_scene(bytes: &[u8]) -> Result<(Self, Scene), String> {
        let (scene, map) =
            Scene::split(bytes).ok_or("the server's map is not as this version expects")?;
        let map = Map::read(map).map_err(|error| error.to_string())?;
        Ok((Self::new(Arc::new(map), &scene), scene))
    }

    fn new(map: Arc<Map>, scene: &Scene) -> Self {
        Self {
            map,
            shapes: scene.vehicles.iter().map(|(name, kind)| (name.clone(), shape(kind))).collect(),
            places: scene.places.iter().map(|(name, at)| (name.clone(), Vec2::from(*at))).collect(),
            masts: scene.masts.iter().map(|&(at, height)| Mast { at: at.into(), height }).collect(),
            weather: scene.weather,
        }
    }

    /// The seconds since midnight, so many seconds into the run.
    pub fn time_of_day(&self, seconds: f64) -> f64 {
        self.weather.time_of_day(seconds)
    }

    /// From 0 at night to 1 by day, so many seconds into the run.
    pub fn daylight(&self, seconds: f64) -> f32 {
        self.weather.daylight(seconds)
    }

    /// Whether lamps are lit, so many seconds into the run.
    pub fn is_dark(&self, seconds: f64) -> bool {
        self.weather.is_dark(seconds)
    }

    /// The metres that anything can be seen through the air; `None` if it is clear.
    pub fn visibility(&self) -> Option<f32> {
        self.weather.visibility
    }

    /// Width and depth, about the origin.
    pub fn size(&self) -> Vec2 {
        bevys(self.map.size())
    }

    /// Whom the map's data is owed to. Show it, if it is not empty.
    pub fn credit(&self) -> &str {
        self.map.credit()
    }

    /// The terrain, under any road. It is flat between points 4 m apart, counted from a corner.
    pub fn height(&self, at: Vec2) -> f32 {
        self.map.terrain().height(ours(at))
    }

    /// The top of any road or bridge there, or else the terrain.
    pub fn surface(&self, at: Vec2) -> Vec3 {
        in_space(self.map.on_top(ours(at)))
    }

    /// The height of the sea, a lake or a river.
    pub fn water_level(&self, at: Vec2) -> Option<f32> {
        self.map.terrain().water_level(ours(at))
    }

    /// What grows there.
    pub fn ground(&self, at: Vec2) -> Ground {
        match self.map.terrain().cover(ours(at)) {
            Cover::Wood => Ground::Wood,
            Cover::Field => Ground::Field,
            Cover::Open | Cover::Water => Ground::Open,
        }
    }

    /// Each road as cross-sections: the left foot of its bank, its left edge, its right edge, and the right foot.
    pub fn roads(&self) -> impl Iterator<Item = Vec<[Vec3; 4]>> {
        let sections = |ribbon: &Ribbon| {
            ribbon
                .stations
                .iter()
                .map(|station| station.section(self.map.terrain()).map(in_space))
                .collect()
        };
        self.map.ribbons().iter().map(sections)
    }

    /// The corners of each piece of the tunnels' walls and roofs.
    pub fn tunnel_panels(&self) -> impl Iterator<Item = [Vec3; 4]> {
        self.map.tunnels().panels().iter().map(|panel| panel.map(in_space))
    }

    /// The north-west corner of each 4 m cell of terrain that a tunnel passes through. Leave out
    /// what [is in the tunnel](Self::is_in_tunnel) there.
    pub fn tunnel_mouths(&self) -> impl Iterator<Item = Vec2> {
        self.map.tunnels().mouths().map(|cell| bevys(self.map.terrain().vertex_position(cell)))
    }

    /// Whether a point is between the walls, floor and roof of a tunnel.
    pub fn is_in_tunnel(&self, at: Vec3) -> bool {
        self.map.tunnels().floor_under(at.to_array().into()).is_some()
    }

    /// Every building.
    pub fn buildings(&self) -> impl Iterator<Item = Block> {
        self.map.scenery().buildings.iter().map(|building| {
            let ((floor, roof), size) =
                (building.floor_and_roof(self.map.terrain()), building.half_size * 2.0);
            Block {
                centre: Vec3::new(building.centre.x, floor.midpoint(roof), building.centre.y),
                rotation: Quat::from_rotation_y(-building.axis.to_angle()),
                size: Vec3::new(size.x, roof - floor, size.y),
            }
        })
    }

    /// The trees that stand alone.
    pub fn trees(&self) -> impl Iterator<Item = Tree> {
        self.map.scenery().trees.iter().map(|tree| Tree {
            at: bevys(tree.at),
            height: tree.height,
            crown_radius: tree.crown_radius,
        })
    }

    /// The tops of each line's poles.
    pub fn power_lines(&self) -> impl Iterator<Item = Vec<Vec3>> {
        self.map
            .scenery()
            .power_lines
            .iter()
            .map(|line| line.tops(self.map.terrain()).into_iter().map(in_space).collect())
    }

    /// The relay masts.
    pub fn masts(&self) -> &[Mast] {
        &self.masts
    }

    /// The named places.
    pub fn places(&self) -> &BTreeMap<String, Vec2> {
        &self.places
    }

    /// As the radio gives it, such as `043 027`.
    pub fn grid_reference(&self, at: Vec2) -> String {
        self.map.grid_reference(at.to_array().into())
    }

    /// `None` for a person.
    pub fn shape_of(&self, identity: &Identity) -> Option<&Shape> {
        self.shapes.get(&identity.model).filter(|_| identity.kind == BodyKind::Vehicle)
    }
}

fn shape(kind: &VehicleKind) -> Shape {
    let (spec, chassis) = (&kind.chassis, Chassis::new(kind.chassis.clone()));
    let wheels = spec.axles.iter().flat_map(|axle| {
        let full_lock = if axle.steers {
            ops::atan(chassis.max_curvature * (axle.ahead - chassis.pivot))
        } else {
            0.0
        };
        [-0.5, 0.5].map(|side| Wheel {
            hub: Vec3::new(side * spec.gauge, spec.wheel_radius, -axle.ahead),
            full_lock,
        })
    });
    Shape {
        size: Vec3::new(spec.width, spec.height, spec.length),
        wheel_radius: spec.wheel_radius,
        wheels: wheels.collect(),
        is_tracked: spec.running_gear == RunningGear::Tracks,
        gun: kind
            .seats
            .iter()
            .find(|seat| seat.gun)
            .map(|seat| Vec3::from(seat.at) * Vec3::new(1.0, 1.0, -1.0)),
    }
}
