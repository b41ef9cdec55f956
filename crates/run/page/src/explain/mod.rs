//! Follows each report from what was noticed to what HQ ordered for it, and says so in words.

mod orders;
mod reports;
mod sentences;

use dragnet_core::JournalEntry;
use dragnet_runner::Moment;
use dragnet_sim::Setup;

use self::orders::Orders;
pub(crate) use self::reports::Chain;
use self::reports::Reports;

pub(crate) struct Explainer {
    reports: Reports,
    orders: Orders,
}

impl Explainer {
    pub fn new(setup: &Setup) -> Self {
        Self { reports: Reports::new(setup), orders: Orders::default() }
    }

    pub fn note(&mut self, entry: &JournalEntry, now: &dyn Moment) {
        let is_from_hq = || entry.kind().starts_with("radio.") && entry.text("from") == Some("hq");
        match entry.kind() {
            "hq.order" => self.orders.note(entry, &mut self.reports, now),
            kind if kind == "command.ignored" || is_from_hq() => {
                self.orders.follow(entry, &mut self.reports);
            }
            _ => self.reports.note(entry, now),
        }
    }

    /// In order of time.
    pub fn chains(&self) -> &[Chain] {
        &self.reports.chains
    }
}
