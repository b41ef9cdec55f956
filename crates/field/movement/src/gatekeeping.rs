//! Gates open for HQ's people and for whoever drives up. HQ's people shut them behind them.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, InOrder, RegisterState, Seconds, Sense, StableId, Ticks, every};
use dragnet_driving::{Course, Driver, InColumn, Intent};
use dragnet_forces::{Forces, OnFoot, Roster, driver_of, is_active, is_serving};
use dragnet_map::{Buckets, GateState, Map};
use dragnet_physics::{Ground, Motion, Space, UprightBox};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::footpaths::Footpaths;
use crate::openings::{GateSystems, MoveGate};

/// The time that it takes to open a gate.
pub(crate) const OPENING: Seconds = Seconds(2.0);
/// It is shut once nobody has wanted it for this long, which lets a file of men through.
const LINGERING: Seconds = Seconds(4.0);
const CHECK_TICKS: u64 = 15;
/// A driver asks for a gate that is this far ahead, and that many seconds more. It is open before he is there.
const AHEAD_M: f32 = 15.0;
const AHEAD_S: f32 = 4.0;
const FARTHEST_M: f32 = 150.0;
/// He holds it open until his middle is this far past it.
const BEHIND_M: f32 = 6.0;
const BUCKET_M: f32 = 64.0;
/// A gate does not shut on someone who is this near its leaves.
const ROOM_M: f32 = 0.45;

pub(super) fn plugin(app: &mut App) {
    let gates = &app.world().resource::<Ground>().0.scenery().gates;
    let spots: Vec<_> = gates.iter().map(|it| (it.at, it.at)).collect();
    app.insert_resource(GateIndex(Buckets::new(BUCKET_M, &spots)));
    app.insert_state_resource("gates_in_use", GatesInUse::default());
    app.add_observer(ask_for_gate).add_observer(forget_use);
    let look_ahead = look_for_gates.run_if(every(CHECK_TICKS)).run_if(move || !spots.is_empty());
    let swing = swing_gates.run_if(|in_use: Res<GatesInUse>| !in_use.0.is_empty());
    app.add_systems(Sense, (look_ahead, swing).chain().in_set(GateSystems::Keep));
}

/// It follows from the map, and so is no state.
#[derive(Resource)]
struct GateIndex(Buckets);

/// By index among the map's.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct GatesInUse(BTreeMap<u32, Use>);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Use {
    by: StableId,
    /// `None` once it has opened.
    opens: Option<Ticks>,
    last_wanted: Ticks,
    /// How it is left.
    then: GateState,
}

impl GatesInUse {
    pub fn fits(&self, map: &Map) -> bool {
        self.0.keys().all(|&gate| (gate as usize) < map.scenery().gates.len())
    }
}

/// Has a gate opened, or held open, for a person or a vehicle.
#[derive(Event)]
pub(crate) struct AskForGate {
    pub gate: u32,
    pub by: Entity,
    pub shuts_it: bool,
}

fn ask_for_gate(
    intent: On<AskForGate>,
    (footpaths, clock, ids): (Res<Footpaths>, Res<Clock>, Query<&StableId>),
    mut in_use: ResMut<GatesInUse>,
) {
    let (AskForGate { gate, by, shuts_it }, now) = (&*intent, clock.now());
    let (state, Ok(&by)) = (footpaths.solids().gate_state(*gate), ids.get(*by)) else { return };
    if let Some(known) = in_use.0.get_mut(gate) {
        known.last_wanted = if *shuts_it { now } else { known.last_wanted };
    } else if state != GateState::Open {
        let then = if *shuts_it { state } else { GateState::Open };
        in_use
            .0
            .insert(*gate, Use { by, opens: Some(now + OPENING.ticks()), last_wanted: now, then });
    }
}

/// A gate that a script has moved stays so. One that is shut in a soldier's face must be opened anew.
fn forget_use(moved: On<MoveGate>, mut in_use: ResMut<GatesInUse>) {
    if moved.by.is_none() || moved.state != GateState::Open {
        in_use.0.remove(&moved.gate);
    }
}

type Driven<'a> = (&'a StableId, Entity, &'a InColumn, &'a mut Driver);

/// An escapee stops for a gate that is locked.
fn look_for_gates(
    mut vehicles: Query<Driven>,
    (roster, courses): (Roster, Query<&Course>),
    (footpaths, index): (Res<Footpaths>, Res<GateIndex>),
    mut commands: Commands,
) {
    let map = footpaths.map();
    for (_, vehicle, column, mut driver) in vehicles.iter_mut().in_order_of(|it| it.0) {
        let (Intent::Drive { park_at }, Ok(course)) = (driver.intent(), courses.get(column.0))
        else {
            continue;
        };
        let Some(motion) = roster.read::<Motion>(vehicle) else { continue };
        let ahead = (AHEAD_M + AHEAD_S * motion.velocity.length()).min(FARTHEST_M);
        let stretch =
            driver.progress() - BEHIND_M..(driver.progress() + ahead).min(park_at + BEHIND_M);
        let is_on_course = |&gate: &u32| {
            let (spot, line) = (&map.scenery().gates[gate as usize], course.line());
            let found = line.project_within(spot.at, stretch.clone());
            let [before, after] =
                [-1.0, 1.0].map(|side| line.point_at(found.along + side * spot.width));
            found.away <= spot.width
                && stretch.contains(&found.along)
                && map.leaves(gate).any(|(_, it)| {
                    it.plan.is_crossed_by(before, after)
                        && it.is_level_with(course.point_at(found.along))
                })
        };
        let gates: Vec<u32> =
            index.0.around(motion.position.xz(), ahead).into_iter().filter(is_on_course).collect();
        for gate in gates {
            let Some(man) = driver_of(&roster, vehicle).filter(|&it| is_active(&roster, it)) else {
                continue;
            };
            let has_keys = is_serving(&roster, man);
            match footpaths.solids().gate_state(gate) {
                GateState::Locked if !has_keys => driver.tell(Intent::Leave),
                _ => commands.trigger(AskForGate { gate, by: vehicle, shuts_it: has_keys }),
            }
        }
    }
}

fn swing_gates(
    mut in_use: ResMut<GatesInUse>,
    (roster, space): (Roster, Res<Space>),
    (ground, clock): (Res<Ground>, Res<Clock>),
    mut commands: Commands,
) {
    let now = clock.now();
    in_use.0.retain(|&gate, used| {
        let by = roster.find(used.by);
        if used.opens.take_if(|due| *due <= now).is_some() {
            commands.trigger(MoveGate { gate, state: GateState::Open, by });
            used.last_wanted = now;
        }
        let is_idle = used.opens.is_none() && now - used.last_wanted >= LINGERING.ticks();
        let is_over = is_idle
            && now.0.is_multiple_of(CHECK_TICKS)
            && is_gateway_clear((&roster, &space), &ground.0, gate);
        if is_over && used.then != GateState::Open {
            commands.trigger(MoveGate { gate, state: used.then, by });
        }
        !is_over
    });
}

/// Whether a gate could shut without catching a vehicle, or anyone who is up.
pub(crate) fn is_gateway_clear((roster, space): (&Roster, &Space), map: &Map, gate: u32) -> bool {
    map.leaves(gate).all(|(_, leaf)| {
        let mut afoot = roster.all::<OnFoot>();
        space.hull_in(&UprightBox::of_panel(leaf)).is_none()
            && !afoot.any(|(who, it)| {
                leaf.plan.distance(it.at.xz()) < ROOM_M
                    && leaf.is_level_with(it.at)
                    && is_active(roster, who)
            })
    })
}
