//! Every vehicle and person as a driver could see them, filed by place and by column.

use std::ops::RangeInclusive;

use dragnet_core::StableId;
use dragnet_physics::Placed;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::footprint::Footprint;
use crate::narrows::SingleFile;
use crate::{Activity, Course, Intent};

/// How far a driver attends to what is around him.
pub(crate) const ATTENTION_M: f32 = 120.0;
pub(crate) const STANDING_SPEED: f32 = 1.0;

#[derive(Clone, Copy)]
pub(crate) struct Seen<'a> {
    pub id: StableId,
    pub at: Vec3,
    pub footprint: Footprint,
    pub velocity: Vec2,
    /// Of the arc that it is steered along.
    pub curvature: f32,
    pub is_person: bool,
    /// While it keeps a place in a column.
    pub place: Option<Place<'a>>,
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
    /// Whether it has looked for a way past what blocks it, and found none.
    pub is_thwarted: bool,
    /// Whether it has tried to back away, and could not.
    pub is_cornered: bool,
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
        Self { id, at, footprint, velocity, curvature: 0.0, is_person: false, place: None }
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
    /// Indices by band from north to south, and then from west to east.
    by_place: Vec<(Cell, usize)>,
    /// By column, and then from the rear.
    by_column: Vec<&'a Seen<'a>>,
}

/// A band and a metre along it, as one number, which sorts quickly.
type Cell = i64;

fn band(z: f32) -> i32 {
    (z / ATTENTION_M) as i32
}

fn cell(band: i32, x: f32) -> Cell {
    (i64::from(band) << 32).saturating_add(i64::from(x as i32))
}

impl<'a> Traffic<'a> {
    pub fn new(all: &'a [Seen<'a>]) -> Self {
        let mut by_place: Vec<_> = all
            .iter()
            .enumerate()
            .map(|(index, seen)| (cell(band(seen.at.z), seen.at.x), index))
            .collect();
        by_place.sort_unstable_by_key(|filed| filed.0);
        let mut by_column: Vec<_> = all.iter().filter(|seen| seen.place.is_some()).collect();
        // The bits of a positive float sort as the float does.
        by_column.sort_by_cached_key(|seen| (seen.column(), seen.progress().to_bits(), seen.id));
        Self { all, by_place, by_column }
    }

    /// The vehicles that keep a place in a column, from the rear.
    pub fn column(&self, column: StableId) -> &[&'a Seen<'a>] {
        let from = self.by_column.partition_point(|seen| seen.column() < Some(column));
        let rest = &self.by_column[from..];
        &rest[..rest.partition_point(|seen| seen.column() == Some(column))]
    }

    /// All else within a driver's attention, in order of ID.
    pub fn around(&self, me: &Seen) -> Vec<&'a Seen<'a>> {
        let (least, most) = (me.at - ATTENTION_M, me.at + ATTENTION_M);
        let mut near: Vec<_> = (band(least.z)..=band(most.z))
            .flat_map(|band| self.within(cell(band, least.x)..=cell(band, most.x)))
            .filter(|other| other.id != me.id)
            .filter(|other| other.at.distance_squared(me.at) < ATTENTION_M * ATTENTION_M)
            .collect();
        near.sort_unstable_by_key(|other| other.id);
        near
    }

    fn within(&self, cells: RangeInclusive<Cell>) -> impl Iterator<Item = &'a Seen<'a>> {
        let first = self.by_place.partition_point(|filed| filed.0 < *cells.start());
        let filed = self.by_place[first..].iter().take_while(move |filed| filed.0 <= *cells.end());
        filed.map(|filed| &self.all[filed.1])
    }
}
