//! Making and importing maps.

mod import;
mod import_formats;
mod import_shapes;
mod island;
mod road_building;
