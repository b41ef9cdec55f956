//! HQ's world, and the few doors into it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use bevy_app::{App, SubApp};
use bevy_ecs::system::SystemState;
use dragnet_map::Danger;
use dragnet_signals::core::{
    self, Clock, Copied, Directory, Journal, JournalEntry, RegisterState, Sections, Sense, Shape,
    TICKS_PER_SECOND, Tick, Ticks,
};
use dragnet_signals::{Command, CommandId, Directive, Report};
use dragnet_view::HqView;
use glam::Vec2;

use crate::coverage::Coverage;
use crate::custom::{self, Custom};
use crate::halts::{self, Halts};
use crate::outbox::{self, Outbox};
use crate::records::Records;
use crate::schedule::{self, Incoming, Intake};
use crate::strategy::{Intercept, Outward, Strategy};
use crate::supply::{self, Supplies, SuppliesAsked};
use crate::tasking::{self, Chosen, Pace};
use crate::{
    Briefing, Need, StrategyName, alert, believing, breakout, channel, coverage, doctrine, guesses,
    returns, units, view,
};

/// What the names of HQ's sections begin with.
const SECTIONS: &str = "hq";

/// Its commands follow from its briefing and its reports, and from nothing else.
pub struct Hq {
    app: SubApp,
    readers: Mutex<SystemState<Readers<'static, 'static>>>,
}

/// What answers the questions that are put between ticks.
type Readers<'w, 's> = (Records<'w, 's>, Halts<'w, 's>, Supplies<'w, 's>);

impl Hq {
    /// With the strategy that the briefing's rules name.
    pub fn new(seed: u64, briefing: Briefing) -> Self {
        match briefing.search.strategy {
            StrategyName::Intercept => Self::with_strategy(seed, briefing, Intercept::default()),
            StrategyName::Outward => Self::with_strategy(seed, briefing, Outward),
        }
    }

    /// A save holds nothing of it, unless it is one of this crate's.
    pub fn with_strategy(
        seed: u64,
        briefing: Briefing,
        strategy: impl Strategy + Send + Sync + 'static,
    ) -> Self {
        Self::build(seed, briefing, |app| Chosen(strategy).add_to(app))
    }

    /// With a strategy of any type, whose state is saved.
    pub fn with_custom(seed: u64, briefing: Briefing, strategy: &Custom) -> Self {
        Self::build(seed, briefing, |app| strategy.add_to(app))
    }

    /// The host's strategy that a save needs, if it was made with one.
    pub fn custom_for(
        sections: &Sections,
        given: Option<Custom>,
    ) -> Result<Option<Custom>, String> {
        sections.get::<custom::Memory>(&format!("{SECTIONS}/{}", custom::SECTION))?.needs(given)
    }

    fn build(seed: u64, briefing: Briefing, add_strategy: impl FnOnce(&mut App)) -> Self {
        let mut app = App::empty();
        app.add_plugins(core::plugin(seed)).insert_resource(briefing);
        app.add_plugins((
            schedule::plugin,
            units::plugin,
            doctrine::plugin,
            believing::plugin,
            coverage::plugin,
            supply::plugin,
            outbox::plugin,
            halts::plugin,
            guesses::plugin,
            tasking::plugin,
            custom::plugin,
            returns::plugin,
        ));
        app.add_plugins((breakout::plugin, alert::plugin, channel::plugin));
        app.insert_state_resource(Intercept::NAME, Chosen::<Intercept>::default());
        add_strategy(&mut app);
        let readers = SystemState::new(app.world_mut()).into();
        Self { app: std::mem::take(app.main_mut()), readers }
    }

    fn read<T>(&self, answer: impl FnOnce(Readers) -> T) -> T {
        let mut readers = self.readers.lock().unwrap_or_else(PoisonError::into_inner);
        answer(readers.get(self.app.world()).expect("the plugins insert every resource"))
    }

