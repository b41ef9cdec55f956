//! The rules file.

use bevy_app::App;
use dragnet_combat::ContactRules;
use dragnet_core::Checker;
use dragnet_driving::DrivingRules;
use dragnet_forces::{BudgetRules, CargoRules, FieldRules, InfantryRules, WoundRules};
use dragnet_hq::{AlertRules, BeliefRules, HoldRules, SearchRules, SupplyRules};
use dragnet_hunters::{DogRules, FlightRules, LightRules};
use dragnet_journey::{ConvoyRules, PlanRules, StartRules};
use dragnet_mission::RoundRules;
use dragnet_perception::{HearingRules, SightRules};
use dragnet_radio::RadioRules;
use dragnet_units::UnitRules;
use serde::{Deserialize, Serialize};

use crate::difficulty::SkillRules;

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
    pub field: FieldRules,
    pub sight: SightRules,
    pub hearing: HearingRules,
    pub wounds: WoundRules,
    pub contact: ContactRules,
    pub skill: SkillRules,
    pub infantry: InfantryRules,
    pub units: UnitRules,
    pub dogs: DogRules,
    pub lights: LightRules,
    pub flight: FlightRules,
    pub round: RoundRules,
    pub radio: RadioRules,
    pub belief: BeliefRules,
    pub search: SearchRules,
    pub alert: AlertRules,
    pub hold: HoldRules,
    pub supply: SupplyRules,
}

impl Rules {
    pub const VERSION: u32 = 2;

    /// Makes a resource of each group that the field's systems read.
    pub(crate) fn insert_into(&self, app: &mut App) {
        app.insert_resource(self.budget).insert_resource(self.wounds).insert_resource(self.cargo);
        app.insert_resource(self.convoy).insert_resource(self.plan).insert_resource(self.start);
        app.insert_resource(self.field).insert_resource(self.infantry).insert_resource(self.units);
        app.insert_resource(self.sight).insert_resource(self.hearing).insert_resource(self.round);
        app.insert_resource(self.dogs).insert_resource(self.lights).insert_resource(self.flight);
        app.insert_resource(self.contact);
    }

    pub fn check(&self, checker: &mut Checker) {
        checker.range("version", self.version, 1..=Self::VERSION);
        checker.within("budget", |checker| self.budget.check(checker));
        checker.within("convoy", |checker| self.convoy.check(checker));
        checker.within("cargo", |checker| self.cargo.check(checker));
        checker.within("plan", |checker| self.plan.check(checker));
        checker.within("start", |checker| self.start.check(checker));
        checker.within("driving", |checker| self.driving.check(checker));
        checker.within("field", |checker| self.field.check(checker));
        checker.within("sight", |checker| self.sight.check(checker));
        checker.within("hearing", |checker| self.hearing.check(checker));
        checker.within("wounds", |checker| self.wounds.check(checker));
        checker.within("contact", |checker| self.contact.check(checker));
        checker.within("skill", |checker| self.skill.check(checker));
        checker.within("alert", |checker| self.alert.check(checker));
        checker.within("infantry", |checker| self.infantry.check(checker));
        checker.within("units", |checker| self.units.check(checker));
        checker.within("dogs", |checker| self.dogs.check(checker));
        checker.within("lights", |checker| self.lights.check(checker));
        checker.within("flight", |checker| self.flight.check(checker));
        checker.within("round", |checker| self.round.check(checker));
        checker.within("supply", |checker| self.supply.check(checker));
        checker.within("radio", |checker| self.radio.check(checker));
        checker.within("belief", |checker| self.belief.check(checker));
        checker.within("search", |checker| self.search.check(checker));
        checker.within("hold", |checker| self.hold.check(checker));
    }
}
