//! Barriers, gates, compounds, slopes and water.

mod barriers;
mod compounds;
mod gates;
mod ground;
mod hands;
mod planning;
mod roaming;
mod vehicles;

use std::sync::Arc;

use dragnet_map::Map;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::support::{Play, straight_road};

/// A barrier of some kind that runs askew from edge to edge of the straight road's map, through (0, 200).
fn line(kind: &str) -> String {
    format!("barriers: [(kind: {kind}, along: [Xz(-1500, 50), Xz(1500, 350)])],")
}

/// A pen of 40 m a side round (0, 200).
fn pen(kind: &str) -> String {
    format!(
        "barriers: [(kind: {kind}, along: [Xz(-20, 180), Xz(20, 180), Xz(20, 220), Xz(-20, 220)], closed: true)],"
    )
}

/// The same, with the gate "east".
fn gated_pen(kind: &str, state: &str) -> String {
    format!(r#"{} gates: [(name: "east", at: Xz(20, 200), state: {state})],"#, pen(kind))
}

#[track_caller]
fn on(map: impl Into<Arc<Map>>, fields: &str, lines: &str) -> Play {
    Play::of(Play::parse(map.into(), fields, lines).unwrap())
}

#[track_caller]
fn warnings(fields: &str, lines: &str) -> String {
    let all = Play::parse(straight_road(), fields, lines).unwrap().warnings();
    Vec::from_iter(all.into_iter().filter(|it| !it.contains("radio"))).join("\n")
}

impl Play {
    #[track_caller]
    fn xz(&self, name: &str) -> Vec2 {
        Vec3::from(self.body(name).position).xz()
    }

    /// He cannot be harmed or taken.
    #[track_caller]
    fn escapee(&mut self, name: &str, (x, z): (f32, f32)) -> &mut Self {
        self.act(&format!("SpawnEscapee(name: {name:?}, at: Xz({x}, {z}))"))
            .act(&format!("Protect({name:?})"))
    }

    #[track_caller]
    fn steer(&mut self, who: &str, control: &str) -> &mut Self {
        self.act(&format!("Steer(who: {who:?}, control: ({control}))"))
    }

    /// The escapee "e" gets into the vehicle "v", and drives flat out.
    #[track_caller]
    fn drive(&mut self, kind: &str, (x, z): (f32, f32), facing: u16) -> &mut Self {
        self.act(&format!(
            r#"SpawnVehicle(name: "v", at: Xz({x}, {z}), facing: {facing}, kind: {kind:?})"#
        ));
        self.escapee("e", (x + 3.0, z + 3.0))
            .act(r#"Enter("e")"#)
            .seconds(1.0)
            .steer("e", "throttle: 1, brake: 0")
    }
}
