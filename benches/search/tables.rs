//! Prints the results as Markdown tables.

use clap::ValueEnum;
use dragnet_tools::sweep::{Share, Z_95};

use crate::escapees::Escapee;
use crate::hunt::{Case, Forces, Mind, Mission, Outcome};

type Outcomes = [(Case, Outcome)];
type Describe = fn(&[Outcome]) -> String;
type Row<'a> = (String, Box<dyn Fn(&Case) -> bool + 'a>);

pub fn print(outcomes: &Outcomes, maps: &[String]) {
    let ran = |mind: &Mind| outcomes.iter().any(|it| it.0.mind == *mind);
    let minds: Vec<Mind> = Mind::value_variants().iter().copied().filter(ran).collect();
    let mut rows: Vec<Row> = vec![("All".to_owned(), Box::new(|_| true))];
    rows.extend(Escapee::value_variants().iter().map(|it| row(it, |case| &case.escapee)));
    rows.extend(Mission::value_variants().iter().map(|it| row(it, |case| &case.mission)));
    rows.extend(Forces::value_variants().iter().map(|it| row(it, |case| &case.forces)));
    rows.extend(
        maps.iter()
            .enumerate()
            .map(|(map, name)| -> Row { (name.clone(), Box::new(move |case| case.map == map)) }),
    );
    let tables: [(&str, Describe); 2] =
        [("Won, %", share_won), ("Median seconds to find him", time_to_find)];
    for (title, describe) in tables {
        let names: Vec<String> = minds.iter().map(|mind| format!("{mind:?}")).collect();
        println!("| {title} | {} |\n|---|{}", names.join(" | "), "---|".repeat(minds.len()));
        for (name, counts) in &rows {
            let cell = |mind: &Mind| {
                describe(&select(outcomes, |case| case.mind == *mind && counts(case)))
            };
            println!("| {name} | {} |", minds.iter().map(cell).collect::<Vec<_>>().join(" | "));
        }
        println!();
    }
    for &mind in &minds {
        let all = select(outcomes, |case| case.mind == mind);
        let void = all.iter().filter(|&&it| it == Outcome::Void).count();
        let jeeps = paired(outcomes, |case| {
            (case.mind == mind && case.forces == Forces::WithJeeps)
                .then_some(Case { forces: Forces::OnFoot, ..case })
        });
        println!("{mind:?}: {} hunts, and {void} void. Jeeps add {jeeps}", all.len() - void);
    }
    for (&other, &escapee) in minds
        .iter()
        .filter(|&&it| it != Mind::Intercept)
        .flat_map(|it| Escapee::value_variants().iter().map(move |escapee| (it, escapee)))
    {
        let lead = paired(outcomes, |case| {
            (case.mind == Mind::Intercept && case.escapee == escapee)
                .then_some(Case { mind: other, ..case })
        });
        println!("{escapee:?}: Intercept leads {other:?} by {lead}");
    }
}

fn row<'a, T: PartialEq + std::fmt::Debug>(value: &'a T, of: fn(&Case) -> &T) -> Row<'a> {
    (format!("{value:?}"), Box::new(move |case| of(case) == value))
}

fn select(outcomes: &Outcomes, counts: impl Fn(&Case) -> bool) -> Vec<Outcome> {
    outcomes.iter().filter(|it| counts(&it.0)).map(|it| it.1).collect()
}

fn score(outcome: Outcome) -> Option<f64> {
    match outcome {
        Outcome::Won(_) => Some(1.0),
        Outcome::Lost => Some(0.0),
        Outcome::Void => None,
    }
}

/// With its Wilson interval.
fn share_won(outcomes: &[Outcome]) -> String {
    let scores: Vec<f64> = outcomes.iter().copied().filter_map(score).collect();
    let share = Share::of(scores.iter().filter(|&&it| it > 0.0).count(), scores.len());
    share.map_or("-".to_owned(), |it| {
        format!("{:.0} ({:.0} to {:.0})", 100.0 * it.rate, 100.0 * it.low, 100.0 * it.high)
    })
}

/// With the interval of its order statistics.
fn time_to_find(outcomes: &[Outcome]) -> String {
    let seconds =
        |outcome: &Outcome| if let Outcome::Won(seconds) = *outcome { Some(seconds) } else { None };
    let mut times: Vec<f64> = outcomes.iter().filter_map(seconds).collect();
    times.sort_by(f64::total_cmp);
    let (found, Some(&last)) = (times.len() as f64, times.last()) else { return "-".to_owned() };
    let [early, median, late] = [-1.0, 0.0, 1.0].map(|side| {
        times.get(((found + side * Z_95 * found.sqrt()) / 2.0) as usize).copied().unwrap_or(last)
    });
    format!("{median:.0} ({early:.0} to {late:.0})")
}

/// The mean difference in percentage points between some hunts and their twins, with its interval.
fn paired(outcomes: &Outcomes, twin_of: impl Fn(Case) -> Option<Case>) -> String {
    let difference = |&(case, outcome): &(Case, Outcome)| {
        let twin = twin_of(case)?;
        Some(100.0 * (score(outcome)? - score(outcomes.iter().find(|it| it.0 == twin)?.1)?))
    };
    let differences: Vec<f64> = outcomes.iter().filter_map(difference).collect();
    let count = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / count;
    let variance =
        differences.iter().map(|it| (it - mean) * (it - mean)).sum::<f64>() / (count - 1.0);
    let margin = Z_95 * (variance / count).sqrt();
    format!("{mean:.1} points ({:.1} to {:.1}), over {count} pairs", mean - margin, mean + margin)
}
