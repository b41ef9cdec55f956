//! The figures that HQ goes by.

use dragnet_core::{Checker, Seconds};
use dragnet_hq::{AlertRules, BeliefRules, HoldRules, Ranges, SearchRules, Speeds, SupplyRules};
use dragnet_map::{Shares, Woods};
use dragnet_reach::RadioRules;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::tagged::read;
use crate::fault::Fault;

/// Those of Dragnet's own game that HQ needs. A test keeps the two alike.
const DEFAULTS: &str = include_str!("rules.json");

/// What `rules` in `begin` changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rules {
    pub speeds: Speeds,
    pub sight: Sight,
    pub ranges: Ranges,
    /// The time between two sightings of a man who stays in sight.
    pub sighting_interval: Seconds,
    pub status_interval: Seconds,
    /// How long a unit keeps to an order to wait somewhere, unless HQ repeats it.
    pub return_time: Seconds,
    pub base_radius: f32,
    /// Whether an objective gives its guard up, rather than leave nobody to hunt.
    pub lends_last_guard: bool,
    pub belief: BeliefRules,
    pub search: SearchRules,
    pub alert: AlertRules,
    pub hold: HoldRules,
    pub supply: SupplyRules,
    pub radio: RadioRules,
}

/// How far a unit sees.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sight {
    pub range: f32,
    pub vehicle_range: f32,
    pub field_of_view: f32,
    /// The seconds of the day that pass in one of the game.
    pub clock_speed: f64,
    pub woods: Woods,
    pub shares: Shares,
}

impl Default for Rules {
    fn default() -> Self {
        serde_json::from_str(DEFAULTS).expect("a test reads the defaults")
    }
}

impl Rules {
    pub(crate) fn changed_by(changes: &Map<String, Value>) -> Result<Self, Fault> {
        let mut rules = json!(Self::default());
        merge(&mut rules, &changes.clone().into());
        let rules: Self = read(rules).map_err(|fault| Fault::new(format!("rules.{fault}")))?;
        Fault::check(|checker| checker.within("rules", |it| rules.check(it)))?;
        Ok(rules)
    }

    fn check(&self, checker: &mut Checker) {
        let Speeds { hunting, pursuing, driving, flying, fleeing } = self.speeds;
        checker.within("speeds", |checker| {
            let on_foot = [("hunting", hunting), ("pursuing", pursuing), ("fleeing", fleeing)];
            on_foot.into_iter().for_each(|(name, it)| checker.range(name, it, 0.1..=100.0));
            checker.range("driving", driving, 0.5..=200.0);
            checker.range("flying", flying, 0.5..=200.0);
        });
        checker.within("sight", |checker| self.sight.check(checker));
        let Ranges { searchlight, flare, aircraft_light, scent } = self.ranges;
        checker.within("ranges", |checker| {
            checker.range("searchlight", searchlight, 0.0..=3000.0);
            checker.range("flare", flare, 0.0..=3000.0);
            checker.range("aircraft_light", aircraft_light, 0.0..=3000.0);
            checker.range("scent", scent, 0.0..=3000.0);
        });
        checker.range("sighting_interval", self.sighting_interval.0, 0.1..=3600.0);
        checker.range("status_interval", self.status_interval.0, 0.1..=3600.0);
        checker.range("return_time", self.return_time.0, 1.0..=86_400.0);
        checker.range("base_radius", self.base_radius, 0.0..=10_000.0);
        checker.within("belief", |checker| self.belief.check(checker));
        checker.within("search", |checker| self.search.check(checker));
        checker.within("alert", |checker| self.alert.check(checker));
        checker.within("hold", |checker| self.hold.check(checker));
        checker.within("supply", |checker| self.supply.check(checker));
        checker.within("radio", |checker| self.radio.check(checker));
    }
}

impl Sight {
    fn check(&self, checker: &mut Checker) {
        checker.range("range", self.range, 0.0..=3000.0);
        checker.range("vehicle_range", self.vehicle_range, 0.0..=3000.0);
        checker.range("field_of_view", self.field_of_view, 0.0..=360.0);
        checker.range("clock_speed", self.clock_speed, 0.0..=1000.0);
        checker.range("woods.height", self.woods.height, 0.0..=50.0);
        checker.range("woods.depth", self.woods.depth, 0.0..=3000.0);
        checker.range("shares.crouched", self.shares.crouched, 0.01..=1.0);
        checker.range("shares.wood", self.shares.wood, 0.01..=1.0);
        checker.range("shares.night", self.shares.night, 0.01..=1.0);
        checker.range("shares.motion", self.shares.motion, 0.0..=10.0);
    }
}

fn merge(into: &mut Value, changes: &Value) {
    match (into, changes) {
        (Value::Object(into), Value::Object(changes)) => {
            for (name, change) in changes {
                merge(into.entry(name).or_insert(Value::Null), change);
            }
        }
        (into, other) => into.clone_from(other),
    }
}
