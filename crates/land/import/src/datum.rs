//! Brings degrees onto WGS 84. On an older datum, the same figures name a place up to 1 km away.

use glam::DVec2;
use proj_core::{AreaOfInterest, Coord, SelectionOptions, Transform};

pub(crate) const WGS_84: u32 = 4326;
/// Every modern datum has an ellipsoid of this radius, and lies within a few metres of WGS 84.
const MODERN_RADIUS_M: f64 = 6_378_137.0;

/// The conversion from one system of longitude and latitude.
pub(crate) struct Datum(Option<Transform>);

impl Datum {
    /// By its EPSG code. A datum may have one conversion for each region, so it needs a place.
    pub fn near(code: u32, place: DVec2) -> Result<Self, String> {
        let is_old = |crs: proj_core::CrsDef| {
            (crs.datum().ellipsoid().semi_major_axis() - MODERN_RADIUS_M).abs() > 1.0
        };
        if code == WGS_84 {
            return Ok(Self(None));
        }
        let area = AreaOfInterest::geographic_point(Coord::new(place.x, place.y));
        let options = SelectionOptions::new().with_area_of_interest(area);
        let [from, to] = [code, WGS_84].map(|code| format!("EPSG:{code}"));
        match Transform::new_horizontal_with_selection_options(&from, &to, options) {
            Ok(transform) => Ok(Self(Some(transform))),
            Err(_) if proj_core::lookup_epsg(code).is_some_and(is_old) => Err(format!(
                "no conversion is known from the degrees of {from}; convert them to WGS 84 ({to})"
            )),
            Err(_) => Ok(Self(None)),
        }
    }

    pub fn to_wgs_84(&self, place: DVec2) -> Result<DVec2, String> {
        let Some(transform) = &self.0 else { return Ok(place) };
        let converted = transform.convert((place.x, place.y));
        converted.map(DVec2::from).map_err(|cause| format!("cannot convert it to WGS 84: {cause}"))
    }
}

/// Whether an EPSG code names a system in metres or feet.
pub(crate) fn is_projected(code: u32) -> bool {
    let is_in_usual_range = matches!(code, 2000..4000 | 20_000..);
    proj_core::lookup_epsg(code).map_or(is_in_usual_range, |crs| crs.as_geographic().is_none())
}
