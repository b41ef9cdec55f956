//! Every vehicle and person as a driver could see them, filed by place and by column.

use dragnet_core::{Chains, StableId};
use dragnet_physics::{Chassis, Motion, Placed};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::footprint::Footprint;
use crate::{Activity, Course, Intent};

/// How far a driver attends to what is around him.
pub(crate) const ATTENTION_M: f32 = 120.0;
pub(crate) const STANDING_SPEED: f32 = 1.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Seen<'a> {
    pub id: StableId,
    pub at: Vec3,
    pub footprint: Footprint,
    pub velocity: Vec2,
    /// Of the arc that it is steered along.
    pub curvature: f32,
    pub is_person: bool,
    /// While it keeps a place in a column.
    #[serde(skip)]
    pub place: Option<Place<'a>>,
    #[serde(skip)]
    pub vehicle: Option<Vehicle<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Vehicle<'a> {
    pub chassis: &'a Chassis,
    pub motion: &'a Motion,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    InUse,
    /// It waits at the edge of the road, for someone to come by and push a derelict aside.
    MakingWay,
    Derelict,
}

/// What drivers tell one another by their lights, their signs and where they point.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub column: StableId,
    pub course: &'a Course,
    pub progress: f32,
    pub intent: Intent,
    pub activity: Activity,
    /// For how many seconds it has not moved.
    pub stood: f32,
    /// How far it expects to get before it must stand in a queue or give way.
    pub free_road: f32,
    pub single_file: Option<SingleFile>,
    /// Whether it may need the room behind it, to pull out or to give way.
    pub needs_room: bool,
    pub is_backing: bool,
    pub is_manoeuvring: bool,
    pub is_pushing: bool,
    /// Whether it has looked for a way past what blocks it, and found none.
    pub is_thwarted: bool,
    /// Whether it has tried to back away, and could not.
    pub is_cornered: bool,
}

/// The progress between which standing vehicles leave one lane, with the room to pull out and in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SingleFile {
    pub from: f32,
    pub to: f32,
}

impl SingleFile {
    pub fn contains(&self, progress: f32) -> bool {
        (self.from..self.to).contains(&progress)
    }
}

impl Place<'_> {
    pub fn is_driving(&self) -> bool {
        matches!(self.intent, Intent::Drive { .. }) && self.activity != Activity::Parked
    }
}

impl<'a> Seen<'a> {
    /// To a driver, a gate is like a wreck.
    pub fn obstacle(id: StableId, &Placed { at, heading, size, .. }: &Placed) -> Self {
        let footprint = Footprint { centre: at.xz(), heading, half: size.zx() / 2.0 };
        let velocity = Vec2::ZERO;
        Self {
            id,
            at,
            footprint,
            velocity,
            curvature: 0.0,
            is_person: false,
            place: None,
            vehicle: None,
        }
    }

    /// Its shape and motion alone, which can be kept and saved.
    pub fn body(&self) -> Seen<'static> {
        let Self { id, at, footprint, velocity, curvature, is_person, .. } = *self;
        Seen { id, at, footprint, velocity, curvature, is_person, place: None, vehicle: None }
    }

    pub fn column(&self) -> Option<StableId> {
        self.place.map(|place| place.column)
    }

    /// Its place, if it is on its way somewhere.
    pub fn under_way(&self) -> Option<Place<'a>> {
        self.place.filter(Place::is_driving)
    }

    /// A walker's patch of road is longer than it is wide.
    pub fn is_walking(&self) -> bool {
        self.is_person && self.footprint.half.x > self.footprint.half.y
    }

    pub fn is_manoeuvring(&self) -> bool {
        self.place.is_some_and(|place| place.is_manoeuvring)
    }

    pub fn is_standing(&self) -> bool {
        self.velocity.length_squared() < STANDING_SPEED * STANDING_SPEED
    }

    pub fn progress(&self) -> f32 {
        self.place.map_or(0.0, |place| place.progress)
    }
}

pub(crate) struct Traffic<'a> {
    all: &'a [Seen<'a>],
    by_cell: Chains,
    by_column: Chains,
}

/// So wide that a driver's attention reaches into at most two cells each way.
const CELL_M: f32 = 2.0 * ATTENTION_M;
/// Cells that are this many apart share a chain.
const CELLS_ACROSS: i32 = 32;
const _: () = assert!((CELLS_ACROSS * CELLS_ACROSS) as usize <= Chains::COUNT);

/// Counted from a corner far off any map, so that truncating rounds down.
fn cell_of(at: Vec2) -> IVec2 {
    (at / CELL_M + 1024.0).as_ivec2()
}

fn chain_of_cell(cell: IVec2) -> usize {
    let IVec2 { x, y } = cell & (CELLS_ACROSS - 1);
    (y * CELLS_ACROSS + x) as usize
}

fn chain_of_column(column: StableId) -> usize {
    (column.0 % (Chains::COUNT as u64 - 3)) as usize
}

impl<'a> Traffic<'a> {
    pub fn new(all: &'a [Seen<'a>]) -> Self {
        let cells = all.iter().map(|seen| Some(chain_of_cell(cell_of(seen.at.xz()))));
        let columns = all.iter().map(|seen| seen.column().map(chain_of_column));
        Self { all, by_cell: Chains::new(cells), by_column: Chains::new(columns) }
    }

    /// The vehicles that keep a place in a column, in no particular order.
    pub fn column(&self, column: StableId) -> impl Iterator<Item = &'a Seen<'a>> {
        let chain = self.by_column.get(chain_of_column(column)).map(|index| &self.all[index]);
        chain.filter(move |seen| seen.column() == Some(column))
    }

    /// All else within a driver's attention, in order of ID.
    pub fn around(&self, me: &Seen) -> Vec<&'a Seen<'a>> {
        let (first, last) = (cell_of(me.at.xz() - ATTENTION_M), cell_of(me.at.xz() + ATTENTION_M));
        let mut near = Vec::with_capacity(16);
        for y in first.y..last.y.saturating_add(1) {
            for x in first.x..last.x.saturating_add(1) {
                for index in self.by_cell.get(chain_of_cell(IVec2::new(x, y))) {
                    let other = &self.all[index];
                    let is_near = other.at.distance_squared(me.at) < ATTENTION_M * ATTENTION_M;
                    if is_near && other.id != me.id {
                        near.push(other);
                    }
                }
            }
        }
        // A chain runs backwards through `all`, which is mostly in order of ID.
        near.reverse();
        near.sort_unstable_by_key(|other| other.id);
        near
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_driver_attends_to_all_that_is_near_in_order_of_id_and_across_cells() {
        let gate = |(id, x): (u64, f32)| {
            let (at, size) = (Vec3::X * x, Vec3::ONE);
            Seen::obstacle(StableId(id), &Placed { at, heading: Vec2::X, size, is_standing: true })
        };
        let same_chain = CELL_M * CELLS_ACROSS as f32;
        let all = [(1, 0.0), (5, 119.0), (3, -119.0), (4, 121.0), (2, same_chain)].map(gate);
        let near = Traffic::new(&all).around(&all[0]);
        assert_eq!(Vec::from_iter(near.iter().map(|it| it.id.0)), [3, 5]);
    }
}
