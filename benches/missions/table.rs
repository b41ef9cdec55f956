//! Prints the results as the rows of a Markdown table. Times are medians, in minutes.

use dragnet_tools::sweep::Share;

use crate::round::Round;

pub const HEADER: &str = "| Mission | Rounds | Won, % | Out of time | Length | Hunt begins | Longest lull | First contacts survived, % | × real time | Worst tick, ms |\n|---|---|---|---|---|---|---|---|---|---|";

pub fn row(name: &str, rounds: &[Round]) -> String {
    let count = |outcome: &str| rounds.iter().filter(|it| it.outcome == outcome).count();
    let median = |figure: fn(&Round) -> f64| {
        let mut all: Vec<f64> = rounds.iter().map(figure).collect();
        all.sort_by(f64::total_cmp);
        all.get(all.len() / 2).copied().unwrap_or_default()
    };
    let contacts: Vec<bool> = rounds.iter().flat_map(|it| it.contacts.iter().copied()).collect();
    format!(
        "| {name} | {} | {} | {} | {:.0} | {:.1} | {:.1} | {} | {:.0} | {:.1} |",
        rounds.len(),
        Share::cell(count("escape"), rounds.len()),
        count("time"),
        median(|it| it.seconds) / 60.0,
        median(|it| it.hunt_began.unwrap_or(f64::INFINITY)) / 60.0,
        median(|it| it.longest_lull) / 60.0,
        Share::cell(contacts.iter().filter(|&&it| it).count(), contacts.len()),
        median(|it| it.times_real),
        rounds.iter().map(|it| it.worst_tick_cpu_ms).fold(0.0, f64::max),
    )
}
