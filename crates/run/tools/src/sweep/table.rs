//! A sweep's results as CSV, with a row for each run.

use std::collections::BTreeSet;
use std::io::{self, Write};

use dragnet_runner::Measures;

use super::RunResult;
use crate::output::as_text;

/// The first columns, which every such file begins with.
pub const TABLE_START: &str = "scenario,seed,settings,passed,cause,outcome,sim_seconds";
const MEASURES: [&str; 6] = [
    "first_contact",
    "hunted_seconds",
    "escapees_killed",
    "escapees_captured",
    "hunters_killed",
    "vehicles_destroyed",
];

/// Each counter that any run added to gets a column.
pub fn write_table(out: impl Write, results: &[RunResult]) -> io::Result<()> {
    let mut results = Vec::from_iter(results);
    results.sort_by_key(|it| &it.key);
    results.dedup_by_key(|it| &it.key);
    let measures = results.iter().filter_map(|it| it.verdict.measures.as_ref());
    let counters: BTreeSet<&String> = measures.flat_map(|it| it.counters.keys()).collect();
    let mut writer = csv::Writer::from_writer(out);
    let fixed = TABLE_START.split(',').chain(MEASURES).map(str::to_owned);
    writer.write_record(fixed.chain(counters.iter().map(|name| format!("counter.{name}"))))?;
    for RunResult { scenario, key, verdict, .. } in results {
        let text = |it: &Option<String>| as_text(it.clone().unwrap_or_default());
        let mut row = vec![
            as_text(scenario.clone()),
            key.seed.to_string(),
            as_text(key.settings.join(" ")),
            verdict.passed.to_string(),
            text(&verdict.cause),
            text(&verdict.outcome),
            format!("{:.2}", verdict.sim_seconds),
        ];
        let width = row.len() + MEASURES.len() + counters.len();
        row.extend(verdict.measures.iter().flat_map(|it| cells(it, &counters)));
        row.resize(width, String::new());
        writer.write_record(row)?;
    }
    writer.flush()
}

fn cells(it: &Measures, counters: &BTreeSet<&String>) -> Vec<String> {
    let contact = it.first_contact.map(|at| format!("{at:.2}")).unwrap_or_default();
    let losses =
        [it.escapees_killed, it.escapees_captured, it.hunters_killed, it.vehicles_destroyed];
    let counts = counters.iter().map(|&name| it.counters.get(name).unwrap_or(&0).to_string());
    let all = [contact, it.hunted_seconds.to_string()].into_iter();
    all.chain(losses.map(|count| count.to_string())).chain(counts).collect()
}
