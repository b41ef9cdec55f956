//! Turns `begin` into HQ's briefing, and a briefing into `begin`.

use std::io;
use std::sync::Arc;

use dragnet_core::Checker;
use dragnet_hq::Briefing;
use dragnet_map::{Eyesight, Map, Weather};
use dragnet_reach::{Coverage, MAX_MASTS, RadioRules};
use glam::Vec2;

use super::bounds::Bounds;
use crate::fault::Fault;
use crate::wire::{Begin, Objective, OrderKind, Proof, Radio, Rules, Sight, StartTime, VERSION};

/// HQ keeps the ways to each from the whole map.
const MAX_OBJECTIVE_PLACES: usize = 256;
const MAX_PLACES: usize = 10_000;

pub(crate) fn briefing_of(begin: &Begin, map: Arc<Map>) -> Result<Briefing, Fault> {
    let (rules, bounds) =
        (Rules::changed_by(&begin.rules)?, Bounds { size: map.size(), origin: 0.0 });
    let (mut objectives, mut weather) = (Vec::new(), Weather::default());
    Fault::check(|checker| {
        bounds.tick(checker, "t", begin.t);
        weather = weather_of(checker, begin, &rules.sight);
        objectives = objectives_of(checker, &begin.objectives, &map, &rules);
        if let Some(places) = &begin.places {
            checker.range("places", places.len(), 0..=MAX_PLACES);
            places
                .iter()
                .for_each(|(name, &at)| _ = bounds.point(checker, &format!("places.{name}"), at));
        }
        begin.radio.iter().for_each(|radio| check_radio(checker, radio, bounds));
    })?;
    let coverage = (begin.radio.as_ref())
        .map(|it| Coverage::new(map.clone(), rules.radio, it.at.into(), &it.masts()));
    let Sight { range, vehicle_range, field_of_view, woods, shares, .. } = rules.sight;
    let [range, vehicle_range] = [range, vehicle_range].map(|it| weather.reach(it));
    // It would otherwise plan on lines of men that nobody can form.
    let (mut search, can) = (rules.search, begin.can.as_deref().unwrap_or(&OrderKind::USUAL));
    search.combs &= can.contains(&OrderKind::Comb);
    search.ambushes &= can.contains(&OrderKind::Ambush);
    Ok(Briefing {
        places: match &begin.places {
            Some(given) => given.iter().map(|(name, &at)| (name.clone(), at.into())).collect(),
            None => map.places().clone(),
        },
        map,
        objectives,
        air_time: rules.radio.air_time,
        sighting_interval: rules.sighting_interval,
        status_interval: rules.status_interval,
        return_time: rules.return_time,
        radio_reaches: Arc::new(move |at| coverage.as_ref().is_none_or(|it| it.reaches(at, false))),
        eyesight: Eyesight { range, vehicle_range, field_of_view, woods, shares, weather },
        speeds: rules.speeds,
        ranges: rules.ranges,
        belief: rules.belief,
        search,
        alert: rules.alert,
        hold: rules.hold,
        supply: rules.supply,
        base_radius: rules.base_radius,
        lends_last_guard: rules.lends_last_guard,
    })
}

fn weather_of(checker: &mut Checker, begin: &Begin, sight: &Sight) -> Weather {
    let start_time = match &begin.start_time {
        None => Some(Weather::default().start_time),
        Some(StartTime::Clock(text)) => Weather::read_time_of_day(text),
        Some(StartTime::Seconds(seconds)) => {
            Some(*seconds).filter(|it| (0.0..=86_400.0).contains(it))
        }
    };
    checker.require("start_time", start_time.is_some(), || {
        "write a time of day such as \"21:30\", or seconds since midnight".to_owned()
    });
    begin.visibility.inspect(|&it| checker.range("visibility", it, 1.0..=1e6));
    let (clock_speed, visibility) = (sight.clock_speed, begin.visibility);
    Weather { start_time: start_time.unwrap_or_default(), clock_speed, visibility }
}

fn check_radio(checker: &mut Checker, radio: &Radio, bounds: Bounds) {
    bounds.point(checker, "radio.at", radio.at);
    // A scenario's, and its map's.
    checker.range("radio.masts", radio.masts.len(), 0..=2 * MAX_MASTS);
    for &[x, z, height] in &radio.masts {
        bounds.point(checker, "radio.masts", [x, z]);
        checker.range("radio.masts", height, 0.0..=1000.0);
    }
}

