//! Times a call, and prints a table.

use std::time::Instant;

use anyhow::Result;

/// In milliseconds.
pub fn median<T>(calls: usize, mut call: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..calls {
        let started = Instant::now();
        std::hint::black_box(call()?);
        times.push(1000.0 * started.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

pub fn print_head(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// From the same list of calls, timed on each input.
pub fn print_pairs(what: &str, [small, large]: [Vec<(String, f64)>; 2]) {
    print_head(&[what, "Small, ms", "Large, ms"]);
    for ((name, small), (_, large)) in small.into_iter().zip(large) {
        println!("| `{name}` | {} | {} |", digits(small), digits(large));
    }
}

/// Two that matter, or a whole number.
pub fn digits(figure: f64) -> String {
    let decimals = [10.0, 1.0, 0.1, 0.01].into_iter().take_while(|&it| figure < it).count();
    format!("{figure:.decimals$}")
}
