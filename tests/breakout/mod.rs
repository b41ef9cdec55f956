//! The break, HQ's alert, and the chase.

mod alert;
mod bots;
mod chance;
mod contact;
mod custody;
mod fairness;
mod players;
mod radio;
mod starts;
mod takedowns;

use crate::support::{Play, at_once};

/// A fenced yard of 40 × 30 m, north of the road.
const CAMP: &str = r#"compounds: [(name: "camp", at: Xz(0, -100), size: (40, 30), kind: Fence)],
    custody: (compound: "camp", roll_call: 100),"#;
const INMATE: &str = r#"SpawnEscapee(name: "anna", at: Xz(0, -99))"#;
/// He has his back to her, a metre off.
const WARDER: &str = r#"SpawnPatrol(name: "w", at: Xz(0, -100), size: 1, stay: true, flares: 0)"#;
const TAKE_HIM_DOWN: &str = r#"TakeDown(who: "anna", target: "w")"#;

fn in_camp(fields: &str, actions: &[&str]) -> Play {
    Play::new(&format!("{CAMP} {fields}"), &at_once(actions))
}

impl Play {
    /// The kinds of report that have got to HQ, but for statuses.
    fn news(&self) -> Vec<&str> {
        let up = self.events("radio.delivered").filter(|it| it.text("to") == Some("hq"));
        up.filter_map(|it| it.text("message")).filter(|&it| it != "status").collect()
    }
}
