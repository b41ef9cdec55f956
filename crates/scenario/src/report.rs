//! The verdict on a run.

use dragnet_sim::{ConvoyStatus, HqView, Ledger, RoundStatus};
use serde::Serialize;

/// How a run went. It serialises as a line of `dragnet run --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The scenario's name.
    pub scenario: String,
    /// The seed that it ran on.
    pub seed: u64,
    /// Whether every expectation passed and there is no other failure.
    pub passed: bool,
    /// The simulated time.
    pub sim_seconds: f64,
    /// The real time since the run was set up.
    pub wall_seconds: f64,
    /// The digest of the final state, as 16 hexadecimal digits.
    pub state_hash: String,
    /// In the scenario's order.
    pub expectations: Vec<Outcome>,
    /// A broken invariant, an `until` that never came, and lines that never fired.
    pub failures: Vec<String>,
    /// Each convoy at the end.
    pub convoys: Vec<ConvoyStatus>,
    /// The force ledger at the end.
    pub ledger: Ledger,
    /// What HQ believes at the end.
    pub hq: HqView,
    /// How the escape stands at the end.
    pub round: RoundStatus,
}

/// The verdict on one expectation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// What was expected.
    pub what: String,
    /// Whether it held.
    pub passed: bool,
    /// A count's number, or in words how far a sequence got.
    pub actual: serde_json::Value,
}

impl Outcome {
    pub(crate) fn actual_text(&self) -> String {
        self.actual.as_str().map_or_else(|| self.actual.to_string(), str::to_owned)
    }
}
