//! One link of the road network, and the ways along it.

use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::{Line, Ribbon, Station};

/// A column is no faster than this on any road, so a bigger road is not worth a long detour.
const COLUMN_SPEED: f32 = 15.0;
const WRONG_WAY_FACTOR: f32 = 4.0;
const WRONG_WAY_MOTORWAY_FACTOR: f32 = 20.0;
pub(crate) const PRIVATE_ROAD_FACTOR: f32 = 4.0;
/// Each of these slopes beyond `EASY_GRADE` adds the link's own cost again.
const GRADE_STEP: f32 = 0.02;
const EASY_GRADE: f32 = 0.14;

/// A road's importance. The order of the variants is part of the map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RoadClass {
    Motorway,
    Primary,
    Secondary,
    Tertiary,
    Minor,
    Residential,
    Service,
    Track,
}

impl RoadClass {
    /// The width of a two-way road of this class, where its data gives none.
    pub fn usual_width(self) -> f32 {
        match self {
            Self::Motorway => 7.5,
            Self::Primary => 7.0,
            Self::Secondary => 6.5,
            Self::Tertiary => 6.0,
            Self::Minor | Self::Residential => 5.5,
            Self::Service => 3.5,
            Self::Track => 3.0,
        }
    }

    /// The fastest that a road of this class is driven, in metres a second.
    pub fn speed_limit(self) -> f32 {
        let kmh = match self {
            Self::Motorway | Self::Primary => 80.0,
            Self::Secondary => 70.0,
            Self::Tertiary => 60.0,
            Self::Minor => 50.0,
            Self::Residential => 40.0,
            Self::Service | Self::Track => 25.0,
        };
        kmh / 3.6
    }

    /// Whether it is a road for all traffic, unlike a track or a service road.
    pub fn is_public(self) -> bool {
        self < Self::Service
    }
}

/// A way along a link or road, by the order of its stations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    pub fn reversed(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// Converts between distance from a line's start and distance travelled along it this way.
    pub fn measure(self, along: f32, line: &Line) -> f32 {
        match self {
            Self::Forward => along,
            Self::Backward => line.length() - along,
        }
    }
}

/// The stretch of a ribbon between two nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub(crate) ribbon: usize,
    /// The stations at the points that the link was drawn with, both ends included.
    pub(crate) points: Vec<usize>,
    pub(crate) nodes: [usize; 2],
    pub class: RoadClass,
    pub width: f32,
    pub one_way: Option<Direction>,
    pub bridge: bool,
    #[serde(skip)]
    pub tunnel: bool,
    #[serde(skip)]
    pub closure: Option<Closure>,
}

/// Why no route takes a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closure {
    /// By a sign or a barrier.
    Barred,
    /// It failed its test.
    Undrivable,
}

impl Link {
    pub fn is_open(&self) -> bool {
        self.closure.is_none()
    }

    pub(crate) fn stations<'a>(&self, ribbons: &'a [Ribbon]) -> &'a [Station] {
        &ribbons[self.ribbon].stations[self.points[0]..=self.points[self.points.len() - 1]]
    }
}

/// A link taken in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Travel {
    pub link: usize,
    pub direction: Direction,
}

impl Travel {
    pub fn reversed(self) -> Self {
        Self { direction: self.direction.reversed(), ..self }
    }

    pub(crate) fn index(self) -> usize {
        self.link * 2 + self.direction as usize
    }

    pub(crate) fn from_index(index: usize) -> Self {
        Self { link: index / 2, direction: Direction::BOTH[index % 2] }
    }
}

/// A place on a link, facing one way.
#[derive(Clone, Copy, Debug)]
pub struct RoadSpot {
    pub travel: Travel,
    /// The distance from where that travel enters the link.
    pub along: f32,
}

/// Roughly the seconds that a link takes, raised for what a column would rather avoid.
pub(crate) fn link_cost(link: &Link, stations: &[Station], direction: Direction) -> f32 {
    let effort: f32 = (stations.windows(2))
        .map(|pair| {
            let run = pair[0].at.xz().distance(pair[1].at.xz());
            run + ((pair[1].at.y - pair[0].at.y).abs() - EASY_GRADE * run).max(0.0) / GRADE_STEP
        })
        .sum();
    let wrong_way = match (link.one_way == Some(direction.reversed()), link.class) {
        (false, _) => 1.0,
        (true, RoadClass::Motorway) => WRONG_WAY_MOTORWAY_FACTOR,
        (true, _) => WRONG_WAY_FACTOR,
    };
    let private = if link.class.is_public() { 1.0 } else { PRIVATE_ROAD_FACTOR };
    effort.max(0.1) / link.class.speed_limit().min(COLUMN_SPEED) * wrong_way * private
}
