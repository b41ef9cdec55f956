//! A scenario's barriers, gates and compounds, as they are written. They are built into its map.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dragnet_core::Checker;
use dragnet_map::{
    Barrier, BarrierKind, COMPOUND_SIDES_M, CompoundPlan, Gate, GateState, MAX_BARRIER_HEIGHT_M,
    MAX_BARRIER_KM, MAX_GATE_WIDTH_M, MAX_GATES, Map, Stuff, Works, samples, xz_text,
};
use dragnet_sim::{Position, Setup};
use glam::Vec2;
use serde::Deserialize;

use crate::objectives::fixed;

const MAX_COMPOUNDS: usize = 256;
/// In one barrier.
const MAX_LENGTH_KM: f32 = 100.0;
/// It bounds the work of one step.
const SQUARE_M: f32 = 32.0;
const MOST_IN_SQUARE_M: f32 = 2000.0;
/// Narrower than this, nobody would fit.
const NARROWEST_GATE_M: f32 = 1.5;
/// So many places where a barrier runs into a building are named.
const MOST_WARNINGS: usize = 10;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Barrier", deny_unknown_fields)]
pub(crate) struct WrittenBarrier {
    kind: BarrierKind,
    along: Vec<Position>,
    height: Option<f32>,
    #[serde(default)]
    closed: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Gate", deny_unknown_fields)]
pub(crate) struct WrittenGate {
    name: String,
    at: Position,
    width: Option<f32>,
    #[serde(default)]
    state: GateState,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Compound", deny_unknown_fields)]
pub(crate) struct WrittenCompound {
    name: String,
    at: Position,
    size: Option<(f32, f32)>,
    kind: Option<BarrierKind>,
    gate: Option<GateState>,
}

/// Builds them into the setup's map, and adds the compounds' places. Gives warnings.
pub(crate) fn build(
    checker: &mut Checker,
    (compounds, barriers, gates): (&[WrittenCompound], &[WrittenBarrier], &[WrittenGate]),
    setup: &mut Setup,
) -> Vec<String> {
    let (map, mut warnings) = (setup.map.clone(), Vec::new());
    let gate_count = map.scenery().gates.len() + compounds.len() + gates.len();
    checker.require("compounds", compounds.len() <= MAX_COMPOUNDS, || {
        format!("the limit is {MAX_COMPOUNDS} compounds")
    });
    checker.require("gates", gate_count <= MAX_GATES, || {
        format!("the limit is {MAX_GATES} gates, with the map's")
    });
    let is_empty = compounds.is_empty() && barriers.is_empty() && gates.is_empty();
    if is_empty || compounds.len() > MAX_COMPOUNDS || gate_count > MAX_GATES {
        return warnings;
    }
    let mut works = Works::on(&map);
    checker.each("compounds", compounds, |checker, it| {
        warnings.extend(it.add_to(checker, &mut works, setup))
    });
    // A compound's ring may be 2 km long.
    let mut room = 1000.0 * (MAX_BARRIER_KM - 2.0 * compounds.len() as f32)
        - map.scenery().barriers.iter().map(Barrier::length).sum::<f32>();
    let (mut clashes, mut squares) = (Vec::new(), BTreeMap::new());
    checker.each("barriers", barriers, |checker, written| {
        let Some(barrier) = written.read(checker, setup).filter(|_| room >= 0.0) else { return };
        room -= barrier.length();
        if room < 0.0 {
            return checker.fail(format!("with this one, from {}, the map passes its limit of {MAX_BARRIER_KM} km of barrier", xz_text(barrier.along[0])));
        }
        if let Some(at) = tangle(&barrier, &mut squares) {
            room = -1.0;
            return checker.fail(format!("there is too much barrier round {}; the limit is {MOST_IN_SQUARE_M} m in a square of {SQUARE_M} m", xz_text(at)));
        }
        clashes.extend((clashes.len() < MOST_WARNINGS).then(|| clash(&map, &barrier)).flatten());
        works.add_barrier(barrier);
    });
    add_gates(checker, gates, &mut works, setup);
    setup.map = Arc::new(works.finish());
    [warnings, clashes].concat()
}

/// Adds the places of compounds that the map has already, as that of a save does.
pub(crate) fn name_places(compounds: &[WrittenCompound], setup: &mut Setup) {
    for WrittenCompound { name, .. } in compounds {
        setup
            .places
            .extend(setup.map.places().get_key_value(name).map(|(name, at)| (name.clone(), *at)));
    }
}

impl WrittenCompound {
    fn add_to(
        &self,
        checker: &mut Checker,
        works: &mut Works,
        setup: &mut Setup,
    ) -> Option<String> {
        let (name, size) = (&self.name, self.size.map_or(CompoundPlan::USUAL_SIZE, Vec2::from));
        let kind = self.kind.unwrap_or(BarrierKind::Wall);
        let at = checker.if_sound(|checker| {
            checker.name("name", name);
            let is_taken = setup.map.scenery().compounds.iter().any(|it| it.name == *name)
                || works.gates().iter().any(|it| it.name == format!("{name}/gate"));
            checker.require("name", !is_taken, || format!("another compound is named {name:?}"));
            size.to_array()
                .into_iter()
                .for_each(|side| checker.range("size", side, COMPOUND_SIDES_M));
            checker.require("kind", kind != BarrierKind::Cliff, || {
                "allowed: Wall, LowWall, Fence or Hedge".to_owned()
            });
            fixed(checker, "at", &self.at, setup)
        })?;
        let plan = CompoundPlan {
            name: name.clone(),
            at,
            size,
            kind,
            gate: self.gate.unwrap_or(GateState::Locked),
        };
        let siting = works.add_compound(&plan).map_err(|cause| {
            checker
                .require("at", false, || format!("compound {name:?} cannot stand there: {cause}"))
        });
        let siting = siting.ok()?;
        setup.places.extend(siting.places.clone());
        // At a place it is meant to go wherever there is room.
        let cause = siting.moved_by.filter(|_| !matches!(self.at, Position::Place(_)))?;
        Some(format!(
            "compound {name:?} was moved from {} to {}, since {cause}",
            xz_text(at),
            xz_text(siting.places[0].1)
        ))
    }
}

impl WrittenBarrier {
    fn read(&self, checker: &mut Checker, setup: &Setup) -> Option<Barrier> {
        let mut barrier = checker.if_sound(|checker| {
            let height = self.height.unwrap_or(self.kind.usual_height());
            checker.range("height", height, 0.2..=MAX_BARRIER_HEIGHT_M);
            let least = if self.closed { 3 } else { 2 };
            checker.require("along", self.along.len() >= least, || {
                format!("it needs {least} points or more, not {}", self.along.len())
            });
            let mut along = Vec::new();
            checker.within("along", |checker| {
                along.extend(
                    self.along
                        .iter()
                        .enumerate()
                        .map(|(index, at)| fixed(checker, &index.to_string(), at, setup)),
                );
            });
            Barrier { kind: self.kind, along, height }
        })?;
        let first = barrier.along[0];
        barrier.along.extend(self.closed.then_some(first));
        let length = barrier.length() / 1000.0;
        checker.if_sound(|checker| {
            checker.require("along", length > 0.0, || format!("all its points are at {}", xz_text(first)));
            checker.require("along", length <= MAX_LENGTH_KM, || {
                format!("the barrier from {} is {length:.0} km long; the limit for one is {MAX_LENGTH_KM} km", xz_text(first))
            });
            barrier
        })
    }
}

fn add_gates(checker: &mut Checker, gates: &[WrittenGate], works: &mut Works, setup: &Setup) {
    let mut names: BTreeSet<String> = works.gates().iter().map(|it| it.name.clone()).collect();
    let points: Vec<Vec2> =
        gates.iter().map(|it| it.at.fixed(setup).ok().flatten().unwrap_or_default()).collect();
    let mut spots = works.spots_on_barriers(&points, Gate::SNAP_M).into_iter();
    checker.each("gates", gates, |checker, WrittenGate { name, at, width, state }| {
        let (spot, width) = (spots.next().flatten(), width.unwrap_or(Gate::USUAL_WIDTH_M));
        checker.name("name", name);
        checker.require("name", names.insert(name.clone()), || {
            format!("another gate is named {name:?}")
        });
        let Some(at) = checker.if_sound(|checker| {
            checker.range("width", width, NARROWEST_GATE_M..=MAX_GATE_WIDTH_M);
            fixed(checker, "at", at, setup)
        }) else {
            return;
        };
        checker.require("at", spot.is_some(), || {
            format!("no barrier is within {} m of {}", Gate::SNAP_M, xz_text(at))
        });
        works.add_gate(Gate { name: name.clone(), at: spot.unwrap_or(at), width, state: *state });
    });
}

/// Adds a barrier to the metres in each square, and says where it passes the limit.
fn tangle(barrier: &Barrier, squares: &mut BTreeMap<[i32; 2], f32>) -> Option<Vec2> {
    barrier.segments().find_map(|[from, to]| {
        let mut last = from;
        samples(from, to, SQUARE_M / 4.0).find(|&at| {
            let metres = squares.entry((at / SQUARE_M).floor().as_ivec2().to_array()).or_default();
            // A short piece costs as much as a long one.
            *metres += std::mem::replace(&mut last, at).distance(at).max(1.0);
            *metres > MOST_IN_SQUARE_M
        })
    })
}

/// A warning, if it runs well into a building. It may end against one.
fn clash(map: &Map, barrier: &Barrier) -> Option<String> {
    let is_indoors = |&at: &Vec2| {
        let mut buildings = map.solids().at(at).filter(|it| it.stuff == Stuff::Building);
        buildings.any(|it| (it.plan.half_size - it.plan.to_local(at).abs()).min_element() > 0.5)
    };
    let at = barrier.segments().flat_map(|[from, to]| samples(from, to, 1.0)).find(is_indoors)?;
    Some(format!(
        "the {} from {} runs across a building at {}",
        barrier.kind.word().replace('_', " "),
        xz_text(barrier.along[0]),
        xz_text(at)
    ))
}
