//! A map file's header and compression.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::{from_v1, v2, v3};
use crate::Map;

/// The first bytes of every map file.
pub const MAP_MAGIC: &[u8; 12] = b"dragnet-map\n";
/// `MapData` writes version 1's layout, and `v2` and `v3` what follows it. Anything more needs the next version.
const VERSION: u32 = 3;
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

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
        let (second, third) = (v2::Additions::of(&self.data), v3::Additions::of(self.scenery()));
        // A map is written in the oldest version that holds it.
        let needs = [true, second != Default::default(), third != Default::default()];
        let version = needs.iter().rposition(|&is_needed| is_needed).unwrap_or(0) + 1;
        out.write_all(MAP_MAGIC)?;
        out.write_all(&(version as u32).to_le_bytes())?;
        let mut packer = GzEncoder::new(out, Compression::new(3));
        let parts = [
            postcard::to_stdvec(&self.data),
            postcard::to_stdvec(&second),
            postcard::to_stdvec(&third),
        ];
        for part in parts.into_iter().take(version) {
            packer.write_all(&part.map_err(io::Error::other)?)?;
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
            let (more, rest): (v2::Additions, _) =
                postcard::take_from_bytes(rest).map_err(|error| damaged(&error))?;
            more.add_to(&mut data)
                .ok_or_else(|| damaged(&"it marks a road or ground that it lacks"))?;
            if version >= 3 {
                let more: v3::Additions =
                    postcard::from_bytes(rest).map_err(|error| damaged(&error))?;
                more.add_to(&mut data.scenery)
                    .ok_or_else(|| damaged(&"a barrier, gate or path is of no known kind"))?;
            }
        }
        match data.first_fault() {
            Some(fault) => Err(damaged(&fault)),
            None => Ok(Self::new(data)),
        }
    }
}
