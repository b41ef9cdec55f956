//! Keeps track of what each player knows of gates, gaps and obstacles. Each stays as he last noticed it.

use std::collections::BTreeMap;
use std::sync::Arc;

use dragnet_core::JournalEntry;
use dragnet_map::{GateState, Map};
use dragnet_net::{Role, Witnessed};
use dragnet_runner::Run;
use dragnet_sim::{Alteration, Alterations, Onlooker, Whereabouts, probe};

use crate::players::Players;

/// Lines of sight are dear, so each player looks about him in one frame of so many.
const TURNS: u64 = 4;
/// He looks at so many things at most, in that frame or among one tick's events. The rest wait.
const LOOKS: usize = 16;
/// An obstacle that is further than this from where it was placed has been moved again since.
const SAME_SPOT_M: f32 = 0.2;

pub(crate) struct Knowledge {
    view_distance: f32,
    frame: u64,
    truth: Arc<Alterations>,
    /// By name, so that it outlasts a lost connection.
    players: BTreeMap<String, Memory>,
}

#[derive(Default)]
struct Memory {
    known: Arc<Alterations>,
    unnoticed: Vec<(Whereabouts, Alteration)>,
    /// Which of those he looks at next.
    next: usize,
    /// The truth that they were listed from; `None` once they are out of date.
    basis: Option<Arc<Alterations>>,
}

impl Knowledge {
    pub fn new(view_distance: f32) -> Self {
        Self { view_distance, frame: 0, truth: Arc::default(), players: BTreeMap::new() }
    }

    /// For a new round.
    pub fn forget(&mut self) {
        self.players.clear();
    }

    /// Call it once for each frame. It gives what each connection knows. A spectator knows all.
    pub fn update(&mut self, run: &Run, players: &Players) -> Vec<(u64, Arc<Alterations>)> {
        self.frame += 1;
        self.refresh(run);
        let map = &run.scenario().setup().map;
        let known = |(&id, role): (&u64, &Role)| {
            let Role::Player(name) = role else { return (id, self.truth.clone()) };
            let memory = self.players.entry(name.clone()).or_default();
            let is_due = memory.basis.is_none() || id % TURNS == self.frame % TURNS;
            memory.compare(&self.truth, map);
            if !memory.unnoticed.is_empty() {
                let onlooker = Onlooker::of(run.simulation(), name, self.view_distance);
                memory.look_about(&onlooker, if is_due { LOOKS } else { 0 }, map);
            }
            (id, memory.known.clone())
        };
        players.connected.iter().map(known).collect()
    }

    /// The last step's events, each with those who noticed what it did to a gate, a barrier or an obstacle.
    pub fn witness(&mut self, run: &Run, players: &Players) -> Vec<Witnessed> {
        let unseen = |entry: &JournalEntry| Witnessed { entry: entry.clone(), by: Vec::new() };
        let mut events: Vec<_> = run.events().iter().map(unseen).collect();
        if players.count() == 0 || !run.events().iter().any(is_of_solids) {
            return events;
        }
        self.refresh(run);
        let map = &run.scenario().setup().map;
        for (&id, role) in &players.connected {
            let Role::Player(name) = role else { continue };
            let memory = self.players.entry(name.clone()).or_default();
            let onlooker = Onlooker::of(run.simulation(), name, self.view_distance);
            let mut looks = LOOKS;
            for event in events.iter_mut().filter(|it| is_of_solids(&it.entry)) {
                if let Some(change) = change_of(&event.entry, &self.truth, &memory.known, map)
                    && memory.notice(
                        &change,
                        &Whereabouts::of(&change, map),
                        (&onlooker, &mut looks),
                        map,
                    )
                {
                    event.by.push(id);
                    memory.basis = None;
                }
            }
        }
        events
    }

    fn refresh(&mut self, run: &Run) {
        let truth = probe::alterations(run.simulation());
        if truth != *self.truth {
            self.truth = Arc::new(truth);
        }
    }
}

impl Memory {
    /// Lists what he has yet to notice.
    fn compare(&mut self, truth: &Arc<Alterations>, map: &Map) {
        if self.basis.replace(truth.clone()).is_none_or(|basis| !Arc::ptr_eq(&basis, truth)) {
            let changes = self.known.changes_to(truth).into_iter();
            self.unnoticed = changes.map(|it| (Whereabouts::of(&it, map), it)).collect();
        }
    }

