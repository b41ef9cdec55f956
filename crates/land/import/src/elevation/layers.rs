//! Tells heights from the other layers that come with them, such as masks and counts.

use std::collections::BTreeSet;

use glam::DVec2;

use super::grid::Grid;

/// As AW3D30, ASTER, Copernicus, NASADEM, TanDEM-X and ArcticDEM end their files' names.
const COMPANIONS: [&str; 30] = [
    "acm",
    "amp",
    "aspect",
    "browse",
    "count",
    "cov",
    "edm",
    "err",
    "error",
    "flm",
    "hem",
    "hillshade",
    "lsm",
    "mad",
    "mask",
    "matchtag",
    "msk",
    "num",
    "preview",
    "qa",
    "ql",
    "quality",
    "shade",
    "slope",
    "std",
    "stk",
    "swb",
    "thumbnail",
    "uncertainty",
    "wbm",
];
const HEIGHTS: [&str; 8] = ["dem", "dsm", "elev", "elevation", "height", "heights", "hgt", "srtm"];
const BARE_GROUND: [&str; 3] = ["dgm", "dtm", "terrain"];

/// What a file's name says that it holds. A later one is preferred.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Companion,
    Unknown,
    Heights,
    /// Heights without the trees and houses.
    BareGround,
}

impl Kind {
    /// By the last word before the ending, since all the files of a product share the rest.
    pub fn of(name: &str) -> Self {
        match split_last_word(&name.to_lowercase()).1 {
            word if COMPANIONS.contains(&word) => Self::Companion,
            word if HEIGHTS.contains(&word) => Self::Heights,
            word if BARE_GROUND.contains(&word) => Self::BareGround,
            _ => Self::Unknown,
        }
    }
}

/// What comes before that word, without the mark between them, and the word.
fn split_last_word(name: &str) -> (&str, &str) {
    let is_mark = |letter: char| !letter.is_alphabetic();
    let is_word =
        |it: &&str| it.len() > 1 && !["asc", "bz", "gz", "tif", "tiff", "zip"].contains(it);
    let word = name.rsplit(is_mark).find(is_word).unwrap_or_default();
    let before = name.rsplit_once(word).map_or("", |parts| parts.0);
    (before.trim_end_matches(['_', '-', '.', ' ']), word)
}

/// Leaves out each file that is named as the companion of another.
pub(super) fn drop_companions<T>(files: &mut Vec<T>, name: impl Fn(&T) -> String) {
    let names = files.iter().map(|file| name(file).to_lowercase());
    let others: BTreeSet<_> = names.filter(|name| Kind::of(name) != Kind::Companion).collect();
    files.retain(|file| {
        let name = name(file).to_lowercase();
        let product = split_last_word(&name).0;
        let next = others.range(product.to_owned()..).next();
        others.contains(&name) || !next.is_some_and(|other| other.starts_with(product))
    });
}

/// One grid of a zip.
pub(super) struct Layer {
    pub name: String,
    pub grid: Grid,
}

/// Of layers that cover the same ground, keeps the likeliest to be its heights.
pub(super) fn choose(layers: Vec<Layer>) -> Result<Vec<Grid>, String> {
    let mut ranked: Vec<_> =
        layers.into_iter().map(|it| ((Kind::of(&it.name), !it.grid.is_eight_bit), it)).collect();
    ranked.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    let mut kept: Vec<(_, Layer)> = Vec::new();
    for (rank, layer) in ranked {
        match kept.iter().find(|(_, rival)| is_same_ground(&rival.grid, &layer.grid)) {
            Some((best, _)) if *best > rank => {}
            Some((_, rival)) if disagree(&rival.grid, &layer.grid) => {
                return Err(format!(
                    "{} and {} give the same ground different values, and nothing says which are \
                     its heights; unzip the right one and give that",
                    rival.name, layer.name
                ));
            }
            _ => kept.push((rank, layer)),
        }
    }
    Ok(kept.into_iter().map(|(_, layer)| layer.grid).collect())
}

fn is_same_ground(a: &Grid, b: &Grid) -> bool {
    let corners = |grid: &Grid| [grid.north_west, grid.position(grid.size - 1)];
    let slack = a.step.max(b.step).min(a.size.as_dvec2() * a.step / 4.0);
    let is_near = |(a, b): (DVec2, DVec2)| (a - b).abs().cmplt(slack).all();
    corners(a).into_iter().zip(corners(b)).all(is_near)
}

/// Two surveys of one place differ by metres. A count or a slope differs from both by far more.
fn disagree(a: &Grid, b: &Grid) -> bool {
    const USUAL_DIFFERENCE_M: f32 = 5.0;
    let gaps = b.cells().map(|cell| (a.bilinear(b.position(cell)) - b.at(cell)).abs());
    let votes = gaps.filter(|gap| !gap.is_nan()).map(|gap| gap > USUAL_DIFFERENCE_M);
    votes.map(|is_wide| if is_wide { 1 } else { -1 }).sum::<i32>() > 0
}
