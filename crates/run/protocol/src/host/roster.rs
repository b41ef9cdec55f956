//! Infers what a host does not report: looks, answers to orders, and the ends of searches.

use std::collections::BTreeMap;

use dragnet_core::{Seconds, Ticks};
use dragnet_signals::{Aid, Arcs, CommandId, Duty, Look, Status, Sweep, Tasking};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::abilities::{can_be_sent, ends_there, is_task};
use crate::wire::{self, OrderKind};

/// A unit looks round this often, on the straight line between two statuses that are no further apart than the second.
const LOOK_EVERY: Seconds = Seconds(5.0);
const LONGEST_GAP: Seconds = Seconds(60.0);
/// A unit that is this near its point is there, and has searched it after so long.
const THERE: (f32, Seconds) = (25.0, Seconds(5.0));
/// One that stays within this of a spot has stopped.
const STILL_M: f32 = 10.0;
/// One that has stopped for so long has gone as far as it can: this near its point, or anywhere.
const NEAR_ENOUGH: (f32, Seconds) = (120.0, Seconds(20.0));
const GIVEN_UP: Seconds = Seconds(90.0);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Roster(BTreeMap<String, Unit>);

#[derive(Serialize, Deserialize)]
struct Unit {
    can: Vec<OrderKind>,
    /// Its newest, as HQ was told it.
    status: Status,
    /// Whether its host says which orders it has taken up.
    acknowledges: bool,
    last_order: CommandId,
    task: Option<Task>,
    swept: Option<Sweep>,
}

#[derive(Serialize, Deserialize)]
struct Task {
    kind: OrderKind,
    at: Vec2,
    given: Ticks,
    /// Since when it has been there, and where and since when it has not moved.
    arrived: Option<Ticks>,
    still: (Vec2, Ticks),
    is_over: bool,
}

impl Roster {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn can(&self, name: &str) -> Option<&[OrderKind]> {
        self.0.get(name).map(|it| &it.can[..])
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Completes what a `status` line said. `usual` is what a new unit can do.
    pub fn note_status(
        &mut self,
        line: &wire::Status,
        status: &mut Status,
        (usual, infers): (&[OrderKind], bool),
    ) {
        let unit = self.0.entry(line.from.clone()).or_insert_with(|| Unit {
            can: usual.to_vec(),
            status: status.clone(),
            acknowledges: false,
            last_order: CommandId::default(),
            task: None,
            swept: None,
        });
        if status.time < unit.status.time {
            return;
        }
        if let Some(can) = &line.can {
            let all = OrderKind::USUAL.into_iter().chain(OrderKind::SPECIAL);
            unit.can = all.filter(|it| can.contains(it)).collect();
        }
        unit.acknowledges = line.ack.is_some();
        if infers {
            unit.complete(line, status);
        }
        if let Duty::Unit { takes_tasks, .. } = &mut status.duty {
            *takes_tasks &= can_be_sent(&unit.can);
        }
        if !unit.can.contains(&OrderKind::Flare) && !unit.can.contains(&OrderKind::Illuminate) {
            status.kit.flares = 0;
        }
        unit.status = Status { looks: Vec::new(), ..status.clone() };
    }

    /// Notes an order as HQ gave it. If the unit acknowledges nothing, this gives the status that answers it.
    pub fn note_order(&mut self, order: &wire::Order, now: Ticks) -> Option<Status> {
        let unit = self.0.get_mut(&order.to)?;
        match (order.order, order.at.map(Vec2::from)) {
            (OrderKind::Return, _) => unit.task = None,
            (kind, Some(at)) if is_task(kind) => {
                let is_repeat = |it: &Task| (it.kind, it.at, it.is_over) == (kind, at, false);
                if !unit.task.as_ref().is_some_and(is_repeat) {
                    let still = (unit.status.at, now);
                    unit.task =
                        Some(Task { kind, at, given: now, arrived: None, still, is_over: false });
                }
            }
            _ => return None,
        }
        unit.last_order = CommandId(order.id);
        let mut answer = unit.status.clone();
        unit.infer_duty(&mut answer, (true, true));
        (!unit.acknowledges).then_some(answer)
    }
}

impl Unit {
    fn complete(&mut self, line: &wire::Status, status: &mut Status) {
        if line.looks.is_none() && status.strength > 0 {
            status.looks = looks_between(&self.status, status);
        }
        if line.motorised && line.ammunition.is_none() {
            status.vehicle.get_or_insert(status.at);
        }
        let has_it = line.ack.is_none_or(|it| CommandId(it) >= self.last_order);
        if let Some(task) = self.task.as_mut().filter(|_| has_it)
            && let Some(was_reached) = task.ends_with(status)
        {
            let (command, at, time) = (self.last_order, task.at, status.time);
            self.swept = Some(Sweep { command, at, time, was_reached });
        }
        self.infer_duty(status, (line.ack.is_none(), line.tasking.is_none()));
    }

    fn infer_duty(&self, status: &mut Status, (infers_ack, infers_tasking): (bool, bool)) {
        let Duty::Unit { has_standing_order, tasking, command, swept, .. } = &mut status.duty
        else {
            return;
        };
        if infers_ack {
            *command = self.last_order;
        }
        if infers_tasking {
            *tasking = match (&self.task, has_standing_order) {
                (None, _) => Tasking::Own,
                (_, true) => Tasking::Borrowed,
                (_, false) => Tasking::Tasked,
            };
        }
        *swept = swept.iter().chain(&self.swept).copied().max_by_key(|it| it.command);
    }
}

impl Task {
    /// Whether the unit got there, if this status shows that the task has just ended.
    fn ends_with(&mut self, status: &Status) -> Option<bool> {
        if self.is_over || status.time <= self.given {
            return None;
        }
        let away = status.at.distance(self.at);
        if away <= THERE.0 {
            self.arrived.get_or_insert(status.time);
        }
        if status.at.distance(self.still.0) > STILL_M {
            self.still = (status.at, status.time);
        }
        let (stood, is_near) = (status.time - self.still.1, away <= NEAR_ENOUGH.0);
        let is_searched = self.arrived.is_some_and(|it| status.time - it >= THERE.1.ticks())
            || (is_near && stood >= NEAR_ENOUGH.1.ticks());
        let has_no_way = !is_near && stood >= GIVEN_UP.ticks();
        // A watcher picks his own spot, and a dog goes where the trail does.
        let is_placed = !matches!(self.kind, OrderKind::Watch | OrderKind::Patrol);
        self.is_over = !status.kit.is_tracking
            && ((ends_there(self.kind) && is_searched) || (is_placed && has_no_way));
        self.is_over.then_some(is_searched)
    }
}

fn looks_between(last: &Status, next: &Status) -> Vec<Look> {
    let look = |time, at| Look { time, at, arcs: Arcs::ALL, aid: Aid::None };
    let (gap, step) = (next.time - last.time, LOOK_EVERY.ticks().0);
    if gap > LONGEST_GAP.ticks() {
        return vec![look(next.time, next.at)];
    }
    let times = (last.time.0 / step + 1..=next.time.0 / step).map(|count| Ticks(count * step));
    let share = |time: Ticks| (time - last.time).0 as f32 / gap.0 as f32;
    times.map(|time| look(time, last.at.lerp(next.at, share(time)))).collect()
}
