//! The grid of cells, and who swept each last.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_map::Map;
use dragnet_signals::core::{Directory, GameEvent, Log, RegisterState, Ticks};
use dragnet_signals::{CommandId, Duty, News, Report, Sweep};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::belief::Checked;
use crate::schedule::{Incoming, Intake, IntakeSystems};
use crate::task::Barred;
use crate::{Briefing, Purpose, SearchRules, Task, Why};

/// A cell is looked over for land at this many points each way.
const LAND_SAMPLES: i32 = 9;

pub(super) fn plugin(app: &mut App) {
    let briefing = app.world().resource::<Briefing>();
    app.insert_resource(Land::of(&briefing.map, briefing.search.cell_size));
    app.insert_state_resource("coverage", Coverage::default());
    app.add_systems(Intake, note_sweeps.in_set(IntakeSystems::Progress));
}

/// A cell of the coverage grid: its column and row, counted from the map's centre.
pub type Cell = [i32; 2];

pub(crate) fn cell_of(at: Vec2, size: f32) -> Cell {
    (at / size).floor().as_ivec2().to_array()
}

pub(crate) fn centre_of(cell: Cell, size: f32) -> Vec2 {
    (IVec2::from(cell).as_vec2() + 0.5) * size
}

/// Each cell that has land, with its dry point nearest the middle. It follows from the map alone.
#[derive(Resource)]
pub(crate) struct Land(pub BTreeMap<Cell, Vec2>);

impl Land {
    fn of(map: &Map, size: f32) -> Self {
        let [first, last] = [-0.5, 0.5].map(|side| cell_of(map.size() * side, size));
        let offset = |index: i32| {
            (IVec2::new(index % LAND_SAMPLES, index / LAND_SAMPLES) - LAND_SAMPLES / 2).as_vec2()
        };
        let mut offsets: Vec<Vec2> = (0..LAND_SAMPLES * LAND_SAMPLES)
            .map(|i| offset(i) * size / LAND_SAMPLES as f32)
            .collect();
        offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let is_dry = |at: &Vec2| map.contains(*at) && !map.is_under_water(map.on_top(*at));
        let dry_point = |cell| {
            Some((cell, offsets.iter().map(|&offset| centre_of(cell, size) + offset).find(is_dry)?))
        };
        Self(
            (first[0]..=last[0])
                .flat_map(|x| (first[1]..=last[1]).map(move |z| [x, z]))
                .filter_map(dry_point)
                .collect(),
        )
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Visit {
    pub by: String,
    pub time: Ticks,
    /// False if the patrol found no way there. The cell is left alone just as long.
    pub was_reached: bool,
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Coverage {
    cells: BTreeMap<Cell, Visit>,
    /// The last search that each group has reported, since its status repeats it.
    heard: BTreeMap<String, CommandId>,
}

impl Coverage {
    pub fn forget_unit(&mut self, name: &str) {
        self.heard.remove(name);
    }

    /// The visits that still count.
    pub fn visits(&self, now: Ticks, rules: &SearchRules) -> impl Iterator<Item = (Cell, &Visit)> {
        self.cells
            .iter()
            .filter(move |(_, visit)| is_current(visit, now, rules))
            .map(|(&cell, visit)| (cell, visit))
    }

    /// A cell's last visit, if that still counts.
    pub fn visit(&self, cell: Cell, now: Ticks, rules: &SearchRules) -> Option<&Visit> {
        self.cells.get(&cell).filter(|visit| is_current(visit, now, rules))
    }

    /// The unswept land cells that touch a circle, nearest first, each with its point to search.
    pub fn sweep_cells(
        &self,
        land: &Land,
        (at, radius): (Vec2, f32),
        now: Ticks,
        rules: &SearchRules,
    ) -> Vec<(Cell, Vec2)> {
        let size = rules.cell_size;
        let [first, last] = [-1.0, 1.0].map(|side| cell_of(at + side * (radius + 1.0), size));
        let is_open = |cell: &Cell| {
            let gap = ((centre_of(*cell, size) - at).abs() - size / 2.0).max(Vec2::ZERO).length();
            gap <= radius && self.visit(*cell, now, rules).is_none()
        };
        let square = (first[0]..=last[0]).flat_map(|x| land.0.range([x, first[1]]..=[x, last[1]]));
        let mut cells: Vec<_> =
            square.filter(|(cell, _)| is_open(cell)).map(|(&cell, &point)| (cell, point)).collect();
        cells.sort_by(|a, b| {
            centre_of(a.0, size).distance(at).total_cmp(&centre_of(b.0, size).distance(at))
        });
        cells
    }
}

fn is_current(visit: &Visit, now: Ticks, rules: &SearchRules) -> bool {
    now - visit.time < rules.swept_time.ticks()
}

fn sweeps_in(report: &Report) -> impl Iterator<Item = Sweep> {
    let repeated = report.status.as_ref().and_then(|status| match status.duty {
        Duty::Unit { swept, .. } => swept,
        Duty::Crew { .. } => None,
    });
    let new = if let Some(News::Swept(sweep)) = report.news { Some(sweep) } else { None };
    repeated.into_iter().chain(new)
}

fn note_sweeps(
    (incoming, briefing, directory): (Res<Incoming>, Res<Briefing>, Res<Directory>),
    mut tasks: Query<(Entity, &mut Task)>,
    mut coverage: ResMut<Coverage>,
    mut log: Log,
    mut commands: Commands,
) {
    let Report { id, from, .. } = &incoming.0;
    for sweep in sweeps_in(&incoming.0) {
        if coverage.heard.get(from) >= Some(&sweep.command) {
            continue;
        }
        coverage.heard.insert(from.clone(), sweep.command);
        let task = directory.labelled(from).and_then(|unit| tasks.get_mut(unit).ok());
        if let Some((unit, mut task)) = task.filter(|it| it.1.command <= sweep.command) {
            task.is_done = true;
            match (task.purpose, task.why) {
                // What ended was the walk to a garrison, which sweeps nothing.
                (purpose @ Purpose::Objective(_), _) => {
                    let bar = move |mut barred: Mut<Barred>| barred.0.push(purpose);
                    commands.entity(unit).entry().or_default().and_modify(bar);
                    continue;
                }
                (Purpose::Belief(belief), Why::Check) => {
                    if let Some(belief) = directory.entity(belief) {
                        commands.entity(belief).insert(Checked(sweep.at));
                    }
                }
                _ => {}
            }
        }
        let (cell, Sweep { time, was_reached, .. }) =
            (cell_of(sweep.at, briefing.search.cell_size), sweep);
        if coverage.cells.get(&cell).is_none_or(|known| known.time <= time) {
            coverage.cells.insert(cell, Visit { by: from.clone(), time, was_reached });
        }
        if was_reached {
            let (x, z) = (sweep.at.x, sweep.at.y);
            log.record(GameEvent::AreaSwept { x, z, report: *id, by: from.clone() });
        }
    }
}
