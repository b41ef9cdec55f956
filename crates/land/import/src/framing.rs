//! Chooses the part of the data that becomes the map.

use dragnet_map::{Georef, LonLat, MAX_SIDE_M};
use glam::Vec2;

use crate::Bbox;
use crate::features::Features;
use crate::notes::Notes;

/// The ground added around the roads when no box is given.
const MARGIN_M: f32 = 60.0;
const SUGGESTED_SIDE_M: f32 = 6000.0;

pub(crate) struct Frame {
    pub bbox: Bbox,
    pub size: Vec2,
    /// Of all the roads.
    extent: Bbox,
}

impl Frame {
    pub fn choose(
        features: &Features,
        asked: Option<Bbox>,
        notes: &mut Notes,
    ) -> Result<Self, String> {
        let points = || features.roads.iter().flat_map(|road| &road.0);
        let extent = Bbox::around(points()).ok_or(match features.lacks_nodes {
            true => {
                "its roads name nodes that it lacks; end an Overpass query with `out geom;` or \
                 `(._;>;); out;`"
            }
            false => "there is no road that a vehicle can use in this file",
        })?;
        let of = |bbox: Bbox| Self { bbox, size: bbox.size(), extent };
        let bounds = features.bounds.and(Bbox::union([features.bounds, features.unbounded]));
        let bounds = bounds.filter(|it| it.check_size().is_ok() && it.overlaps(extent));
        match (asked, extent.check_size(), bounds) {
            (Some(asked), ..) if asked.overlaps(extent) => Ok(of(asked)),
            (Some(asked), ..) => Err(of(asked).lacks_roads()),
            (None, Ok(()), _) => {
                let size = (extent.size() + 2.0 * MARGIN_M).min(Vec2::splat(MAX_SIDE_M));
                Ok(Self { size, ..of(extent) })
            }
            (None, Err(_), Some(bounds)) => {
                notes.say(format!(
                    "the roads reach too far for one map, so it is the file's bounds, {bounds}"
                ));
                Ok(of(bounds))
            }
            (None, Err(too_large), None) => {
                let points: Vec<LonLat> = points().copied().collect();
                let cause = match points.iter().all(|at| at.lon.abs() > 170.0)
                    && extent.east - extent.west > 180.0
                {
                    true => {
                        "the roads cross the antimeridian at 180°, which no map can; choose one side"
                    }
                    false => &too_large,
                };
                Err(format!("{cause}, such as --bbox {}", busy_part(points)))
            }
        }
    }

    /// The box of the whole map.
    pub fn with_margin(&self) -> Bbox {
        let corner = |side: f32| Georef::new(self.bbox.centre()).to_lon_lat(self.size * side);
        Bbox::around(&[corner(-0.5), corner(0.5)]).unwrap_or(self.bbox)
    }

    pub fn lacks_roads(&self) -> String {
        format!("no road lies in the box {}; its roads span {}", self.bbox, self.extent)
    }
}

/// A box round the square that has the most points of road.
fn busy_part(mut points: Vec<LonLat>) -> Bbox {
    const SQUARES_PER_DEGREE: f64 = 25.0;
    let square = |at: &LonLat| [at.lon, at.lat].map(|it| (it * SQUARES_PER_DEGREE).floor() as i32);
    points.sort_by_key(square);
    let busiest = points.chunk_by(|a, b| square(a) == square(b)).max_by_key(|run| run.len());
    let middle = busiest.and_then(Bbox::around).map_or(points[0], Bbox::centre);
    let [low, high] = [-0.5, 0.5]
        .map(|side| Georef::new(middle).to_lon_lat(Vec2::new(side, -side) * SUGGESTED_SIDE_M));
    Bbox {
        west: low.lon.max(-180.0),
        south: low.lat.max(-90.0),
        east: high.lon.min(180.0),
        north: high.lat.min(90.0),
    }
}
