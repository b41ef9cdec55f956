//! The ground that Dragnet plays on: terrain, water, roads and scenery. It knows nothing of Bevy.
//!
//! Units are metres. Y is up, X is east and −Z is north. A `Vec2` is `(x, z)`, so the right-hand
//! side of a heading is its `perp()`.
//!
//! - A *ribbon* is a strip of pavement, described by *stations* a few metres apart.
//! - A *flare* is a short ribbon that paves the line a truck takes through a sharp corner.
//! - A *link* is the stretch of a ribbon between two nodes of the road network.
//! - A *road* is a run of links that a column can form up on.
//! - A *terrace* is a stretch of hill road that is cut level enough for that.
//!
//! ```
//! use dragnet_map::{Blueprint, RoadClass, Terrain, Way};
//! use glam::{Vec2, Vec3};
//!
//! let mut blueprint = Blueprint::new(Terrain::from_fn(Vec2::splat(400.0), |_| 10.0));
//! let line = vec![Vec2::new(-150.0, 0.0), Vec2::new(150.0, 0.0)];
//! blueprint.ways.push(Way::new(RoadClass::Secondary, line));
//! let map = blueprint.build();
//! assert!(map.surface_below(Vec3::new(0.0, 12.0, 0.0)).paved);
//! ```

mod barrier;
mod buckets;
mod build;
mod built_in;
mod centre_lines;
mod covers;
mod ease;
mod eyesight;
mod file;
mod footing;
mod footway;
mod frontier;
mod geo;
mod grid;
mod highways;
mod island;
mod line;
mod link;
mod map;
mod network;
mod pavement;
mod polyline;
mod proving_ground;
mod ribbon;
mod routing;
mod scenery;
mod sight;
mod solids;
mod terrain;
mod tunnels;
mod wading;
mod weather;
mod works;

pub use barrier::{
    Barrier, BarrierKind, Gate, GateState, MAX_BARRIER_HEIGHT_M, MAX_BARRIER_KM, MAX_GATE_WIDTH_M,
    MAX_GATES,
};
pub use buckets::Buckets;
pub use build::{
    Blueprint, BuildReport, Openings, Progress, STEEPEST_ROAD, Span, TestVehicle, Way,
};
pub use built_in::{BUILT_IN_MAPS, built_in_map, is_built_in_map};
pub use centre_lines::{OTHER_LEVEL_M, RoadPoint};
pub use covers::Cover;
pub use ease::{EASED_SPACING_M, Eased, TURN_RADIUS_M, ease, ease_in_place};
pub use eyesight::{Appearance, Eyesight, Shares, THROUGH_CANOPY};
pub use file::{MAP_MAGIC, MapFileError};
pub use footing::{STEEPEST_WALK, Water};
pub use footway::{FOOT_TUNNEL_HEIGHT_M, Footway, FootwayKind, Footways, MAX_PATH_KM, Stretch};
pub use frontier::Frontier;
pub use geo::{Georef, LonLat};
pub use highways::Highways;
pub use island::{ISLAND_SEED, generate_island};
pub use line::{
    Line, Projection, compass_heading, curvature, nearest_on_segment, samples, xz_text,
};
pub use link::{Closure, Direction, Link, RoadClass, RoadSpot, Travel};
pub use map::{Label, Map};
pub use network::{Network, Road};
pub use pavement::{Foothold, Surface};
pub use polyline::simplified;
pub use proving_ground::proving_ground;
pub use ribbon::{EDGE_ROOM_M, Ribbon, SHOULDER_M, Station, lane_offset};
pub use routing::{Danger, Hindrances, LAST_RESORT_S, RouteSearch, RoutesTo};
pub use scenery::{Building, Compound, Mast, PowerLine, Scenery, Tree};
pub use sight::{STANDING_EYES_M, Woods};
pub use solids::{Block, Changes, NEAR_M, Passer, Solids, Stuff};
pub use terrain::{CELL_M, MAX_SIDE_M, Terrain, cubic_weights};
pub use tunnels::{TUNNEL_HEIGHT_M, Tunnels};
pub use weather::Weather;
pub use works::{COMPOUND_SIDES_M, CompoundPlan, Siting, Works};
