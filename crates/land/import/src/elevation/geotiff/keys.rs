//! A GeoTIFF's keys, which name its coordinate systems and their units.

use tiff::tags::Tag;

use super::image::Image;
use crate::datum::WGS_84;
use crate::elevation::band::{Band, FOOT_M, find_unit_m};
use crate::elevation::metadata;

const MODEL_TYPE: u16 = 1024;
const RASTER_TYPE: u16 = 1025;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const PRIME_MERIDIAN: u16 = 2051;
const ANGULAR_UNIT: u16 = 2054;
const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

const PROJECTED: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const GREENWICH: u16 = 8901;
const DEGREES: [u16; 2] = [9102, 9122];
/// Systems that name no datum.
const ONLY_AN_ELLIPSOID: std::ops::RangeInclusive<u16> = 4001..=4036;
const USER_DEFINED: u16 = 32767;

pub(super) struct Keys {
    /// Four numbers for each key: its ID, the tag that holds it or else zero, a count and a value.
    directory: Vec<u16>,
    /// The systems' names. ArcGIS adds their whole definitions.
    citations: String,
}

impl Keys {
    pub fn read(image: &mut Image) -> Result<Self, String> {
        let citations = image.text(Tag::GeoAsciiParamsTag)?;
        Ok(Self { directory: image.integers(Tag::GeoKeyDirectoryTag)?, citations })
    }

    /// A value of zero means that it is undefined.
    fn get(&self, id: u16) -> Option<u16> {
        let key = self.directory.chunks_exact(4).skip(1).find(|key| key[..2] == [id, 0])?;
        Some(key[3]).filter(|&value| value != 0)
    }

    fn epsg(&self, id: u16) -> Option<u16> {
        self.get(id).filter(|&code| code < USER_DEFINED)
    }

    pub fn is_in_degrees(&self) -> bool {
        self.get(MODEL_TYPE) != Some(PROJECTED)
            && self.epsg(ANGULAR_UNIT).is_none_or(|unit| DEGREES.contains(&unit))
            && self.epsg(PRIME_MERIDIAN).is_none_or(|meridian| meridian == GREENWICH)
    }

    pub fn is_pixel_a_point(&self) -> bool {
        self.get(RASTER_TYPE) == Some(PIXEL_IS_POINT)
    }

    pub fn geographic_epsg(&self) -> u32 {
        self.epsg(GEOGRAPHIC_SYSTEM)
            .filter(|code| !ONLY_AN_ELLIPSOID.contains(code))
            .map_or(WGS_84, u32::from)
    }

    /// Adds the vertical system's direction to a band, and its unit if the band has none.
    pub fn complete(&self, band: Band) -> Result<Band, String> {
        let code = self.epsg(VERTICAL_SYSTEM);
        let system = code.and_then(|code| proj_core::lookup_vertical_epsg(code.into()));
        let cited = metadata::from_wkt(&self.citations);
        let has_vertical = self.get(VERTICAL_SYSTEM).or(self.get(VERTICAL_UNIT)).is_some();
        let by_name = || cited.unit_m.or(find_unit_m(&self.citations).filter(|_| has_vertical));
        // Many files name a system in metres, and correct it with the unit.
        let unit_m = match self.get(VERTICAL_UNIT) {
            Some(code) => unit_m(code),
            None => system.as_ref().map(|system| system.linear_unit_to_meter()),
        };
        let is_depth = cited.is_depth || system.is_some_and(|it| it.name().contains(" depth"));
        let band = band.or(Band { unit_m: unit_m.or_else(by_name), is_depth, ..Band::default() });
        match (band.unit_m, self.get(VERTICAL_UNIT)) {
            (None, Some(code)) => Err(format!(
                "its heights are in a unit that is not known (code {code}); name it with \
                 `gdal_edit -units m` or `-units ft`"
            )),
            _ => Ok(band),
        }
    }
}

/// By its EPSG code. The feet of all countries are within 0.001% of each other.
fn unit_m(code: u16) -> Option<f64> {
    match code {
        1025 => Some(0.001),
        1033 => Some(0.01),
        9001 => Some(1.0),
        9002..=9006 | 9041 | 9051 | 9061 | 9070 | 9080..=9083 | 9094 | 9095 => Some(FOOT_M),
        9014 => Some(FOOT_M * 6.0),
        9036 => Some(1000.0),
        9096 => Some(FOOT_M * 3.0),
        _ => None,
    }
}
