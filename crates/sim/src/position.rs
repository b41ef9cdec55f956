//! The ways to say where.

use bevy_ecs::prelude::*;
use dragnet_core::{RandomStreams, Reason, Refusal, listed};
use dragnet_map::{LonLat, Map};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::Setup;
use crate::names::whereabouts;

/// `Near` looks for ground from this far above its subject, so it stays on his side of a bridge's deck.
const HEADROOM_M: f32 = 3.0;

/// A point on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Position {
    /// Metres east and south of the map's centre.
    Xz(f32, f32),
    /// Degrees east and north, on an imported map.
    LonLat(f64, f64),
    /// A named place of the map or the scenario.
    Place(String),
    /// Metres from a vehicle or a person, by its heading at the time.
    Near {
        /// The subject.
        who: String,
        /// Negative is behind.
        #[serde(default)]
        ahead: f32,
        /// Negative is to the left.
        #[serde(default)]
        right: f32,
    },
    /// A point of the main road network, drawn from the seed.
    RandomRoad,
}

impl Position {
    /// Where it is, if that is known before the run. The error says what is wrong with it.
    #[doc(hidden)]
    pub fn fixed(&self, setup: &Setup) -> Result<Option<Vec2>, String> {
        let at = match *self {
            Self::Xz(x, z) => Vec2::new(x, z),
            Self::LonLat(lon, lat) => return on_earth(&setup.map, LonLat { lon, lat }).map(Some),
            Self::Place(ref name) => *(setup.places.get(name)).ok_or_else(|| {
                format!("unknown place {name:?}; allowed: {}", listed(setup.places.keys()))
            })?,
            Self::Near { .. } | Self::RandomRoad => return Ok(None),
        };
        on_map(&setup.map, at).map(Some)
    }

    /// The point of the ground that it stands for now.
    pub(crate) fn resolve(&self, world: &mut World) -> Result<Vec3, Refusal> {
        let setup = world.resource::<Setup>();
        let map = setup.map.clone();
        if let Some(at) = self.fixed(setup).map_err(|fault| Reason::Invalid.because(fault))? {
            return Ok(map.on_top(at));
        }
        let Self::Near { who, ahead, right } = self else { return random_road(world, &map) };
        let (from, heading) = whereabouts(world, who)?;
        let at = on_map(&map, from.xz() + heading * *ahead + heading.perp() * *right);
        let at = at.map_err(|fault| Reason::Invalid.because(fault))?;
        let above = Vec3::new(at.x, from.y.max(map.terrain().height(at)) + HEADROOM_M, at.y);
        Ok(map.ground_below(above))
    }
}

fn on_map(map: &Map, at: Vec2) -> Result<Vec2, String> {
    let half = map.size() / 2.0;
    map.contains(at).then_some(at).ok_or_else(|| {
        format!(
            "({}, {}) is off the map; allowed: x from -{2} to {2}, z from -{3} to {3}",
            at.x, at.y, half.x, half.y
        )
    })
}

fn on_earth(map: &Map, place: LonLat) -> Result<Vec2, String> {
    let georef = map
        .georef()
        .ok_or("this map has no place on Earth, so use Xz or Place, or an imported map")?;
    let [south_west, north_east] =
        [-0.5, 0.5].map(|side| georef.to_lon_lat(map.size() * Vec2::new(side, -side)));
    let hint = match place.is_on_earth() {
        true if map.contains(georef.to_xz(place)) => return Ok(georef.to_xz(place)),
        true if map.contains(georef.to_xz(LonLat { lon: place.lat, lat: place.lon })) => {
            " (longitude comes first)"
        }
        false if (place.lon + place.lat).is_finite() => {
            " (these look like projected coordinates, not degrees)"
        }
        _ => "",
    };
    Err(format!(
        "({}, {}) is off the map{hint}; allowed: longitude {:.4} to {:.4}, latitude {:.4} to {:.4}",
        place.lon, place.lat, south_west.lon, north_east.lon, south_west.lat, north_east.lat
    ))
}

/// Every metre of the main network is as likely as any other.
fn random_road(world: &mut World, map: &Map) -> Result<Vec3, Refusal> {
    let lines: Vec<_> =
        map.network().main_links().into_iter().map(|link| map.network().line(link)).collect();
    let share: f32 = world.resource_mut::<RandomStreams>().stream("random_road").random();
    let mut along = share * lines.iter().map(|line| line.length()).sum::<f32>();
    for (index, line) in lines.iter().enumerate() {
        if along <= line.length() || index + 1 == lines.len() {
            return Ok(map.on_top(line.point_at(along.min(line.length()))));
        }
        along -= line.length();
    }
    Err(Reason::NoRoad.because("RandomRoad needs a public road, and this map has none"))
}
