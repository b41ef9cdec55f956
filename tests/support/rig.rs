use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet::{
    Body, ConvoyStatus, JournalEntry, LIBRARY, OrderState, Reason, Refusal, Simulation, UnitStatus,
};
use dragnet_core::SimWorld;
use dragnet_forces::{Catalog, Fault, Faults, Formation};
use dragnet_map::Map;
use dragnet_sim::{Engine, Rules, Setup, probe::internals};

use super::straight_road;

/// On the straight road this starts the lead at x = −912.5, facing east, with three waypoints.
pub const DISPATCH: &str = r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(200, 0))"#;

/// A dispatch of six poses that face east, 20 m apart, with the lead's at `lead`.
pub fn authored(source: &str, lead: (f32, f32), route: &[(f32, f32)]) -> String {
    let poses: String = (0..6_u8)
        .map(|i| format!("(at: Xz({}, {}), facing: 90),", lead.0 - 20.0 * f32::from(i), lead.1))
        .collect();
    let route: String = route.iter().map(|(x, z)| format!("Xz({x}, {z}),")).collect();
    format!("DispatchAuthored(source: {source:?}, poses: [{poses}], route: [{route}])")
}

pub fn supply() -> Formation {
    LIBRARY.default_catalog().unwrap().usual_convoy().unwrap()
}

/// A simulation that keeps its journal, and checks the invariants after everything that it does.
pub struct Rig {
    pub sim: Simulation,
    pub journal: Vec<JournalEntry>,
}

impl Rig {
    pub fn new() -> Self {
        Self::on(straight_road())
    }

    pub fn on(map: impl Into<Arc<Map>>) -> Self {
        Self::with(map, |_, _| {})
    }

    /// Its soldiers are deaf and keep their eyes front, so that a test can say just what they notice.
    pub fn with(map: impl Into<Arc<Map>>, change: impl FnOnce(&mut Rules, &mut Catalog)) -> Self {
        let mut setup = Self::setup(map.into());
        let Rules { sight, hearing, infantry, .. } = &mut setup.rules;
        (sight.wood_share, sight.fallen_share, sight.motion_gain) = (1.0, 1.0, 0.0);
        (sight.report_error, hearing.keenness) = (0.0, 0.0);
        infantry.look_round_time.0 = 0.0;
        change(&mut setup.rules, Arc::make_mut(&mut setup.catalog));
        Self::of(setup)
    }

    /// With the default rules, from some hour of the day.
    pub fn alert(map: impl Into<Arc<Map>>, hour: f64, seed: u64) -> Self {
        Self::of(Setup { start_time: hour * 3600.0, seed, ..Self::setup(map.into()) })
    }

    pub fn setup(map: Arc<Map>) -> Setup {
        Setup::new(
            map,
            Arc::new(LIBRARY.default_catalog().unwrap()),
            LIBRARY.default_rules().unwrap(),
            1,
        )
    }

    pub fn of(setup: Setup) -> Self {
        Self { sim: Simulation::new(setup), journal: Vec::new() }
    }

    /// The convoy of [`DISPATCH`], admitted and moving.
    pub fn under_way() -> Self {
        let mut rig = Self::new();
        rig.act(DISPATCH).seconds(15.0);
        rig
    }

    pub fn world(&mut self) -> &mut World {
        internals(&mut self.sim)
    }

    pub fn entity(&mut self, name: &str) -> Entity {
        self.world().labelled(name).unwrap()
    }

    pub fn attempt(&mut self, action: &str) -> Result<(), Refusal> {
        let result = self.sim.apply(&dragnet::parse_action(action).unwrap());
        self.settle();
        result
    }

    #[track_caller]
    pub fn act(&mut self, action: &str) -> &mut Self {
        self.attempt(action).unwrap();
        self
    }

    #[track_caller]
    pub fn refusal(&mut self, action: &str) -> Reason {
        self.attempt(action).unwrap_err().reason
    }

    pub fn inject(&mut self, fault: fn(String) -> Fault, name: &str) -> &mut Self {
        self.world().resource_mut::<Faults>().0.push(fault(name.to_owned()));
        self
    }

    pub fn ticks(&mut self, count: u64) -> &mut Self {
        for _ in 0..count {
            self.sim.step();
            self.settle();
        }
        self
    }

    pub fn seconds(&mut self, seconds: f64) -> &mut Self {
        self.ticks(dragnet_core::Seconds(seconds).ticks().0)
    }

    /// Steps until something holds, for at most 20 minutes.
    #[track_caller]
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) -> &mut Self {
        for _ in 0..72_000 {
            if holds(self) {
                return self;
            }
            self.ticks(1);
        }
        panic!(
            "it never came; the last events were {:#?}",
            &self.journal[self.journal.len().saturating_sub(8)..]
        );
    }

    /// Steps until one more event of a kind.
    #[track_caller]
    pub fn until_next(&mut self, kind: &str) -> &mut Self {
        let mut read = self.journal.len();
        self.until(|rig| {
            rig.journal[std::mem::replace(&mut read, rig.journal.len())..]
                .iter()
                .any(|entry| entry.kind() == kind)
        })
    }

    pub fn events(&self, kind: &str) -> Vec<&JournalEntry> {
        self.journal.iter().filter(|entry| entry.kind() == kind).collect()
    }

    pub fn count(&self, kind: &str) -> usize {
        self.events(kind).len()
    }

    /// The first convoy.
    pub fn convoy(&self) -> ConvoyStatus {
        self.sim.convoys().remove(0)
    }

    pub fn orders(&self) -> Vec<OrderState> {
        self.convoy().vehicles.iter().map(|vehicle| vehicle.order).collect()
    }

    #[track_caller]
    pub fn unit(&self, name: &str) -> UnitStatus {
        self.sim.units().into_iter().find(|unit| unit.name == name).unwrap()
    }

    /// Puts a formation on the road at some x, facing east.
    #[track_caller]
    pub fn spawn_unit(&mut self, name: &str, formation: &str, x: f32) -> &mut Self {
        self.act(&format!(
            "SpawnUnit(name: {name:?}, at: Xz({x}, 0), formation: {formation:?}, facing: 90)"
        ))
    }

    #[track_caller]
    pub fn order(&mut self, who: &str, order: &str) -> &mut Self {
        self.act(&format!("Order(who: {who:?}, order: {order})"))
    }

    /// In plan view.
    pub fn distance(&self, name: &str, (x, z): (f32, f32)) -> f32 {
        let at = self.body(name).position;
        glam::Vec2::new(at[0] - x, at[2] - z).length()
    }

    pub fn body(&self, name: &str) -> Body {
        self.sim.body(name).unwrap()
    }

    fn settle(&mut self) {
        self.journal.extend(self.sim.take_journal());
        assert_eq!(self.sim.broken_invariant(), None, "at tick {}", self.sim.tick());
    }
}
