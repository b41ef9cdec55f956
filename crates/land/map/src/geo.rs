//! Converts between map metres and longitude and latitude.

use glam::Vec2;
use serde::{Deserialize, Serialize};

const WGS84_RADIUS_M: f64 = 6_378_137.0;
const WGS84_ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// A place on Earth, in WGS 84 degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LonLat {
    pub lon: f64,
    pub lat: f64,
}

impl LonLat {
    /// Whether both figures can be degrees at all.
    pub fn is_on_earth(self) -> bool {
        self.lon.abs() <= 180.0 && self.lat.abs() <= 90.0
    }
}

/// Ties a map to Earth by an equirectangular projection about its centre.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Georef {
    pub(crate) centre: LonLat,
    pub(crate) metres_per_lon: f64,
    pub(crate) metres_per_lat: f64,
}

impl Georef {
    pub fn new(centre: LonLat) -> Self {
        let (sin, cos) = libm::sincos(centre.lat.to_radians());
        let squash = 1.0 - WGS84_ECCENTRICITY_SQUARED * sin * sin;
        let across = WGS84_RADIUS_M / squash.sqrt();
        let along = across * (1.0 - WGS84_ECCENTRICITY_SQUARED) / squash;
        Self {
            centre,
            metres_per_lon: (across * cos).to_radians(),
            metres_per_lat: along.to_radians(),
        }
    }

    pub fn to_xz(&self, place: LonLat) -> Vec2 {
        Vec2::new(
            ((place.lon - self.centre.lon) * self.metres_per_lon) as f32,
            ((self.centre.lat - place.lat) * self.metres_per_lat) as f32,
        )
    }

    pub fn to_lon_lat(&self, point: Vec2) -> LonLat {
        LonLat {
            lon: self.centre.lon + f64::from(point.x) / self.metres_per_lon,
            lat: self.centre.lat - f64::from(point.y) / self.metres_per_lat,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_degree_has_its_published_length_and_north_is_minus_z() {
        let georef = Georef::new(LonLat { lon: 10.0, lat: 45.0 });
        let point = georef.to_xz(LonLat { lon: 10.01, lat: 45.01 });
        assert!(point.abs_diff_eq(Vec2::new(788.47, -1111.32), 0.02), "{point}");
        assert!((georef.to_lon_lat(point).lat - 45.01).abs() < 1e-8);
    }
}
