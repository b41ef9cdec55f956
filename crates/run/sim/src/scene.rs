//! What a client needs in order to draw: the answer to `POST /v1/scene`.

use std::collections::BTreeMap;
use std::io;

use dragnet_forces::{FieldRules, VehicleKind};
use dragnet_map::Weather;
use serde::{Deserialize, Serialize};

use crate::setup::Setup;

/// It goes as one line of JSON, which the map's file follows.
#[derive(Serialize, Deserialize)]
pub struct Scene {
    pub vehicles: BTreeMap<String, VehicleKind>,
    pub places: BTreeMap<String, [f32; 2]>,
    pub masts: Vec<([f32; 2], f32)>,
    #[serde(default)]
    pub weather: Weather,
    /// The speeds that a client predicts its player by.
    pub field: FieldRules,
}

impl Scene {
    pub fn of(setup: &Setup) -> Self {
        Self {
            vehicles: setup.catalog.vehicles.clone(),
            places: setup.places.iter().map(|(name, at)| (name.clone(), at.to_array())).collect(),
            masts: setup.masts.iter().map(|mast| (mast.at.to_array(), mast.height)).collect(),
            weather: setup.eyesight().weather,
            field: setup.rules.field,
        }
    }

    pub fn encode(setup: &Setup) -> io::Result<Vec<u8>> {
        Ok([&serde_json::to_vec(&Self::of(setup))?[..], b"\n", setup.map.to_bytes()?].concat())
    }

    /// What tells one encoded scene from another.
    pub fn digest(bytes: &[u8]) -> u64 {
        xxhash_rust::xxh3::xxh3_64(bytes)
    }

    /// The scene, and the map's file.
    pub fn split(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (line, map) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')?);
        Some((serde_json::from_slice(line).ok()?, &map[1..]))
    }
}
