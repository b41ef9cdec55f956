//! HQ's world, and the few doors into it.

use bevy_app::{App, SubApp};
use dragnet_map::Danger;
use dragnet_signals::core::{
    self, Journal, JournalEntry, Refusal, Sections, Sense, Shape, SimWorld, Tick,
};
use dragnet_signals::{Command, Report};
use dragnet_view::HqView;
use glam::Vec2;

use crate::belief::Belief;
use crate::custom::{self, Custom};
use crate::intercept::Intercept;
use crate::outbox::Outbox;
use crate::outward::Outward;
use crate::{
    Briefing, Need, Strategy, StrategyName, coverage, doctrine, guesses, halts, intake, intercept,
    outbox, returns, supply, tasking, units, view,
};

/// What the names of HQ's sections begin with.
const SECTIONS: &str = "hq";

/// Its commands follow from its briefing and its reports, and from nothing else.
pub struct Hq(SubApp);

impl Hq {
    /// With the strategy that the briefing's rules name.
    pub fn new(seed: u64, briefing: Briefing) -> Self {
        match briefing.search.strategy {
            StrategyName::Intercept => Self::with_strategy(seed, briefing, Intercept::default()),
            StrategyName::Outward => Self::with_strategy(seed, briefing, Outward),
        }
    }

    /// A save holds nothing of it, unless it is one of this crate's.
    pub fn with_strategy<S: Strategy>(seed: u64, briefing: Briefing, strategy: S) -> Self {
        let mut app = Self::unplanned(seed, briefing, S::NEEDS_GUESSES);
        tasking::add_strategy(&mut app, strategy);
        Self(std::mem::take(app.main_mut()))
    }

    /// With a host's strategy, whose state is saved. It gets guesses if the rules' own would.
    pub fn with_custom(seed: u64, briefing: Briefing, strategy: &Custom) -> Self {
        let needs_guesses = briefing.search.strategy == StrategyName::Intercept;
        let mut app = Self::unplanned(seed, briefing, needs_guesses);
        strategy.add_to(&mut app);
        Self(std::mem::take(app.main_mut()))
    }

    /// The host's strategy that a save needs, if it was made with one.
    pub fn custom_for(
        sections: &Sections,
        given: Option<Custom>,
    ) -> Result<Option<Custom>, String> {
        sections.get::<custom::Memory>(&format!("{SECTIONS}/{}", custom::SECTION))?.needs(given)
    }

    fn unplanned(seed: u64, briefing: Briefing, needs_guesses: bool) -> App {
        let mut app = App::empty();
        app.add_plugins(core::plugin(seed)).insert_resource(briefing);
        app.add_plugins((
            doctrine::plugin,
            intake::plugin,
            units::plugin,
            coverage::plugin,
            outbox::plugin,
            halts::plugin,
            guesses::plugin(needs_guesses),
            custom::plugin,
            intercept::plugin,
            returns::plugin,
            supply::plugin,
        ));
        app
    }

    /// Advances one tick, on which these reports were delivered.
    pub fn step(&mut self, reports: &[Report]) -> Vec<Command> {
        let world = self.0.world_mut();
        world.run_schedule(Sense);
        reports.iter().for_each(|report| intake::receive(world, report));
        world.run_schedule(Tick);
        world.clear_trackers();
        std::mem::take(&mut world.resource_mut::<Outbox>().commands)
    }

    /// Whether a command that is being delivered is still wanted. Asking teaches HQ nothing.
    pub fn still_wants(&self, command: &Command) -> bool {
        halts::still_stands(self.0.world(), command)
    }

    /// The bases that lack ammunition, the most pressing first, and what a convoy should keep away from.
    pub fn plan_supply(&self) -> (Vec<Need>, Vec<Danger>) {
        (supply::needs(self.0.world()), supply::dangers(self.0.world()))
    }

    /// The most pressing base that `has_way` allows, which must go by the map alone. HQ counts on
    /// that convoy for a while, and for longer once one of its crews has reported.
    pub fn choose_supply(
        &mut self,
        source: &str,
        has_way: impl Fn(Vec2, &[Danger]) -> Result<(), Refusal>,
    ) -> Result<(Need, Vec<Danger>), Refusal> {
        supply::choose(self.0.world_mut(), source, has_way)
    }

    pub fn belief_count(&self) -> usize {
        self.0.world().each::<Belief>().count()
    }

    pub fn take_journal(&mut self) -> Vec<JournalEntry> {
        self.0.world_mut().resource_mut::<Journal>().take()
    }

    pub fn state_hash(&self) -> u64 {
        core::state_hash(self.0.world())
    }

    pub fn save(&self, sections: &mut Sections) {
        core::save_world(self.0.world(), SECTIONS, sections);
    }

    pub fn restore(&mut self, sections: &Sections) -> Result<(), String> {
        core::restore_world(self.0.world_mut(), SECTIONS, sections)
    }

    pub fn schema(&self) -> Vec<(String, Shape)> {
        core::world_schema(self.0.world(), SECTIONS)
    }

    pub fn view(&self) -> HqView {
        view::view(self.0.world())
    }
}
