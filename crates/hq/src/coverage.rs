//! The grid of cells, and who swept each last.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_map::Map;
use dragnet_signals::core::{Event, RegisterState, Rounded, SimWorld, Ticks};
use dragnet_signals::{CommandId, Report, Sweep};
use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{Briefing, SearchRules, tasking};

/// A cell is looked over for land at this many points each way.
const LAND_SAMPLES: i32 = 9;

pub(super) fn plugin(app: &mut App) {
    let briefing = app.world().resource::<Briefing>();
    app.insert_resource(Land::of(&briefing.map, briefing.search.cell_size));
    app.insert_state_resource("coverage", Coverage::default());
}

/// Column and row, counted from the map's centre.
pub(crate) type Cell = [i32; 2];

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

pub(crate) fn note_sweep(world: &mut World, report: &Report, sweep: Sweep) {
    let cell = cell_of(sweep.at, world.resource::<Briefing>().search.cell_size);
    let coverage = world.resource_mut::<Coverage>().into_inner();
    if coverage.heard.get(&report.from) >= Some(&sweep.command) {
        return;
    }
    coverage.heard.insert(report.from.clone(), sweep.command);
    if !tasking::note_errand_ended(world, &report.from, sweep) {
        return;
    }
    let coverage = world.resource_mut::<Coverage>().into_inner();
    if coverage.cells.get(&cell).is_none_or(|known| known.time <= sweep.time) {
        coverage.cells.insert(
            cell,
            Visit { by: report.from.clone(), time: sweep.time, was_reached: sweep.was_reached },
        );
    }
    if sweep.was_reached {
        let (x, z) = (Rounded(sweep.at.x), Rounded(sweep.at.y));
        world.record(Event::AreaSwept { x, z, report: report.id, by: report.from.clone() });
    }
}