    /// He goes on from where he last ran out of looks, so that everything has its turn.
    fn look_about(&mut self, onlooker: &Onlooker, mut looks: usize, map: &Map) {
        let (unnoticed, first) = (std::mem::take(&mut self.unnoticed), self.next);
        let mut is_known = vec![false; unnoticed.len()];
        for index in (0..unnoticed.len()).map(|it| (first + it) % unnoticed.len()) {
            let (whereabouts, change) = &unnoticed[index];
            self.next = if looks > 0 { index + 1 } else { self.next };
            is_known[index] = self.notice(change, whereabouts, (onlooker, &mut looks), map)
                && self.knows_all_of(change);
        }
        self.unnoticed =
            unnoticed.into_iter().zip(is_known).filter(|it| !it.1).map(|it| it.0).collect();
    }

    /// Says whether he noticed it.
    fn notice(
        &mut self,
        change: &Alteration,
        whereabouts: &Whereabouts,
        (onlooker, looks): (&Onlooker, &mut usize),
        map: &Map,
    ) -> bool {
        let learnt = if onlooker.is_near(whereabouts) {
            Some(change.clone())
        } else if *looks > 0 && onlooker.has_in_range(whereabouts) {
            *looks -= 1;
            self.seen_from_afar(change, map).filter(|_| onlooker.sees(whereabouts))
        } else {
            None
        };
        learnt.inspect(|it| Arc::make_mut(&mut self.known).apply(it)).is_some()
    }

    /// From afar a gate shows whether it is open, but not whether it is locked.
    fn seen_from_afar(&self, change: &Alteration, map: &Map) -> Option<Alteration> {
        let &Alteration::Gate(gate, state) = change else { return Some(change.clone()) };
        let first = map.scenery().gates.get(gate as usize)?.state;
        let believed = self.known.barriers.gates.get(&gate).copied().unwrap_or(first);
        match (believed == GateState::Open, state.unwrap_or(first) == GateState::Open) {
            (false, true) => Some(change.clone()),
            (true, false) => {
                Some(Alteration::Gate(gate, (first == GateState::Open).then_some(GateState::Shut)))
            }
            _ => None,
        }
    }

    fn knows_all_of(&self, change: &Alteration) -> bool {
        match change {
            Alteration::Gate(gate, state) => self.known.barriers.gates.get(gate) == state.as_ref(),
            _ => true,
        }
    }
}

fn is_of_solids(entry: &JournalEntry) -> bool {
    ["gate.", "barrier.", "obstacle."].iter().any(|start| entry.kind().starts_with(start))
}

/// What an event changed. An obstacle that he never knew of cannot be seen to go.
fn change_of(
    entry: &JournalEntry,
    truth: &Alterations,
    known: &Alterations,
    map: &Map,
) -> Option<Alteration> {
    let figure = |field| entry.get(field).and_then(|it| it.as_f64()).unwrap_or_default() as f32;
    let away = |[x, z]: [f32; 2]| (x - figure("x")).abs() + (z - figure("z")).abs();
    match entry.kind() {
        // A vehicle may break several panels at once, and the event is at their middle.
        "barrier.breached" => {
            let gaps = truth.barriers.gaps.iter().copied();
            gaps.min_by(|&a, &b| away(a).total_cmp(&away(b))).map(Alteration::Breached)
        }
        "obstacle.placed" => {
            let placed = truth.obstacles.get(entry.text("obstacle")?);
            let there = placed.filter(|it| away([it.position[0], it.position[2]]) <= SAME_SPOT_M);
            there.cloned().map(Alteration::Placed)
        }
        "obstacle.removed" => {
            known.obstacles.get(entry.text("obstacle")?).cloned().map(Alteration::Removed)
        }
        _ => {
            let name = entry.text("gate")?;
            let gate = map.scenery().gates.iter().position(|it| it.name == name)? as u32;
            Some(Alteration::Gate(gate, truth.barriers.gates.get(&gate).copied()))
        }
    }
}
