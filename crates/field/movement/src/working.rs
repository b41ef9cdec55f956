//! Someone on foot opens a gate, shuts it, forces its lock or cuts a fence.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, InOrder, Reason, Refusal, RegisterState, Seconds, Sense, StableId, Ticks,
};
use dragnet_forces::{Forces, OnFoot, Roster, is_active, is_escapee};
use dragnet_map::{BarrierKind, Block, GateState, Map};
use dragnet_physics::Space;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::footpaths::Footpaths;
use crate::gatekeeping::{AskForGate, OPENING, is_gateway_clear};
use crate::openings::{Breach, GateSystems, MoveGate};
use crate::walls::nearest_point;

const REACH_M: f32 = 2.0;
const CUTTING: Seconds = Seconds(20.0);
const FORCING: Seconds = Seconds(30.0);
/// How far the work is heard.
const CUTTING_HEARD_M: f32 = 30.0;
const FORCING_HEARD_M: f32 = 100.0;
/// Noisy work makes a sound this often.
const STROKE: Seconds = Seconds(5.0);
/// He has given up once he is this far from where he began.
const LEEWAY_M: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Working>("working").add_observer(begin_work);
    app.add_systems(Sense, finish_work.in_set(GateSystems::Work));
}

/// On an escapee who is at work on a gate or a fence.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Working {
    pub job: Job,
    pub until: Ticks,
    from: Vec2,
}

/// A gate goes by its index among the map's, and a panel by its middle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    Open(u32),
    Shut(u32),
    Force(u32),
    Cut(Vec2),
}

/// It changes nothing for someone who is at that job already.
#[derive(Event)]
pub struct BeginWork(pub Entity, pub Job);

/// The lock of the gate there has been broken.
#[derive(Event)]
pub struct GateForced(pub Vec2);

impl Job {
    pub fn time(self) -> Seconds {
        match self {
            Self::Open(_) | Self::Shut(_) => OPENING,
            Self::Force(_) => FORCING,
            Self::Cut(_) => CUTTING,
        }
    }

    /// How far it is heard over open ground.
    fn heard_within(self) -> Option<f32> {
        match self {
            Self::Force(_) => Some(FORCING_HEARD_M),
            Self::Cut(_) => Some(CUTTING_HEARD_M),
            _ => None,
        }
    }

    /// What an escapee would do to a panel.
    pub(crate) fn on(footpaths: &Footpaths, panel: &Block) -> Self {
        panel.gate.map_or(Self::Cut(panel.plan.centre), |gate| {
            match footpaths.solids().gate_state(gate) {
                GateState::Open => Self::Shut(gate),
                GateState::Shut => Self::Open(gate),
                GateState::Locked => Self::Force(gate),
            }
        })
    }

    /// Opening, shutting or forcing the gate in reach of a point.
    pub fn on_gate(footpaths: &Footpaths, at: Vec3) -> Result<Self, Refusal> {
        Self::on_nearest(footpaths, at, |it| it.gate.is_some())
            .ok_or_else(|| Reason::OutOfReach.because(format!("no gate is within {REACH_M} m")))
    }

    /// Cutting the fence in reach of a point, or forcing a locked gate.
    pub fn by_force(footpaths: &Footpaths, at: Vec3) -> Result<Self, Refusal> {
        let is_fit = |it: &Block| match it.gate {
            Some(gate) => footpaths.solids().gate_state(gate) == GateState::Locked,
            None => it.barrier() == Some(BarrierKind::Fence),
        };
        Self::on_nearest(footpaths, at, is_fit).ok_or_else(|| {
            Reason::OutOfReach.because(format!("no fence or locked gate is within {REACH_M} m"))
        })
    }

