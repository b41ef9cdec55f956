//! `dragnet list` and `dragnet show`.

use anyhow::{Result, anyhow};
use dragnet::LIBRARY;
use dragnet_core::listed;

use crate::console::say;

const CONFIG: &str = include_str!("../../assets/config.ron");

pub fn list() -> Result<()> {
    let row = |name: &str, about: &str| format!("  {name:<21} {about}");
    let mut lines = vec!["Scenarios (dragnet run NAME, dragnet show NAME)".to_owned()];
    for (name, text) in LIBRARY.scenarios {
        let comment: Vec<_> = text.lines().map_while(|line| line.strip_prefix("// ")).collect();
        lines.push(row(name, &comment.join(" ")));
    }
    lines.push("Maps (--map NAME, dragnet map info NAME)".to_owned());
    lines.push(row("island", "A generated island about 8 km across; island:SEED is another."));
    lines.push(row("proving-ground", "Hairpins, slopes, narrow bridges and sharp junctions."));
    lines.push("Files (dragnet show NAME)".to_owned());
    lines.push(row("rules", "Every figure that a scenario can override."));
    lines.push(row("catalog", "Vehicles, seats, characters, items and factions."));
    lines.push(row("config", "The dedicated server's settings."));
    say(&lines.join("\n"))
}

pub fn show(name: &str) -> Result<()> {
    let all = || {
        LIBRARY.scenarios.iter().copied().chain([
            ("rules", LIBRARY.rules),
            ("catalog", LIBRARY.catalog),
            ("config", CONFIG),
        ])
    };
    let (_, text) = (all().find(|built_in| built_in.0 == name)).ok_or_else(|| {
        anyhow!(
            "there is no built-in text {name:?}; allowed: {}",
            listed(all().map(|built_in| built_in.0))
        )
    })?;
    say(text.trim_end())
}