fn objectives_of(
    checker: &mut Checker,
    given: &[Objective],
    map: &Map,
    rules: &Rules,
) -> Vec<dragnet_hq::Objective> {
    let mut all: Vec<dragnet_hq::Objective> = Vec::new();
    if given.iter().map(|it| it.at.len().max(1)).sum::<usize>() > MAX_OBJECTIVE_PLACES {
        let cause = || format!("they have more than the limit of {MAX_OBJECTIVE_PLACES} places");
        checker.require("objectives", false, cause);
        return all;
    }
    for (index, it) in given.iter().enumerate() {
        checker.within(format!("objectives[{index}]"), |checker| check_objective(checker, it, map));
        let before = all.iter().filter(|earlier| it.follows.contains(&earlier.goal));
        let stage = it.stage.or(before.map(|it| it.stage.saturating_add(1).min(u8::MAX - 1)).max());
        all.extend(it.at.iter().map(|&at| dragnet_hq::Objective {
            name: it.name.clone(),
            at: at.into(),
            threat: it.threat.unwrap_or(rules.search.radio_station_threat / it.at.len() as f32),
            stage: stage.unwrap_or(0),
            goal: it.goal.unwrap_or(index),
            follows: it.follows.clone(),
            is_landing_site: it.landing_site,
            proof: match it.proof {
                None => dragnet_hq::Proof::None,
                Some(Proof::Reached { radius, stays }) => {
                    dragnet_hq::Proof::Reached { radius, stays }
                }
                Some(Proof::Wrecks(count)) => dragnet_hq::Proof::Wrecks(count),
            },
        }));
    }
    all
}

fn check_objective(checker: &mut Checker, objective: &Objective, map: &Map) {
    Bounds::name(checker, "name", &objective.name);
    checker.require("at", !objective.at.is_empty(), || "give at least one place".to_owned());
    for &[x, z] in &objective.at {
        let half = map.size() / 2.0;
        checker.require("at", map.contains(Vec2::new(x, z)), || {
            format!("[{x:?}, {z:?}] is off the map, which reaches ±{} and ±{}", half.x, half.y)
        });
    }
    objective.threat.inspect(|&it| checker.range("threat", it, 0.0..=10.0));
    objective.stage.inspect(|&it| checker.range("stage", it, 0..=u8::MAX - 1));
    checker.range("follows", objective.follows.len(), 0..=MAX_OBJECTIVE_PLACES);
    if let Some(Proof::Reached { radius, .. }) = objective.proof {
        Bounds::metres(checker, "proof.reached.radius", radius);
    }
}

impl Rules {
    /// Those in a briefing.
    #[doc(hidden)]
    pub fn of(briefing: &Briefing, radio: RadioRules) -> Self {
        let Eyesight { range, vehicle_range, field_of_view, woods, shares, weather } =
            briefing.eyesight;
        let clock_speed = weather.clock_speed;
        Self {
            speeds: briefing.speeds,
            sight: Sight { range, vehicle_range, field_of_view, clock_speed, woods, shares },
            ranges: briefing.ranges,
            sighting_interval: briefing.sighting_interval,
            status_interval: briefing.status_interval,
            return_time: briefing.return_time,
            base_radius: briefing.base_radius,
            lends_last_guard: briefing.lends_last_guard,
            belief: briefing.belief,
            search: briefing.search,
            alert: briefing.alert,
            hold: briefing.hold,
            supply: briefing.supply,
            radio,
        }
    }
}

impl Begin {
    /// How Dragnet's own game begins. It holds the map, since a scenario may have built on that.
    #[doc(hidden)]
    pub fn of(briefing: &Briefing, seed: u64, radio: (Radio, RadioRules)) -> io::Result<Self> {
        let objective = |it: &dragnet_hq::Objective| Objective {
            name: it.name.clone(),
            at: vec![it.at.into()],
            threat: Some(it.threat),
            goal: Some(it.goal),
            follows: it.follows.clone(),
            stage: Some(it.stage),
            landing_site: it.is_landing_site,
            proof: match it.proof {
                dragnet_hq::Proof::None => None,
                dragnet_hq::Proof::Reached { radius, stays } => {
                    Some(Proof::Reached { radius, stays })
                }
                dragnet_hq::Proof::Wrecks(count) => Some(Proof::Wrecks(count)),
            },
        };
        let weather = briefing.eyesight.weather;
        let begin = Self {
            version: Some(VERSION),
            seed,
            start_time: Some(StartTime::Seconds(weather.start_time)),
            objectives: briefing.objectives.iter().map(objective).collect(),
            visibility: weather.visibility,
            can: Some([&OrderKind::USUAL[..], &OrderKind::SPECIAL].concat()),
            full_reports: true,
            places: Some(
                briefing.places.iter().map(|(name, &at)| (name.clone(), at.into())).collect(),
            ),
            // Through text, so that 0.3 is not written as the double nearest to its float.
            rules: serde_json::from_str(&serde_json::to_string(&Rules::of(briefing, radio.1))?)?,
            radio: Some(radio.0),
            size: Some(briefing.map.size().into()),
            ..Self::on("scenario")
        };
        Ok(begin.with_map_bytes(briefing.map.to_bytes()?))
    }
}
