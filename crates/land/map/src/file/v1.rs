//! The layout of a version 1 map. Postcard stores values by position, so never change it.
//!
//! It uses none of the crate's own types. `from_v1` turns it into those.

use std::collections::BTreeMap;

use serde::Deserialize;

type Xz = [f32; 2];

#[derive(Deserialize)]
pub(super) struct Map {
    pub credit: String,
    pub georef: Option<Georef>,
    pub terrain: Terrain,
    pub ribbons: Vec<Vec<Station>>,
    pub links: Vec<Link>,
    /// Each road's first link, and the one after its last.
    pub roads: Vec<(usize, usize)>,
    pub buildings: Vec<Building>,
    pub trees: Vec<Tree>,
    pub power_lines: Vec<PowerLine>,
    pub masts: Vec<Mast>,
    pub places: BTreeMap<String, Xz>,
}

#[derive(Deserialize)]
pub(super) struct Georef {
    pub lon: f64,
    pub lat: f64,
    pub metres_per_lon: f64,
    pub metres_per_lat: f64,
}

/// A grid of 4 m cells, north row first.
#[derive(Deserialize)]
pub(super) struct Terrain {
    pub vertices: [i32; 2],
    /// Centimetres above the vertex before.
    pub rises: Vec<i32>,
    pub cover: Vec<Cover>,
}

#[derive(Deserialize)]
pub(super) enum Cover {
    Open,
    Wood,
    Water,
    Field,
}

#[derive(Deserialize)]
pub(super) struct Station {
    pub at: [f32; 3],
    pub right: Xz,
    pub bank: f32,
    pub width: f32,
    pub bridge: bool,
}

#[derive(Deserialize)]
pub(super) struct Link {
    pub ribbon: usize,
    pub points: Vec<usize>,
    pub nodes: [usize; 2],
    pub class: RoadClass,
    pub width: f32,
    pub one_way: Option<Direction>,
    pub bridge: bool,
}

#[derive(Deserialize)]
pub(super) enum RoadClass {
    Motorway,
    Primary,
    Secondary,
    Tertiary,
    Minor,
    Residential,
    Service,
    Track,
}

#[derive(Deserialize)]
pub(super) enum Direction {
    Forward,
    Backward,
}

#[derive(Deserialize)]
pub(super) struct Building {
    pub centre: Xz,
    pub axis: Xz,
    pub half_size: Xz,
    pub height: f32,
}

#[derive(Deserialize)]
pub(super) struct Tree {
    pub at: Xz,
    pub height: f32,
    pub crown_radius: f32,
}

#[derive(Deserialize)]
pub(super) struct PowerLine {
    pub poles: Vec<Xz>,
    pub height: f32,
}

#[derive(Deserialize)]
pub(super) struct Mast {
    pub at: Xz,
    pub height: f32,
}