    fn on_nearest(
        footpaths: &Footpaths,
        at: Vec3,
        is_fit: impl Fn(&Block) -> bool,
    ) -> Option<Self> {
        let (solids, here) = (footpaths.solids(), at.xz());
        let is_in_reach = |it: &&Block| {
            let face = nearest_point(&it.plan, here).move_towards(here, 0.1);
            it.plan.distance(here) <= REACH_M
                && it.is_level_with(at)
                && solids.is_in_reach(at, Vec3::new(face.x, at.y, face.y))
        };
        let near = solids
            .within(here - REACH_M, here + REACH_M)
            .filter(|it| is_fit(it))
            .filter(is_in_reach);
        // Where two panels meet before him, he takes the one that he is more in front of.
        let away = |it: &Block| it.plan.distance(here) + 0.01 * it.plan.centre.distance(here);
        near.min_by(|a, b| away(a).total_cmp(&away(b))).map(|panel| Self::on(footpaths, panel))
    }
}

impl Working {
    /// How far it is heard, on a tick when a stroke of it falls.
    pub fn stroke_at(&self, now: Ticks) -> Option<f32> {
        self.job
            .heard_within()
            .filter(|_| (self.until - now).0 % STROKE.ticks().0 == STROKE.ticks().0 - 1)
    }

    pub fn fits(&self, map: &Map) -> bool {
        match self.job {
            Job::Open(gate) | Job::Shut(gate) | Job::Force(gate) => {
                (gate as usize) < map.scenery().gates.len()
            }
            Job::Cut(at) => at.is_finite(),
        }
    }
}

/// HQ's people have keys, and shut a gate behind them.
fn begin_work(
    intent: On<BeginWork>,
    (roster, workers): (Roster, Query<&Working>),
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let BeginWork(person, job) = *intent;
    match (job, roster.read::<OnFoot>(person)) {
        (Job::Open(gate) | Job::Force(gate), _) if !is_escapee(&roster, person) => {
            commands.trigger(AskForGate { gate, by: person, shuts_it: true });
        }
        (_, Some(body)) if !workers.get(person).is_ok_and(|it| it.job == job) => {
            let until = clock.now() + job.time().ticks();
            commands.entity(person).insert(Working { job, until, from: body.at.xz() });
        }
        _ => {}
    }
}

fn finish_work(
    workers: Populated<(&StableId, Entity, &Working)>,
    (roster, clock): (Roster, Res<Clock>),
    (footpaths, space): (Res<Footpaths>, Res<Space>),
    mut commands: Commands,
) {
    for (_, person, &Working { job, until, from }) in workers.iter().in_order_of(|it| it.0) {
        let body = roster.read::<OnFoot>(person).filter(|_| is_active(&roster, person));
        let is_wanted = match job {
            Job::Open(gate) => footpaths.solids().gate_state(gate) == GateState::Shut,
            Job::Shut(gate) => footpaths.solids().gate_state(gate) == GateState::Open,
            Job::Force(gate) => footpaths.solids().gate_state(gate) != GateState::Open,
            Job::Cut(at) => footpaths.solids().at(at).any(|it| it.plan.centre == at),
        };
        let goes_on = is_wanted && body.is_some_and(|it| it.at.xz().distance(from) <= LEEWAY_M);
        let is_blocked = matches!(job, Job::Shut(gate) if !is_gateway_clear((&roster, &space), footpaths.map(), gate));
        if goes_on && (clock.now() < until || is_blocked) {
            continue;
        }
        commands.entity(person).remove::<Working>();
        let by = Some(person);
        match job {
            _ if !goes_on => {}
            Job::Open(gate) | Job::Force(gate) => {
                if matches!(job, Job::Force(_)) {
                    commands.trigger(GateForced(footpaths.map().scenery().gates[gate as usize].at));
                }
                commands.trigger(MoveGate { gate, state: GateState::Open, by })
            }
            Job::Shut(gate) => commands.trigger(MoveGate { gate, state: GateState::Shut, by }),
            Job::Cut(at) => {
                commands.trigger(Breach { panels: vec![at], by: person, is_soldiers: false })
            }
        }
    }
}
