//! A briefing and some reports, for tests that need no field.

use std::sync::{Arc, LazyLock};

use dragnet_map::{Blueprint, Eyesight, Map, Shares, Terrain, Woods};
use dragnet_signals::core::{Seconds, Ticks};
use dragnet_signals::{Duty, News, Observation, Report, Status, Tasking};
use glam::Vec2;

use crate::{
    AlertRules, BeliefRules, Briefing, HoldRules, Ranges, SearchRules, Speeds, StrategyName,
    SupplyRules,
};

static PLAIN: LazyLock<Arc<Map>> = LazyLock::new(|| {
    Blueprint::new(Terrain::from_fn(Vec2::splat(2000.0), |_| 10.0)).build().into()
});

pub fn seconds(seconds: f64) -> Ticks {
    Seconds(seconds).ticks()
}

/// For dry ground 2 km across, with no objectives.
pub fn briefing() -> Briefing {
    Briefing {
        map: PLAIN.clone(),
        places: Default::default(),
        objectives: Vec::new(),
        air_time: Seconds(3.0),
        sighting_interval: Seconds(10.0),
        status_interval: Seconds(30.0),
        return_time: Seconds(300.0),
        radio_reaches: Arc::new(|_| true),
        eyesight: Eyesight {
            range: 300.0,
            vehicle_range: 600.0,
            field_of_view: 120.0,
            woods: Woods { height: 15.0, depth: 30.0 },
            shares: Shares { crouched: 0.5, wood: 0.5, night: 0.2, motion: 0.1 },
            weather: Default::default(),
        },
        speeds: Speeds { hunting: 2.0, pursuing: 3.0, driving: 14.0, flying: 30.0, fleeing: 4.0 },
        ranges: Ranges { searchlight: 200.0, flare: 100.0, aircraft_light: 70.0, scent: 60.0 },
        belief: BeliefRules {
            limit: 64,
            sighting_confidence: 1.0,
            clue_confidence: 0.5,
            sound_confidence: 0.25,
            half_life: Seconds(600.0),
            min_confidence: 0.05,
            min_radius: 25.0,
            max_radius: 2000.0,
            growth: 1.2,
            mounted_growth: 3.0,
            merge_time: Seconds(30.0),
            foot_speed: 7.0,
            mounted_speed: 30.0,
            nearby: 100.0,
        },
        search: SearchRules {
            strategy: StrategyName::Outward,
            cell_size: 500.0,
            swept_time: Seconds(900.0),
            patrols_per_belief: 4,
            silence: Seconds(120.0),
            radio_station_threat: 0.3,
            helipad_threat: 0.2,
            threat_range: 1500.0,
            quiet_guards: 1,
            max_guards: 3,
            least_guard: 4,
            combs: true,
            ambushes: true,
        },
        alert: AlertRules {
            manhunt_after: Seconds(600.0),
            sink_time: Seconds(900.0),
            channel_time: Seconds(300.0),
        },
        hold: HoldRules {
            fresh_time: Seconds(180.0),
            contact_time: Seconds(60.0),
            contact_range: 400.0,
            command_life: Seconds(30.0),
            patience: Seconds(4.0),
        },
        supply: SupplyRules {
            belief_cost: Seconds(1200.0),
            wreck_cost: Seconds(600.0),
            promise_time: Seconds(1200.0),
        },
        base_radius: 100.0,
        lends_last_guard: false,
    }
}

/// Of an idle patrol at the origin, at the start.
pub fn patrol_status() -> Status {
    Status {
        time: Ticks(0),
        at: Vec2::ZERO,
        strength: 4,
        ammunition: Default::default(),
        duty: Duty::Unit {
            takes_tasks: true,
            is_motorised: false,
            has_standing_order: false,
            tasking: Tasking::Own,
            command: Default::default(),
            swept: None,
        },
        looks: Vec::new(),
        vehicle: None,
        reserve: None,
        kit: Default::default(),
    }
}

/// From that patrol, which is named `p`.
pub fn sighting(at: Vec2, time: Ticks) -> Report {
    let news =
        News::Sighting { id: 1, seen: Observation { at, time }, is_mounted: false, heads: 1 };
    Report { id: 1, from: "p".into(), news: Some(news), status: Some(patrol_status()) }
}
