//! The settings of convoys, which every other journey goes by too.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConvoyRules {
    pub limit: usize,
    pub seat_time: Seconds,
    pub ready_deadline: Seconds,
    pub leg_deadline: Seconds,
    pub takeover_time: Seconds,
    pub evidence_time: Seconds,
    pub reach_radius: f32,
    pub parking_radius: f32,
}

impl ConvoyRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("limit", self.limit, 0..=10_000);
        checker.range("seat_time", self.seat_time.0, 0.02..=600.0);
        checker.range("ready_deadline", self.ready_deadline.0, 0.0..=86_400.0);
        checker.range("leg_deadline", self.leg_deadline.0, 0.1..=86_400.0);
        checker.range("takeover_time", self.takeover_time.0, 0.0..=600.0);
        checker.range("evidence_time", self.evidence_time.0, 1.0..=3600.0);
        checker.range("reach_radius", self.reach_radius, 5.0..=200.0);
        checker.range("parking_radius", self.parking_radius, 30.0..=500.0);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanRules {
    pub search_radius: f32,
    pub max_roads: usize,
    pub min_road_width: f32,
    pub min_road_length: f32,
    pub max_road_points: usize,
    pub shift_step: f32,
    pub shifts_each_way: u32,
    pub spacing: f32,
    pub room_behind: f32,
    pub room_ahead: f32,
    pub min_separation: f32,
    pub max_route_points: usize,
    pub waypoint_spacing: f32,
    pub max_waypoint_spacing: f32,
}

impl PlanRules {
    /// The least road length is given for six vehicles. Any other count needs as much less or more.
    pub(crate) fn for_column(&self, vehicles: usize) -> Self {
        let more = (vehicles as f32 - 6.0) * self.spacing;
        Self { min_road_length: (self.min_road_length + more).max(0.0), ..*self }
    }

    pub fn check(&self, checker: &mut Checker) {
        checker.range("search_radius", self.search_radius, 100.0..=2000.0);
        checker.range("max_roads", self.max_roads, 1..=4096);
        checker.range("min_road_width", self.min_road_width, 2.0..=20.0);
        checker.range("min_road_length", self.min_road_length, 0.0..=10_000.0);
        checker.range("max_road_points", self.max_road_points, 2..=100_000);
        checker.range("shift_step", self.shift_step, 1.0..=500.0);
        checker.range("shifts_each_way", self.shifts_each_way, 0..=64);
        checker.range("spacing", self.spacing, 12.0..=100.0);
        checker.range("room_behind", self.room_behind, 5.0..=500.0);
        checker.range("room_ahead", self.room_ahead, 10.0..=2000.0);
        checker.range("min_separation", self.min_separation, 10.0..=self.spacing.max(10.0));
        checker.range("max_route_points", self.max_route_points, 1..=1024);
        checker.range("max_waypoint_spacing", self.max_waypoint_spacing, 50.0..=20_000.0);
        let most = self.max_waypoint_spacing.max(50.0);
        checker.range("waypoint_spacing", self.waypoint_spacing, 50.0..=most);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StartRules {
    pub width: f32,
    pub length: f32,
    pub min_altitude: f32,
    pub max_span: f32,
    pub altitude_tolerance: f32,
    pub floor: f32,
    pub roof: f32,
    pub sweep: f32,
}

impl StartRules {
    /// A vehicle that is longer than the rectangle gets a longer one, on the same slopes.
    pub(crate) fn for_length(&self, vehicle: f32) -> Self {
        let scale = if vehicle > self.length { (vehicle + 1.0) / self.length } else { 1.0 };
        Self {
            length: self.length * scale,
            max_span: self.max_span * scale,
            altitude_tolerance: self.altitude_tolerance * scale,
            ..*self
        }
    }

    pub fn check(&self, checker: &mut Checker) {
        checker.range("width", self.width, 4.0..=10.0);
        checker.range("length", self.length, 9.0..=20.0);
        checker.range("min_altitude", self.min_altitude, 0.0..=100.0);
        checker.range("max_span", self.max_span, 0.01..=3.0);
        checker.range("altitude_tolerance", self.altitude_tolerance, 0.01..=1.0);
        checker.range("floor", self.floor, 0.0..=0.5);
        checker.range("roof", self.roof, 2.0..=10.0);
        checker.range("sweep", self.sweep, 0.0..=1.0);
    }
}
