//! A box of longitude and latitude.

use std::fmt;
use std::str::FromStr;

use dragnet_map::{Georef, LonLat, MAX_SIDE_M};
use glam::Vec2;

/// Written `W,S,E,N`, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bbox {
    pub(crate) west: f64,
    pub(crate) south: f64,
    pub(crate) east: f64,
    pub(crate) north: f64,
}

impl Bbox {
    pub(crate) fn around<'a>(points: impl IntoIterator<Item = &'a LonLat>) -> Option<Self> {
        let dot =
            |&LonLat { lon, lat }: &LonLat| Self { west: lon, south: lat, east: lon, north: lat };
        points.into_iter().map(dot).reduce(|a, b| Self {
            west: a.west.min(b.west),
            south: a.south.min(b.south),
            east: a.east.max(b.east),
            north: a.north.max(b.north),
        })
    }

    pub(crate) fn union(boxes: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let both = |a: Self, b: Self| Self::around(a.corners().iter().chain(&b.corners()));
        boxes.into_iter().flatten().reduce(|a, b| both(a, b).unwrap_or(a))
    }

    pub(crate) fn corners(self) -> [LonLat; 2] {
        [LonLat { lon: self.west, lat: self.south }, LonLat { lon: self.east, lat: self.north }]
    }

    pub(crate) fn centre(self) -> LonLat {
        LonLat { lon: self.west.midpoint(self.east), lat: self.south.midpoint(self.north) }
    }

    /// Width and depth in metres.
    pub(crate) fn size(self) -> Vec2 {
        Georef::new(self.centre()).to_xz(LonLat { lon: self.east, lat: self.south }) * 2.0
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.west <= other.east
            && other.west <= self.east
            && self.south <= other.north
            && other.south <= self.north
    }

    pub(crate) fn check_size(self) -> Result<(), String> {
        let [width, depth, most] = [self.size().x, self.size().y, MAX_SIDE_M].map(|m| m / 1000.0);
        if width > most || depth > most {
            return Err(format!(
                "the area {self} is {width:.2} × {depth:.2} km, and a map is at most {most} km a \
                 side; choose a smaller part with --bbox W,S,E,N"
            ));
        }
        Ok(())
    }
}

impl FromStr for Bbox {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<f64>, _> =
            text.split(',').map(|part| part.trim().parse()).collect();
        let Ok(&[west, south, east, north]) = numbers.as_deref() else {
            return Err("expected four numbers, W,S,E,N, such as 11.48,49.98,11.56,50.04".into());
        };
        if !(LonLat { lon: west, lat: south }.is_on_earth()
            && LonLat { lon: east, lat: north }.is_on_earth())
        {
            return Err("expected degrees (longitude within ±180, latitude within ±90), not \
                        projected coordinates"
                .into());
        }
        if west > 170.0 && east < -170.0 {
            return Err("the box crosses the antimeridian at 180°, which no map can".into());
        }
        if west >= east || south >= north {
            return Err("in W,S,E,N, west must be less than east and south less than north".into());
        }
        Ok(Self { west, south, east, north })
    }
}

impl fmt::Display for Bbox {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.4},{:.4},{:.4},{:.4}", self.west, self.south, self.east, self.north)
    }
}
