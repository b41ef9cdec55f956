//! Holds both worlds, and says how they stand.

use std::fmt;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use dragnet_convoy::convoy_status;
use dragnet_core::{SimWorld, state_hash};
use dragnet_map::{GateState, MAX_SIDE_M};
use dragnet_mission::{Counters, Round, mission_status};
use dragnet_perception::Sight;
use dragnet_physics::Odometer;
use dragnet_units::unit_status;
use dragnet_view::{
    BarrierStatus, Body, ConvoyStatus, HqView, Insight, MissionStatus, PlacedObstacle,
    PlayerStatus, RoundStatus, Stage, UnitStatus,
};

use crate::command::CommandPost;
use crate::view::Ledger;
use crate::{insight, invariants, lookup, player, round, view};

/// One sealed world, to read. A `Run` steps it and gives it actions.
///
/// All that it hands out is copied, so nothing that a host does with it can change the run.
pub struct Simulation {
    pub(crate) field: SubApp,
    pub(crate) hq: CommandPost,
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Simulation").field("tick", &self.tick()).finish_non_exhaustive()
    }
}

impl Simulation {
    /// The count of ticks that have run.
    pub fn tick(&self) -> u64 {
        self.world().now().0
    }

    /// The simulated time.
    pub fn seconds(&self) -> f64 {
        self.world().now().seconds()
    }

    /// A digest of all state.
    pub fn state_hash(&self) -> u64 {
        state_hash(self.world()) ^ self.hq.own.state_hash().rotate_left(1)
    }

    /// What HQ believes, which may be far from the truth.
    pub fn hq(&self) -> HqView {
        self.hq.view()
    }

    /// Every convoy that has been dispatched, in order.
    pub fn convoys(&self) -> Vec<ConvoyStatus> {
        convoy_status(self.world())
    }

    /// Every patrol, motorised unit and convoy, in order of creation, with its orders.
    pub fn units(&self) -> Vec<UnitStatus> {
        unit_status(self.world())
    }

    /// How far the escape has got.
    pub fn stage(&self) -> Stage {
        self.world().resource::<Round>().stage
    }

    /// What the escapees know of their mission.
    pub fn mission(&self) -> MissionStatus {
        mission_status(self.world())
    }

    /// A script's counter, which is 0 until it is added to.
    pub fn counter(&self, name: &str) -> i64 {
        self.world().resource::<Counters>().0.get(name).copied().unwrap_or(0)
    }

    /// How the escape stands, and what has been fired and stored.
    pub fn round(&self) -> RoundStatus {
        round::status(self.world())
    }

    /// Every vehicle and every person on foot, in order of creation, and then any helicopter.
    pub fn bodies(&self) -> Vec<Body> {
        view::bodies(self.world())
    }

    /// A vehicle or a person by name. A unit's name gives its first active member.
    pub fn body(&self, name: &str) -> Option<Body> {
        let on_the_ground =
            lookup::body(self.world(), name).ok().and_then(|it| view::body(self.world(), it));
        on_the_ground
            .or_else(|| crate::aircraft::bodies(self.world()).find(|body| body.name == name))
    }

    /// The health and ammunition of one person.
    pub fn player_status(&self, name: &str) -> Option<PlayerStatus> {
        player::status(self.world(), lookup::person(self.world(), name).ok()?)
    }

    /// The doors, gates and other obstacles that stand now, in order of creation.
    pub fn obstacles(&self) -> Vec<PlacedObstacle> {
        view::obstacles(self.world())
    }

    /// The gates that are not as the round began, and the gaps in barriers.
    pub fn barriers(&self) -> BarrierStatus {
        view::barriers(self.world())
    }

    /// How the gate of some name stands now.
    pub fn gate(&self, name: &str) -> Option<GateState> {
        view::gate(self.world(), name)
    }

    /// Whether the line between two points of the map is free of ground, deep wood, buildings,
    /// obstacles and vehicles. Darkness and distance do not count.
    pub fn is_line_clear(&self, from: [f32; 3], to: [f32; 3]) -> bool {
        let sight = Sight::of(self.world());
        let is_on_map =
            |[x, y, z]: [f32; 3]| sight.map.contains([x, z].into()) && y.abs() <= MAX_SIDE_M;
        is_on_map(from) && is_on_map(to) && sight.is_clear(from.into(), to.into())
    }

    /// Orders, states, messages and beliefs together.
    pub fn insight(&self) -> Insight {
        self.insight_with(self.hq())
    }

    pub(crate) fn insight_with(&self, hq: HqView) -> Insight {
        Insight {
            tick: self.tick(),
            bodies: self.bodies(),
            convoys: self.convoys(),
            courses: insight::courses(self.world()),
            messages: insight::messages(self.world()),
            hq,
            round: self.round(),
            units: self.units(),
            obstacles: self.obstacles(),
        }
    }

    /// The force ledger.
    pub fn ledger(&self) -> Ledger {
        view::ledger(self.world())
    }

    /// What is wrong, if the budgets, the count of bodies, the waypoints, the cargo, the ammunition, the poses or the count of beliefs are.
    pub fn broken_invariant(&self) -> Option<String> {
        invariants::first_broken(self.world(), &self.hq.own)
    }

    /// The metres that a vehicle or person has travelled.
    pub fn odometer(&self, name: &str) -> Option<f64> {
        let own = self.world().get::<Odometer>(lookup::body(self.world(), name).ok()?);
        own.map(|it| it.0).or_else(|| Some(self.body(name)?.odometer))
    }

    /// A copy of each of your plugin's components of one type, in order of creation.
    pub fn components<C: Component + Clone>(&self) -> Vec<C> {
        self.world().each::<C>().map(|(_, component)| component.clone()).collect()
    }

    /// A copy of your plugin's resource.
    pub fn resource<R: Resource + Clone>(&self) -> Option<R> {
        self.world().get_resource().cloned()
    }

    pub(crate) fn world(&self) -> &World {
        self.field.world()
    }
}