    /// Advances one tick, on which these reports were delivered.
    pub fn step(&mut self, reports: &[Report]) -> Vec<Command> {
        let world = self.app.world_mut();
        world.run_schedule(Sense);
        for report in reports {
            world.insert_resource(Incoming(report.clone()));
            world.run_schedule(Intake);
        }
        world.run_schedule(Tick);
        world.clear_trackers();
        std::mem::take(&mut world.resource_mut::<Outbox>().commands)
    }

    /// The next tick on which it may say anything, unless a report comes first.
    pub fn next_turn(&self) -> Ticks {
        let world = self.app.world();
        let (is_attending, newest_lead) = self.read(|(records, halts, _)| {
            (halts.is_attending(), records.beliefs.iter().map(|it| it.1.seen.time).max())
        });
        let pace = world.get_resource::<Pace>().filter(|_| !is_attending);
        let (interval, idle_until) = pace.map_or((1, Ticks(0)), |it| it.0(world, newest_lead));
        let next = world.resource::<Clock>().now().0 + 1;
        let second = next.next_multiple_of(TICKS_PER_SECOND);
        Ticks(idle_until.0.clamp(next, second).next_multiple_of(interval.max(1)).min(second))
    }

    /// Whether a command that is being delivered is still wanted. Asking teaches HQ nothing.
    pub fn still_wants(&self, command: &Command) -> bool {
        match command.directive {
            Directive::Hold { .. } => self.still_wants_hold(&command.to),
            Directive::Resume { .. } => self.still_wants_resume(&command.to, command.id),
            _ => true,
        }
    }

    pub fn still_wants_hold(&self, crew: &str) -> bool {
        self.read(|(_, halts, _)| halts.would_still_hold(crew))
    }

    pub fn still_wants_resume(&self, crew: &str, id: CommandId) -> bool {
        self.read(|(_, halts, _)| halts.would_still_resume(crew, id))
    }

    /// The bases that lack ammunition, the most pressing first, and what a convoy should keep away from.
    pub fn plan_supply(&self) -> (Vec<Need>, Vec<Danger>) {
        self.read(|(.., supplies)| (supplies.needs(), supplies.dangers()))
    }

    /// The same for one convoy, whose earlier promise no longer counts.
    pub fn ask_supply(&mut self, source: &str) -> (Vec<Need>, Vec<Danger>) {
        let world = self.app.world_mut();
        let now = world.resource::<Clock>().now();
        let lasts = world.resource::<Briefing>().supply.promise_time.ticks();
        world.resource_mut::<SuppliesAsked>().forget(source, now, lasts);
        self.plan_supply()
    }

    /// HQ counts on that convoy for a while, and for longer once one of its crews has reported.
    pub fn promise_supply(&mut self, source: &str, base: &str) {
        // A source that has left already will not leave again.
        if !self.read(|(.., supplies)| supplies.has_left(source)) {
            let now = self.app.world().resource::<Clock>().now();
            self.app.world_mut().resource_mut::<SuppliesAsked>().note(source, base, now);
        }
    }

    pub fn places(&self) -> &BTreeMap<String, Vec2> {
        &self.app.world().resource::<Briefing>().places
    }

    /// For a unit that has left the game, which is no loss to look into.
    pub fn forget_unit(&mut self, name: &str) {
        let world = self.app.world_mut();
        world.resource_mut::<Coverage>().forget_unit(name);
        if let Some(unit) = world.resource::<Directory>().labelled(name) {
            world.despawn(unit);
        }
    }

    pub fn belief_count(&self) -> usize {
        self.read(|(records, ..)| records.beliefs.iter().len())
    }

    pub fn take_journal(&mut self) -> Vec<JournalEntry> {
        self.app.world_mut().resource_mut::<Journal>().take()
    }

    pub fn state_hash(&self) -> u64 {
        core::state_hash(self.app.world())
    }

    pub fn save(&self, sections: &mut Sections) {
        core::save_world(self.app.world(), SECTIONS, sections);
    }

    /// The same, leaving the slow part for later.
    pub fn copy(&self, copied: &mut Copied) {
        core::copy_world(self.app.world(), SECTIONS, copied);
    }

