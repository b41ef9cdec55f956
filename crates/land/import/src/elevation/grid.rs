//! Heights as elevation files hold them.

use glam::{DVec2, IVec2};

use crate::Bbox;
use crate::datum::WGS_84;

pub(super) const METRES_PER_DEGREE: f64 = 111_200.0;
pub(super) const MAX_CELLS: f64 = 40e6;
pub(super) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// Heights on a lattice of degrees, north row first. A void is NaN.
pub(super) struct Grid {
    /// The longitude and latitude of the first sample.
    pub north_west: DVec2,
    pub step: DVec2,
    pub size: IVec2,
    pub heights: Vec<f32>,
    /// The system that its file gives degrees in.
    pub epsg: u32,
    /// Heights seldom are, and masks and counts usually are.
    pub is_eight_bit: bool,
}

impl Grid {
    /// One with no heights yet.
    pub fn new(north_west: DVec2, step: DVec2, size: IVec2) -> Self {
        Self { north_west, step, size, heights: Vec::new(), epsg: WGS_84, is_eight_bit: false }
    }

    /// The same, if it is in degrees and within the limit.
    pub fn empty(south_west: DVec2, step: DVec2, size: DVec2) -> Result<Self, String> {
        Self::check_count(size)?;
        if step.min_element() < 1e-7 {
            return Err(format!(
                "cellsize is {}; it must be 0.0000001 degrees or more",
                step.min_element()
            ));
        }
        if south_west.abs().cmpgt(DVec2::new(180.1, 90.1)).any() || step.max_element() >= 0.25 {
            return Err(format!(
                "the grid starts at ({}, {}) with cellsize {}, which is not degrees; convert projected \
                 coordinates to WGS 84 (EPSG:4326)",
                south_west.x, south_west.y, step.y
            ));
        }
        Ok(Self::from_south_west(south_west, step, size))
    }

    /// The same in metres, for a game's own level.
    pub fn empty_in_metres(south_west: DVec2, step: DVec2, size: DVec2) -> Result<Self, String> {
        Self::check_count(size)?;
        if step.min_element() < 0.01 {
            return Err(format!(
                "cellsize is {}; in metres it must be 0.01 or more",
                step.min_element()
            ));
        }
        Ok(Self::from_south_west(south_west, step, size))
    }

    fn check_count(size: DVec2) -> Result<(), String> {
        if size.min_element() < 1.0 || size.element_product() > MAX_CELLS {
            return Err(format!(
                "ncols × nrows is {} × {}; it must be 1 to the limit of {MAX_CELLS} cells",
                size.x, size.y
            ));
        }
        Ok(())
    }

    fn from_south_west(south_west: DVec2, step: DVec2, size: DVec2) -> Self {
        Self::new(south_west + DVec2::Y * step * (size - 1.0), step, size.as_ivec2())
    }

    pub fn position(&self, cell: IVec2) -> DVec2 {
        self.north_west + cell.as_dvec2() * self.step * DVec2::new(1.0, -1.0)
    }

    pub fn coordinates(&self, place: DVec2) -> DVec2 {
        (place - self.north_west) * DVec2::new(1.0, -1.0) / self.step
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        cell.min_element() >= 0 && cell.cmplt(self.size).all()
    }

    pub fn nearest(&self, place: DVec2) -> IVec2 {
        self.coordinates(place).round().as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    /// The edges carry on outwards.
    pub fn at(&self, cell: IVec2) -> f32 {
        self.heights[self.index(cell)]
    }

    pub fn index(&self, cell: IVec2) -> usize {
        let cell = cell.clamp(IVec2::ZERO, self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |row| (0..size.x).map(move |column| IVec2::new(column, row)))
    }

    /// How many cells outside the grid a place is.
    pub fn cells_outside(&self, place: DVec2) -> f64 {
        let at = self.coordinates(place);
        (at - at.clamp(DVec2::ZERO, (self.size - 1).as_dvec2())).abs().max_element()
    }

    pub fn bilinear(&self, place: DVec2) -> f32 {
        let at = self.coordinates(place);
        let (cell, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter();
        let weighted = corners.map(|c| (c, (1.0 - (within - c.as_vec2()).abs()).element_product()));
        weighted
            .filter(|c| c.1 > 1e-6)
            .map(|(corner, weight)| weight * self.at(cell + corner))
            .sum()
    }

    pub fn extent(&self) -> Bbox {
        let south_east = self.position(self.size - 1);
        Bbox {
            west: self.north_west.x,
            south: south_east.y,
            east: south_east.x,
            north: self.north_west.y,
        }
    }
}
