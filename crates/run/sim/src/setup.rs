//! All that a run starts from.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_forces::Catalog;
use dragnet_hq::{Briefing, Ranges, Speeds};
use dragnet_hq_protocol::{Begin, Radio};
use dragnet_map::{Eyesight, Map, Mast, Weather};
use dragnet_mission::{Custody, Mission, Objective, Respawn};
use dragnet_radio::{Coverage, HQ};
use glam::Vec2;

use crate::difficulty::Difficulty;
use crate::doctrine::doctrine;
use crate::host::HostCode;
use crate::rules::Rules;

/// Its parts must have passed their checks.
#[derive(Resource, Clone, Debug)]
pub struct Setup {
    pub map: Arc<Map>,
    pub catalog: Arc<Catalog>,
    pub rules: Rules,
    pub seed: u64,
    /// The map's places, and a scenario's.
    pub places: BTreeMap<String, Vec2>,
    /// The map's relay masts, and a scenario's.
    pub masts: Vec<Mast>,
    /// In seconds since midnight.
    pub start_time: f64,
    /// `None` if the air is clear.
    pub visibility: Option<f32>,
    /// `None` for the usual two, which go by the places.
    pub objectives: Option<Vec<Objective>>,
    pub respawn: Option<Respawn>,
    pub custody: Option<Custody>,
    pub difficulty: Difficulty,
    pub host: HostCode,
}

impl Setup {
    pub fn new(map: Arc<Map>, catalog: Arc<Catalog>, rules: Rules, seed: u64) -> Self {
        Self {
            places: map.places().clone(),
            masts: map.scenery().masts.clone(),
            start_time: Weather::default().start_time,
            visibility: None,
            objectives: None,
            respawn: None,
            custody: None,
            difficulty: Difficulty::Normal,
            host: HostCode::default(),
            map,
            catalog,
            rules,
            seed,
        }
    }

    pub fn mission(&self) -> Mission {
        let usual = || Mission::usual_objectives(&self.places, &self.rules.round);
        Mission {
            objectives: self.objectives.clone().unwrap_or_else(usual),
            respawn: self.respawn,
            custody: self.custody.clone(),
        }
    }

    pub fn eyesight(&self) -> Eyesight {
        let Self { start_time, visibility, rules: Rules { sight, .. }, .. } = *self;
        sight.eyesight(Weather { start_time, clock_speed: sight.clock_speed, visibility })
    }

    /// Where HQ's radio reaches.
    pub fn coverage(&self) -> Coverage {
        Coverage::new(self.map.clone(), self.rules.radio, self.hq(), &self.masts)
    }

    /// What HQ is told before the run: the map, its places, the objectives and the rules.
    pub fn briefing(&self) -> Briefing {
        let Rules { belief, search, hold, radio, supply, cargo, field, units, .. } = self.rules;
        let coverage = self.coverage();
        Briefing {
            map: self.map.clone(),
            places: self.places.clone(),
            objectives: doctrine(&self.mission().objectives, &search),
            air_time: radio.air_time,
            sighting_interval: field.sighting_interval,
            status_interval: field.status_interval,
            return_time: units.return_time,
            radio_reaches: Arc::new(move |at| coverage.reaches(at, false)),
            eyesight: self.eyesight(),
            speeds: Speeds {
                hunting: field.patrol_speed * units.haste,
                pursuing: self.rules.infantry.speed,
                driving: self.rules.driving.cruise_speed,
                flying: self.rules.flight.speed,
                fleeing: field.run_speed,
            },
            ranges: Ranges {
                searchlight: self.rules.lights.searchlight_range,
                flare: self.rules.lights.flare_radius,
                aircraft_light: self.rules.flight.light_radius,
                scent: self.rules.dogs.scent_range,
            },
            belief,
            search,
            alert: self.rules.alert,
            hold,
            supply,
            base_radius: cargo.base_radius,
            lends_last_guard: false,
        }
    }

    /// The same, for an HQ that is another program.
    pub fn begin(&self) -> std::io::Result<Begin> {
        let masts = self.masts.iter().map(|it| [it.at.x, it.at.y, it.height]).collect();
        let radio = (Radio { at: self.hq().into(), masts }, self.rules.radio);
        Ok(Begin { events: true, ..Begin::of(&self.briefing(), self.seed, radio)? })
    }

    /// Where HQ stands.
    pub fn hq(&self) -> Vec2 {
        self.places.get(HQ).copied().unwrap_or(Vec2::ZERO)
    }
}
