//! Which runs a sweep is made of.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use dragnet_map::Map;
use dragnet_sim::Commander;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use dragnet_scenario::{InputError, Library, Overrides, Scenario};

const MAX_RUNS: u64 = 1_000_000;
const MAX_VARIANTS: u64 = 1_000;

/// A sweep as it was asked for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub scenario: String,
    pub map: Option<String>,
    pub seeds: Range<u64>,
    /// Each is `PATH=V1,V2`.
    pub settings: Vec<String>,
    /// The program that is HQ, and its arguments.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hq_command: Vec<String>,
}

/// What tells one run of a sweep from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunKey {
    /// Each is `PATH=VALUE`.
    pub settings: Vec<String>,
    pub seed: u64,
}

/// Every `of`th run, from the one numbered `index`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: usize,
    pub of: usize,
}

impl RunKey {
    pub fn file_name(&self) -> String {
        let variant = xxh3_64(self.settings.join("\n").as_bytes());
        format!("{variant:016x}-seed{}.json", self.seed)
    }
}

impl Plan {
    pub fn runs(&self, shard: Shard) -> Result<Vec<RunKey>, InputError> {
        let variants = self.variants()?;
        let on = |seed| variants.iter().map(move |own| RunKey { settings: own.clone(), seed });
        Ok(self.seeds.clone().flat_map(on).skip(shard.index).step_by(shard.of).collect())
    }

    /// The command line that does one run again.
    pub fn command(&self, key: &RunKey) -> String {
        let seed = key.seed.to_string();
        let mut words = vec!["dragnet", "run", &self.scenario, "--seed", &seed];
        words.extend(self.map.iter().flat_map(|map| ["--map", map]));
        words.extend(key.settings.iter().flat_map(|setting| ["--set", setting]));
        let hq = shlex::try_join(self.hq_command.iter().map(String::as_str)).unwrap_or_default();
        words.extend(["--hq-command", &hq].into_iter().filter(|_| !hq.is_empty()));
        shlex::try_join(words).unwrap_or_default()
    }

    fn variants(&self) -> Result<Vec<Vec<String>>, InputError> {
        let mut variants = vec![Vec::new()];
        for setting in &self.settings {
            let (path, values) = setting.split_once('=').ok_or_else(|| {
                InputError::at(
                    format!("--set {setting}"),
                    "write PATH=V1,V2, such as time_limit=600,900",
                )
            })?;
            let sets_it =
                |other: &&String| other.split('=').next().map(str::trim) == Some(path.trim());
            if path.trim() == "seed" {
                return Err(InputError::at(format!("--set {setting}"), "give seeds with --seeds"));
            }
            if self.settings.iter().filter(sets_it).count() > 1 {
                return Err(InputError::at(
                    format!("--set {setting}"),
                    "give all its values at once, as PATH=V1,V2",
                ));
            }
            let values = split_values(values);
            if (variants.len() * values.len()) as u64 > MAX_VARIANTS {
                let cause = format!("a sweep has at most {MAX_VARIANTS} combinations of values");
                return Err(InputError::at("--set", cause));
            }
            let extend = |before: &Vec<String>, value: &str| {
                [before.clone(), vec![format!("{}={value}", path.trim())]].concat()
            };
            variants = (variants.iter())
                .flat_map(|before| values.iter().map(|value| extend(before, value)))
                .collect();
        }
        let seeds = self.seeds.end.saturating_sub(self.seeds.start);
        match seeds.saturating_mul(variants.len() as u64) > MAX_RUNS {
            true => Err(InputError::at("--seeds", format!("a sweep has at most {MAX_RUNS} runs"))),
            false => Ok(variants),
        }
    }
}

/// Splits at the commas that are outside all brackets and quotes, and drops repeats.
fn split_values(list: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let parts = list.split(|c| {
        match c {
            '"' if !is_escaped => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        c == ',' && depth == 0 && !is_quoted
    });
    let mut values = Vec::new();
    for value in parts.map(str::trim) {
        if !values.contains(&value) {
            values.push(value);
        }
    }
    values
}

/// A plan whose variants have all been opened and checked.
pub struct Sweep {
    pub plan: Plan,
    /// Each with a digest of its scenario, rules, catalog and map.
    pub(super) variants: BTreeMap<Vec<String>, (Scenario, String)>,
    /// The same of the scenario with no setting, which all that are added up must share.
    pub(super) base: Option<u64>,
}

impl Sweep {
    pub fn open(plan: Plan, commander: &Commander, library: &Library) -> Result<Self, InputError> {
        let is_map = |setting: &&String| setting.starts_with("map=");
        if plan.map.is_some() && plan.settings.iter().any(|setting| is_map(&setting)) {
            return Err(InputError::at("--set map", "give either this or --map"));
        }
        let mut maps: BTreeMap<Option<String>, Arc<Map>> = BTreeMap::new();
        let program = digest_of_program(&plan.hq_command);
        let mut open = |settings: &[String]| {
            let map = settings.iter().rfind(is_map).cloned();
            let overrides = settings.iter().fold(Overrides::default(), Overrides::set);
            let overrides = plan.map.iter().fold(overrides, Overrides::map);
            let overrides =
                maps.get(&map).cloned().into_iter().fold(overrides, Overrides::built_map);
            let scenario = library.scenario(Path::new(&plan.scenario), &overrides)?;
            maps.insert(map, scenario.setup().map.clone());
            let digest = scenario.fingerprint().map_err(|it| InputError::at(&plan.scenario, it))?;
            Ok::<_, InputError>((
                scenario.with_commander(commander.clone(), false),
                digest ^ program,
            ))
        };
        let (mut variants, mut base) = (BTreeMap::new(), None);
        for settings in plan.variants()? {
            let (scenario, digest) = open(&settings)?;
            base = settings.is_empty().then_some(digest);
            variants.insert(settings, (scenario, format!("{digest:016x}")));
        }
        // It may be whole only with its settings.
        let base = base.or_else(|| Some(open(&[]).ok()?.1));
        Ok(Self { plan, variants, base })
    }
}

/// Of its words, and of the files that they name, so that an edited strategy is not taken for the same. With no program, 0.
fn digest_of_program(words: &[String]) -> u64 {
    let of_file = |word: &String| Path::new(word).is_file().then(|| std::fs::read(word).ok())?;
    let parts = words.iter().flat_map(|word| [Some(word.clone().into_bytes()), of_file(word)]);
    parts.flatten().fold(0, |digest, bytes| xxh3_64_with_seed(&bytes, digest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_split_only_outside_brackets_and_quotes() {
        let values = split_values(r#"1, Xz(1, 2),"a,\",b",[3,4],1"#);
        assert_eq!(values, ["1", "Xz(1, 2)", r#""a,\",b""#, "[3,4]"]);
    }
}