    pub fn restore(&mut self, sections: &Sections) -> Result<(), String> {
        core::restore_world(self.app.world_mut(), SECTIONS, sections)
    }

    pub fn schema(&self) -> Vec<(String, Shape)> {
        core::world_schema(self.app.world(), SECTIONS)
    }

    pub fn view(&self) -> HqView {
        self.read(|(records, ..)| view::view(&records, true))
    }

    /// The heat map is most of a view's cost.
    pub fn view_without_heat(&self) -> HqView {
        self.read(|(records, ..)| view::view(&records, false))
    }
}

#[cfg(test)]
mod tests {
    use dragnet_signals::Order;
    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::strategy::{Decision, Knowledge};
    use crate::testing::{briefing, sighting};
    use crate::{Assignment, Purpose, Why};

    /// Plans at tick 7, at every tick up to 9, and then at every hundredth.
    #[derive(Default, Serialize, Deserialize)]
    struct Restless(u8);

    impl Strategy for Restless {
        const NAME: &'static str = "restless";

        fn interval(&self) -> u64 {
            [7, 1, 1, 100][usize::from(self.0.min(3))]
        }

        fn plan(&mut self, _: &Knowledge) -> Vec<Decision> {
            self.0 += 1;
            vec![Decision::split("p", 2)]
        }
    }

    /// Gives the orders that its test names, once.
    #[derive(Serialize, Deserialize)]
    struct Scripted(Vec<Option<Order>>);

    impl Strategy for Scripted {
        const NAME: &'static str = "scripted";

        fn plan(&mut self, _: &Knowledge) -> Vec<Decision> {
            let (purpose, why) = (Purpose::Objective(0), Why::Guard);
            let assign =
                |order| Decision::assign("p", Assignment { order, purpose, why, report: None });
            self.0.drain(..).map(|order| order.map_or(Decision::release("p"), assign)).collect()
        }
    }

    fn hosting(strategy: &impl Strategy) -> Hq {
        Hq::with_custom(1, briefing(), &Custom::new(strategy).unwrap())
    }

    /// Those of the two seconds after one sighting.
    fn commands(mut hq: Hq, seen_at: Vec2) -> Vec<Command> {
        let first = hq.step(&[sighting(seen_at, Ticks(0))]);
        first.into_iter().chain((1..120).flat_map(|_| hq.step(&[]))).collect()
    }

    #[test]
    fn a_strategy_sets_its_own_interval_however_it_is_held() {
        let built_in = Hq::with_strategy(1, briefing(), Restless::default());
        for hq in [built_in, hosting(&Restless::default())] {
            let ticks = commands(hq, Vec2::ZERO).into_iter().map(|it| it.issued.0);
            assert_eq!(Vec::from_iter(ticks), [7, 8, 9, 100]);
        }
    }

    #[test]
    fn outward_gives_the_same_orders_as_a_hosts_strategy_also_for_a_report_from_off_the_map() {
        for at in [Vec2::splat(300.0), Vec2::X * 1010.0] {
            let own = commands(Hq::new(1, briefing()), at);
            assert_eq!(own[0].directive.position(), Some(at));
            assert_eq!(commands(hosting(&Outward), at), own);
        }
    }

    #[test]
    fn an_order_that_a_plan_gives_twice_goes_out_again_only_after_a_release() {
        let order = || Some(Order::Garrison { at: Vec2::ONE });
        let count = |script| commands(hosting(&Scripted(script)), Vec2::ZERO).len();
        assert_eq!(count(vec![order(), order()]), 1);
        assert_eq!(count(vec![order(), None, order()]), 2);
    }

    #[test]
    fn no_order_goes_out_with_a_point_that_is_nowhere() {
        let watch = |from, over| Some(Order::Watch { from: Some(from), over });
        let script = vec![watch(Vec2::ONE, Vec2::NAN), watch(Vec2::X * 1010.0, Vec2::ONE)];
        assert_eq!(commands(hosting(&Scripted(script)), Vec2::ZERO), []);
    }
}
