//! Finds the ways out of a tile's regions: over its border, and through gates and fences.

use dragnet_map::{BarrierKind, Block};
use glam::{Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::stepping::{Gates, ground_at};
use crate::tiles::{Crossing, FINE_M, Link, Region, TILE_CELLS, block_of_nine, cells_of_a_tile};

/// Someone stands this far from the face of what he opens or cuts.
const STAND_OFF_M: f32 = 0.6;

impl Footpaths {
    pub(super) fn links(&self, from: Region) -> impl Iterator<Item = &Link> {
        let all = self.tiles.get(from.tile).links.get_or_init(|| {
            let mut links = self.over_the_border(from.tile);
            links.extend(self.through_barriers(from.tile));
            links
        });
        all.iter().filter(move |link| link.from == from)
    }

    fn over_the_border(&self, tile: u32) -> Vec<Link> {
        let mut links: Vec<Link> = Vec::new();
        let whole = |tile| Region { tile, index: 0 };
        if self.is_plain(tile) {
            let plain = self.tiles.around(tile).filter(|&it| it != tile && self.is_plain(it));
            links.extend(plain.map(|it| Link { from: whole(tile), to: whole(it), crossing: None }));
            if links.len() == 8 {
                return links;
            }
        }
        let border = cells_of_a_tile()
            .filter(|it| it.min_element() == 0 || it.max_element() == TILE_CELLS - 1);
        for spot in border.flat_map(|it| self.spots_in(self.tiles.first_cell(tile) + it)) {
            let outside = block_of_nine(spot.cell).filter(|&it| self.tiles.of_cell(it) != tile);
            for other in outside.flat_map(|it| self.spots_in(it)) {
                let (from, to) = (spot.region, other.region);
                if links.iter().all(|it| (it.from, it.to) != (from, to))
                    && self.are_neighbours_joined(&spot, &other)
                {
                    links.push(Link { from, to, crossing: None });
                }
            }
        }
        links
    }

    fn through_barriers(&self, tile: u32) -> Vec<Link> {
        let ((min, max), mut links) = (self.tiles.bounds(tile), Vec::new());
        let near = self.solids().within(min - 2.0 * FINE_M, max + 2.0 * FINE_M);
        for crossing in near.filter_map(|panel| self.crossing_at(panel)) {
            let [one, other] = crossing.sides;
            let ends = crossing.sides.map(|side| self.regions_at(side));
            for (sides, [before, behind]) in [([one, other], [0, 1]), ([other, one], [1, 0])] {
                let crossing = Some(Crossing { sides, ..crossing });
                for &from in ends[before].iter().filter(|it| it.tile == tile) {
                    links.extend(ends[behind].iter().filter(|&&to| to != from).map(|&to| Link {
                        from,
                        to,
                        crossing,
                    }));
                }
            }
        }
        links
    }

    /// `None` unless it could be opened or cut, with room on both sides and nothing else between.
    fn crossing_at(&self, panel: &Block) -> Option<Crossing> {
        let can_be_cut = panel.gate.is_none() && panel.barrier() == Some(BarrierKind::Fence);
        (panel.stops_people() && (can_be_cut || panel.gate.is_some())).then_some(())?;
        let (map, plan) = (self.map(), panel.plan);
        // Where it bars a deck, that is what he crosses it on.
        let middle = self.levels_at(plan.centre).into_iter().find(|&it| panel.is_level_with(it))?;
        let out = plan.axis.perp() * (plan.half_size.y + STAND_OFF_M);
        let sides = [-out, out].map(|side| ground_at(map, middle, plan.centre + side));
        let is_free = sides.iter().all(|&side| self.is_footing(Gates::All, side))
            && self.is_only_in_the_way(panel, sides[0], sides[1]);
        is_free.then_some(Crossing { sides, gate: panel.gate, can_be_cut })
    }

    /// Whether nothing but a panel, or the rest of its gate, is between two points that are a step or two apart.
    pub(super) fn is_only_in_the_way(&self, panel: &Block, from: Vec3, to: Vec3) -> bool {
        let is_part =
            |it: &Block| std::ptr::eq(it, panel) || (it.gate.is_some() && it.gate == panel.gate);
        let mut near = self.blocks_at(Gates::All, from.midpoint(to));
        near.all(|it| is_part(it) || !it.plan.is_crossed_by(from.xz(), to.xz()))
            && (from.y - to.y).abs() <= from.xz().distance(to.xz()).max(1.0)
    }
}
