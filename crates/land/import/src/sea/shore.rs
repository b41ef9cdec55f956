//! Lets the sea in, and slopes the land down to it.

use dragnet_map::{Blueprint, Georef, LonLat, Terrain};

use super::ground::Ground;
use super::lattice::{Lattice, Side};
use super::{coast, loose_ends};
use crate::elevation::Mosaic;
use crate::notes::Notes;
use crate::placing;

/// The sea's depth at the shore, and what each metre out adds, up to that.
const SEA_BED: (f32, f32, f32) = (0.5, 0.1, 3.0);
/// The least height of the shore, and how far inland that holds.
const DYKE_M: (f32, f32) = (0.8, 8.0);
/// How flat ground rises from the shore.
const BEACH_GRADE: f32 = 0.06;

/// With no elevation the ground's heights are made up, and may be shaped into beaches.
pub(crate) fn let_in(
    blueprint: &mut Blueprint,
    georef: Georef,
    coast: &[Vec<LonLat>],
    elevation: Option<Mosaic>,
    notes: &mut Notes,
) {
    let lattice = Lattice::of(&blueprint.terrain);
    let place = |index: usize| georef.to_lon_lat(lattice.position(index));
    let ground = Ground::of(blueprint, &lattice);
    let by_height = || {
        let voids =
            |it: &Mosaic| (0..lattice.count()).map(|at| it.is_open_void(place(at))).collect();
        ground.sea(elevation.as_ref().filter(|it| it.has_open_voids()).map(voids))
    };
    let sides = lattice.sides(&match coast.is_empty() {
        true => by_height(),
        false => by_coast((coast, georef), (&lattice, &ground), by_height, notes),
    });
    if coast.is_empty() && sides.iter().any(|side| side.is_sea) {
        notes.say("the sea was guessed from the heights, as the data has no coastline");
    }
    let is_flat = elevation.is_none();
    if let Some(mut mosaic) = elevation
        && mosaic.level_sea(|at| sides[lattice.nearest(georef.to_xz(at))].is_sea)
    {
        blueprint.terrain.shape_shore(|index, _| (mosaic.height(place(index)), true));
    }
    shape_shore(&mut blueprint.terrain, &sides, is_flat);
}

fn by_coast(
    (coast, georef): (&[Vec<LonLat>], Georef),
    (lattice, ground): (&Lattice, &Ground),
    by_height: impl Fn() -> Vec<bool>,
    notes: &mut Notes,
) -> Vec<bool> {
    let lines: Vec<_> = coast.iter().map(|line| placing::project(georef, line)).collect();
    let shore = coast::beside(lattice, &lines);
    let closures = loose_ends::close(coast, georef, -lattice.corner);
    let mut sea = coast::sea_by_parts(lattice, &shore, &closures.lines);
    // Beyond a loose end the nearest shore is a second opinion, which errs in other places.
    let nearest = closures.is_guess.then(|| lattice.spread(shore));
    let is_agreed = |index: usize| nearest.as_ref().is_none_or(|it| it[index].is_sea == sea[index]);
    let agreed: Vec<bool> = (0..sea.len()).map(is_agreed).collect();
    let drowned = ground.roads.iter().filter(|&&index| sea[index] && agreed[index]).count();
    if drowned * 4 > ground.roads.len() * 3 {
        notes.say("the coastline was turned round, as the roads lay on its sea side");
        sea.iter_mut().for_each(|is_sea| *is_sea ^= true);
    }
    if let Some(nearest) = nearest {
        notes.say("the coastline stops on the map, so the shore beyond its end was guessed");
        let doubts = sea.iter_mut().zip(by_height()).zip(agreed).filter(|(_, agreed)| !agreed);
        doubts.for_each(|((is_sea, by_height), _)| *is_sea = by_height);
        ground.correct(&mut sea, &nearest);
    }
    sea
}

fn shape_shore(terrain: &mut Terrain, sides: &[Side], is_flat: bool) {
    terrain.shape_shore(|index, height| {
        let (is_sea, away) = (sides[index].is_sea, sides[index].away_m());
        let height = match (is_sea, is_flat) {
            (true, _) => height.min(-(SEA_BED.0 + SEA_BED.1 * away).min(SEA_BED.2)),
            (false, true) => height.min(DYKE_M.0 + BEACH_GRADE * away),
            (false, false) if away <= DYKE_M.1 => height.max(DYKE_M.0),
            (false, false) => height,
        };
        (height, !is_sea)
    });
}
