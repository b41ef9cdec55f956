//! Prints the results as the rows of a Markdown table.

use dragnet_tools::sweep::{Share, Z_95};

use crate::hunt::{Case, LONGEST_S, Outcome};

pub const HEADER: &str = "| Settings | Found, % | One station | Three | Median seconds | Points against the first row | Seconds at large against it |\n|---|---|---|---|---|---|---|";

/// `first` has the same cases, with the first row's settings.
pub fn row(name: &str, cases: &[Case], outcomes: &[Outcome], first: &[Outcome]) -> String {
    let with = |stations: usize| {
        let fitting = cases.iter().zip(outcomes).filter(|it| it.0.stations() == stations);
        share_found(&fitting.map(|it| *it.1).collect::<Vec<_>>())
    };
    let mut times: Vec<f64> = outcomes.iter().filter_map(|it| it.found).collect();
    times.sort_by(f64::total_cmp);
    let median = times.get(times.len() / 2).map_or("-".to_owned(), |it| format!("{it:.0}"));
    let lead = paired(outcomes, first, |it| if it.found.is_some() { 100.0 } else { 0.0 });
    // A man who got away counts as at large for the whole of the time allowed.
    let (all, delay) =
        (share_found(outcomes), paired(outcomes, first, |it| it.found.unwrap_or(LONGEST_S)));
    format!("| {name} | {all} | {} | {} | {median} | {lead} | {delay} |", with(1), with(3))
}

/// With its Wilson interval.
fn share_found(outcomes: &[Outcome]) -> String {
    Share::cell(outcomes.iter().filter(|it| it.found.is_some()).count(), outcomes.len())
}

/// The mean difference between hunts and their twins, with its interval.
fn paired(outcomes: &[Outcome], twins: &[Outcome], score: fn(&Outcome) -> f64) -> String {
    let differences: Vec<f64> =
        outcomes.iter().zip(twins).map(|(a, b)| score(a) - score(b)).collect();
    let count = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / count;
    let variance =
        differences.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / (count - 1.0);
    let margin = Z_95 * (variance / count).sqrt();
    format!("{mean:+.0} ({:+.0} to {:+.0})", mean - margin, mean + margin)
}
