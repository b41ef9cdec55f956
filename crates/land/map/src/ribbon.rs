//! Strips of pavement, and the triangles that wheels, colliders and renderers share.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::Terrain;

/// The firm ground on each side of a carriageway.
pub const SHOULDER_M: f32 = 1.25;
/// How far a skirt spreads as it drops from the shoulder to the ground.
pub(crate) const SKIRT_M: f32 = 1.0;
/// Half a truck's width: the least room kept between a lane's middle and the carriageway's edge.
pub const EDGE_ROOM_M: f32 = 1.25;
const SKIRT_BURIAL_M: f32 = 0.15;
const DECK_THICKNESS_M: f32 = 0.6;

/// A cross-section of a ribbon.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Station {
    /// The centre of the carriageway.
    pub at: Vec3,
    /// The unit vector across the ribbon, to its right.
    pub right: Vec2,
    /// The rise for each metre to the right.
    pub bank: f32,
    /// The carriageway's width, without shoulders.
    pub width: f32,
    /// Whether the ribbon spans the ground here instead of resting on it.
    pub bridge: bool,
    /// Whether it runs under the ground here.
    #[serde(skip)]
    pub tunnel: bool,
}

/// How far right of a road's centre its right-hand lane is.
pub fn lane_offset(width: f32) -> f32 {
    (width / 4.0).min(width / 2.0 - EDGE_ROOM_M).max(0.0)
}

impl Station {
    /// From the centre to the outer edge of a shoulder.
    pub fn half_span(&self) -> f32 {
        self.width / 2.0 + SHOULDER_M
    }

    /// The point of the surface at an offset to the right.
    pub fn across(&self, offset: f32) -> Vec3 {
        self.at + Vec3::new(self.right.x, self.bank, self.right.y) * offset
    }

    /// Left skirt foot, left edge, right edge and right skirt foot.
    pub fn section(&self, terrain: &Terrain) -> [Vec3; 4] {
        let edge = |side: f32| self.across(side * self.half_span());
        let foot = |side: f32| {
            let top = edge(side);
            if self.bridge {
                return top - Vec3::Y * DECK_THICKNESS_M;
            }
            let foot = self.across(side * (self.half_span() + SKIRT_M));
            if self.tunnel {
                return foot;
            }
            foot.with_y(terrain.height(foot.xz()).min(top.y) - SKIRT_BURIAL_M)
        };
        [foot(-1.0), edge(-1.0), edge(1.0), foot(1.0)]
    }
}

/// A strip of pavement with shoulders and skirts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ribbon {
    pub stations: Vec<Station>,
}

impl Ribbon {
    /// The triangles between two sections, facing up. Corners 0 to 3 are one section's and 4 to 7
    /// the next one's. The first two triangles are the pavement and the rest are skirts.
    pub const TRIANGLES: [[usize; 3]; 6] =
        [[1, 2, 5], [2, 6, 5], [0, 1, 4], [1, 5, 4], [2, 3, 6], [3, 7, 6]];

    /// Sets each station square to the line through its neighbours.
    pub(crate) fn new(mut stations: Vec<Station>) -> Self {
        for index in 0..stations.len() {
            let at = stations[index].at.xz();
            let before = stations[index.saturating_sub(1)].at.xz();
            let after = stations[(index + 1).min(stations.len() - 1)].at.xz();
            let heading = (at - before).normalize_or_zero() + (after - at).normalize_or_zero();
            stations[index].right = heading.normalize_or(Vec2::X).perp();
        }
        Self { stations }
    }
}

/// The piece of a ribbon between a station and the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub ribbon: usize,
    pub station: usize,
}

impl Segment {
    pub fn all(ribbons: &[Ribbon]) -> Vec<Self> {
        let of = |(ribbon, strip): (usize, &Ribbon)| {
            (0..strip.stations.len() - 1).map(move |station| Self { ribbon, station })
        };
        ribbons.iter().enumerate().flat_map(of).collect()
    }

    pub fn ends(self, ribbons: &[Ribbon]) -> [Station; 2] {
        let stations = &ribbons[self.ribbon].stations;
        [stations[self.station], stations[self.station + 1]]
    }

    pub fn is_tunnel(self, ribbons: &[Ribbon]) -> bool {
        self.ends(ribbons).iter().all(|station| station.tunnel)
    }

    /// A box around the pavement and its skirts.
    pub fn bounds(self, ribbons: &[Ribbon]) -> (Vec2, Vec2) {
        let [from, to] = self.ends(ribbons);
        let reach = from.half_span().max(to.half_span()) + SKIRT_M;
        (from.at.xz().min(to.at.xz()) - reach, from.at.xz().max(to.at.xz()) + reach)
    }
}
