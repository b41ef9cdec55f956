//! What a grid's numbers mean: which mark voids, and how the rest become metres.

use std::ops::RangeInclusive;

pub(super) const EARTHLY_HEIGHTS_M: RangeInclusive<f32> = -11_000.0..=9_000.0;
/// Many files mark voids with these, and do not say so.
const USUAL_VOIDS: [f32; 5] = [-9999.0, -32_767.0, -32_768.0, 32_767.0, 65_535.0];

pub(super) const FOOT_M: f64 = 0.3048;
/// A US survey foot is taken for a foot: they differ by 2 cm in the highest mountain.
const UNITS_M: [(&[&str], f64); 9] = [
    (&["m", "metre", "metres", "meter", "meters", "masl", "mamsl"], 1.0),
    (&["ft", "ftus", "usft", "foot", "feet"], FOOT_M),
    (&["dm", "decimetre", "decimetres", "decimeter", "decimeters"], 0.1),
    (&["cm", "centimetre", "centimetres", "centimeter", "centimeters"], 0.01),
    (&["mm", "millimetre", "millimetres", "millimeter", "millimeters"], 0.001),
    (&["km", "kilometre", "kilometres", "kilometer", "kilometers"], 1000.0),
    (&["inch", "inches"], FOOT_M / 12.0),
    (&["yd", "yard", "yards"], FOOT_M * 3.0),
    (&["fathom", "fathoms"], FOOT_M * 6.0),
];
/// What programs write for a unit that nobody has set.
const NO_UNIT: [&str; 8] =
    ["", "1", "elevation", "no", "none", "undefined", "unknown", "unspecified"];

/// What one source says. A height is `(number × scale + offset) × unit`, negated if it is a depth.
#[derive(Clone, Copy, Default)]
pub(super) struct Band {
    pub no_data: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    pub unit_m: Option<f64>,
    pub is_depth: bool,
}

impl Band {
    /// Takes from another source what this one does not say.
    pub fn or(self, other: Self) -> Self {
        Self {
            no_data: self.no_data.or(other.no_data),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
            unit_m: self.unit_m.or(other.unit_m),
            is_depth: self.is_depth || other.is_depth,
        }
    }

    /// NaN for a void.
    pub fn metres(&self, number: f32) -> f32 {
        if self.no_data.is_some_and(|void| void as f32 == number) || USUAL_VOIDS.contains(&number) {
            return f32::NAN;
        }
        let units = f64::from(number) * self.scale.unwrap_or(1.0) + self.offset.unwrap_or(0.0);
        (if self.is_depth { -units } else { units } * self.unit_m.unwrap_or(1.0)) as f32
    }
}

/// The length of the first unit that is named in a text, such as `US survey foot`.
pub(super) fn find_unit_m(text: &str) -> Option<f64> {
    let unit = |word: &str| UNITS_M.iter().find(|unit| unit.0.contains(&word)).map(|unit| unit.1);
    text.to_lowercase().split(|letter: char| !letter.is_alphabetic()).find_map(unit)
}

/// The same for a field that holds a unit and nothing else, so that an unknown one is an error.
pub(super) fn parse_unit_m(name: &str) -> Result<Option<f64>, String> {
    match find_unit_m(name) {
        None if !NO_UNIT.contains(&name.trim().to_lowercase().as_str()) => Err(format!(
            "its values are in {name:.40?}, which is no known unit of height; if they are metres, \
             say so with `gdal_edit -units m`"
        )),
        unit_m => Ok(unit_m),
    }
}
