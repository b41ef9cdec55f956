//! A builder for each action that has named fields.
//!
//! `new` takes the fields that a script must give, in its order. Each of the others has a method.

use super::{Act, Action, AuthoredPose, UnitOrder, four, one, supply, ussr};
use crate::armament::Armament;
use crate::position::Position;
use dragnet_convoy::Tactics;
use dragnet_view::Control;

/// Turns what a host passes into what the action holds.
trait Fill<Field> {
    fn fill(self) -> Field;
}

impl<T> Fill<T> for T {
    fn fill(self) -> T {
        self
    }
}

impl<T> Fill<Option<T>> for T {
    fn fill(self) -> Option<T> {
        Some(self)
    }
}

impl Fill<String> for &str {
    fn fill(self) -> String {
        self.to_owned()
    }
}

impl Fill<Option<String>> for &str {
    fn fill(self) -> Option<String> {
        Some(self.to_owned())
    }
}

impl Fill<(f32, f32, f32)> for [f32; 3] {
    fn fill(self) -> (f32, f32, f32) {
        self.into()
    }
}

macro_rules! builders {
    ($($word:ident($($needed:ident: $type:ty),*) { $($optional:ident: $other:ty = $default:expr),* })*) => {$(
        #[doc = concat!("Builds an [`Action::", stringify!($word), "`].")]
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $word(Action);

        impl $word {
            /// With the defaults that a script gets.
            pub fn new($($needed: $type),*) -> Self {
                Self(Action::$word { $($needed: $needed.fill(),)* $($optional: $default,)* })
            }

            $(
                #[doc = concat!("Sets `", stringify!($optional), "`.")]
                pub fn $optional(mut self, value: $other) -> Self {
                    if let Action::$word { $optional, .. } = &mut self.0 {
                        *$optional = value.fill();
                    }
                    self
                }
            )*

            /// The action.
            pub fn build(self) -> Action {
                self.0
            }
        }

        impl From<$word> for Action {
            fn from(builder: $word) -> Self {
                builder.0
            }
        }

        impl From<$word> for Act {
            fn from(builder: $word) -> Self {
                Self(builder.0)
            }
        }
    )*};
}

builders! {
    Dispatch(source: &str, from: Position) {
        to: Position = None, tactics: Tactics = Tactics::default(),
        faction: &str = ussr(), formation: &str = supply()
    }
    DispatchAuthored(source: &str, poses: Vec<AuthoredPose>, route: Vec<Position>) {
        tactics: Tactics = Tactics::default(), faction: &str = ussr(), formation: &str = supply()
    }
    Resupply(source: &str, from: Position) {
        tactics: Tactics = Tactics::default(), faction: &str = ussr(), formation: &str = supply()
    }
    Stock(base: &str, item: &str, count: u32) {}
    SpawnBackground(name: &str, at: Position, size: usize) { faction: &str = ussr() }
    SpawnPatrol(name: &str, at: Position) {
        facing: f32 = 0.0, size: usize = four(), stay: bool = false, faction: &str = ussr(),
        dog: bool = false, flares: u32 = None
    }
    SpawnHelicopter(name: &str, at: Position) { stay: bool = false, faction: &str = ussr() }
    SpawnVehicle(name: &str, at: Position) { facing: f32 = None, kind: &str = None }
    SpawnEscapee(name: &str, at: Position) {
        facing: f32 = 0.0, weapon: Armament = Armament::Unarmed, bot: bool = false, safe: bool = false
    }
    SpawnUnit(name: &str, at: Position, formation: &str) {
        facing: f32 = None, stay: bool = false, faction: &str = ussr()
    }
    PlaceWreck(at: Position) { facing: f32 = None, kind: &str = None }
    PlaceObstacle(name: &str, at: Position, size: [f32; 3]) { facing: f32 = 0.0 }
    Gate(name: &str, state: crate::GateState) {}
    Teleport(who: &str, to: Position) {}
    Walk(who: &str, to: Position) {}
    Drive(who: &str, to: Position) {}
    Board(who: &str, vehicle: &str) {}
    Attack(who: &str, target: &str) {}
    Steer(who: &str, control: Control) { delay: f32 = 0.0 }
    Pose(who: &str, at: [f32; 3]) { facing: f32 = 0.0 }
    Loot(who: &str, vehicle: &str) { rifles: u32 = None, magazines: u32 = None }
    Regroup(who: &str, group: &str) {}
    Order(who: &str, order: UnitOrder) {}
    Stance(who: &str, stance: crate::Stance) {}
    Noise(at: Position, metres: f32) {}
    Throw(who: &str) { to: Position = None }
    Add(counter: &str) { by: i64 = one() }
    Say(text: &str) { to: &str = None }
    End(outcome: &str) {}
    Damage(who: &str, amount: f32) { by: &str = None }
    Heal(who: &str, amount: f32) {}
    Respawn(who: &str, at: Position) { safe: bool = false }
    TakeDown(who: &str) { target: &str = None }
    Tell(who: &str, bots: crate::BotOrder) {}
    Report(from: Position, seen: Position) { spread: f32 = 0.0 }
    HoldInReserve(who: &str, level: crate::AlertLevel) {}
}
