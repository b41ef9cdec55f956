//! A map file's header and compression, and the checks on what it holds.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use glam::{Vec2, Vec3Swizzles};

use super::{from_v1, v2};
use crate::map::MapData;
use crate::{Map, Ribbon};

/// The first bytes of every map file.
pub const MAP_MAGIC: &[u8; 12] = b"dragnet-map\n";
/// `MapData` writes version 1's layout, and `v2` what follows it. Anything more needs the next version.
const VERSION: u32 = 2;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;
const MAX_STATION_GAP_M: f32 = 30.0;
/// Far over what is ever built. It bounds the work of finding a tunnel's walls.
const MAX_TUNNEL_BANK: f32 = 10.0;

/// Why a map file cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum MapFileError {
    #[error("this is not a map file; make one with `dragnet map import` or `dragnet map generate`")]
    NotAMap,
    #[error("the map's format is version {0}, and this Dragnet reads versions up to {VERSION}")]
    Version(u32),
    #[error("the map file is truncated or damaged: {0}")]
    Damaged(String),
    #[error("the map unpacks to more than the limit of {} MiB", MAX_UNPACKED_BYTES >> 20)]
    TooLarge,
}

impl Map {
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        // A map that needs nothing of version 2 stays a version 1 file.
        let more = Some(v2::Additions::of(&self.data)).filter(|it| *it != Default::default());
        out.write_all(MAP_MAGIC)?;
        out.write_all(&if more.is_some() { VERSION } else { 1 }.to_le_bytes())?;
        let mut packer = GzEncoder::new(out, Compression::new(3));
        packer.write_all(&postcard::to_stdvec(&self.data).map_err(io::Error::other)?)?;
        if let Some(more) = more {
            packer.write_all(&postcard::to_stdvec(&more).map_err(io::Error::other)?)?;
        }
        packer.finish()?.flush()
    }

    /// The map's file. It is made once, since every save holds it.
    pub fn to_bytes(&self) -> io::Result<&[u8]> {
        let mut bytes = Vec::new();
        if self.bytes.get().is_none() {
            self.write(&mut bytes)?;
        }
        Ok(self.bytes.get_or_init(|| bytes))
    }

    pub fn read(mut input: impl Read) -> Result<Self, MapFileError> {
        let damaged = |cause: &dyn std::fmt::Display| MapFileError::Damaged(cause.to_string());
        let (mut magic, mut version) = ([0; MAP_MAGIC.len()], [0; 4]);
        if input.read_exact(&mut magic).is_err() || magic != *MAP_MAGIC {
            return Err(MapFileError::NotAMap);
        }
        input.read_exact(&mut version).map_err(|error| damaged(&error))?;
        let version = u32::from_le_bytes(version);
        if !(1..=VERSION).contains(&version) {
            return Err(MapFileError::Version(version));
        }
        let mut bytes = Vec::new();
        let mut unpacker = GzDecoder::new(input).take(MAX_UNPACKED_BYTES + 1);
        if unpacker.read_to_end(&mut bytes).map_err(|e| damaged(&e))? as u64 > MAX_UNPACKED_BYTES {
            return Err(MapFileError::TooLarge);
        }
        let (stored, rest) = postcard::take_from_bytes(&bytes).map_err(|error| damaged(&error))?;
        let mut data = from_v1::convert(stored).map_err(|fault| damaged(&fault))?;
        if version >= 2 {
            let more: v2::Additions =
                postcard::from_bytes(rest).map_err(|error| damaged(&error))?;
            more.add_to(&mut data)
                .ok_or_else(|| damaged(&"it marks a road or ground that it lacks"))?;
        }
        match data.first_fault() {
            Some(fault) => Err(damaged(&fault)),
            None => Ok(Self::new(data)),
        }
    }
}

impl MapData {
    /// Checks all that the rest of the crate takes on trust.
    fn first_fault(&self) -> Option<&'static str> {
        let checks = [
            (self.ribbons.iter().all(|ribbon| self.is_sound(ribbon)), "a road's shape is wrong"),
            (self.links_are_sound(), "the road network is wrong"),
            (self.scenery_is_sound(), "some scenery is off the map or of no size"),
            (self.places.values().all(|&at| self.is_near(at)), "a place is off the map"),
            (self.labels.iter().all(|label| self.is_near(label.at)), "a village is off the map"),
        ];
        checks.into_iter().find(|(sound, _)| !sound).map(|(_, fault)| fault)
    }

    /// Shoulders, flares and eaves may overhang the edge a little.
    fn is_near(&self, point: Vec2) -> bool {
        point.abs().cmple(self.terrain.size() / 2.0 + 100.0).all()
    }

    fn is_sound(&self, Ribbon { stations }: &Ribbon) -> bool {
        stations.len() >= 2
            && stations.windows(2).all(|s| s[0].at.xz().distance(s[1].at.xz()) <= MAX_STATION_GAP_M)
            && stations.iter().all(|station| {
                self.is_near(station.at.xz())
                    && station.at.y.abs() + station.bank.abs() < 1e5
                    && (!station.tunnel || station.bank.abs() < MAX_TUNNEL_BANK)
                    && station.right.is_normalized()
                    && is_size(station.width, 50.0)
            })
    }

    fn links_are_sound(&self) -> bool {
        let (links, roads) = (&self.links.links, &self.links.roads);
        let each_link = links.iter().all(|link| {
            let stations = self.ribbons.get(link.ribbon).map_or(0, |ribbon| ribbon.stations.len());
            link.points.len() >= 2
                && link.points.is_sorted_by(|a, b| a < b)
                && link.points.iter().all(|&point| point < stations)
                && link.nodes.iter().all(|&node| node < links.len() * 2)
                && is_size(link.width, 50.0)
        });
        let mut covered = 0;
        let each_road = roads.iter().all(|road| {
            std::mem::replace(&mut covered, road.end) == road.start
                && links.get(road.clone()).is_some_and(|run| {
                    let follows = |pair: &[crate::Link]| {
                        pair[0].ribbon == pair[1].ribbon
                            && pair[0].points.last() == pair[1].points.first()
                    };
                    !run.is_empty() && run.windows(2).all(follows)
                })
        });
        each_link && each_road && covered == links.len()
    }

    fn scenery_is_sound(&self) -> bool {
        let scenery = &self.scenery;
        let stands = |at: Vec2, height: f32| self.is_near(at) && is_size(height, 1000.0);
        scenery.buildings.iter().all(|building| {
            stands(building.centre, building.height)
                && building.axis.is_normalized()
                && building.half_size.to_array().iter().all(|&half| is_size(half, 1000.0))
        }) && scenery.trees.iter().all(|t| stands(t.at, t.height) && is_size(t.crown_radius, 50.0))
            && scenery.power_lines.iter().all(|l| l.poles.iter().all(|&at| stands(at, l.height)))
            && scenery.masts.iter().all(|mast| stands(mast.at, mast.height))
    }
}

fn is_size(value: f32, most: f32) -> bool {
    value > 0.0 && value <= most
}
