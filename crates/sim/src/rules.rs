//! The rules file.

use dragnet_convoy::{CargoRules, ConvoyRules, PlanRules, StartRules};
use dragnet_core::Checker;
use dragnet_driving::DrivingRules;
use dragnet_forces::BudgetRules;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub version: u32,
    pub budget: BudgetRules,
    pub convoy: ConvoyRules,
    pub cargo: CargoRules,
    pub plan: PlanRules,
    pub start: StartRules,
    pub driving: DrivingRules,
}

impl Rules {
    pub const VERSION: u32 = 1;

    pub fn check(&self, checker: &mut Checker) {
        checker.range("version", self.version, 1..=Self::VERSION);
        checker.within("budget", |checker| self.budget.check(checker));
        checker.within("convoy", |checker| self.convoy.check(checker));
        checker.within("cargo", |checker| self.cargo.check(checker));
        checker.within("plan", |checker| self.plan.check(checker));
        checker.within("start", |checker| self.start.check(checker));
        checker.within("driving", |checker| self.driving.check(checker));
    }
}
