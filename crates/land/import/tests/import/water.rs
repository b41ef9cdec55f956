//! Which rivers and lakes are in the way.

use crate::support::{Job, Osm, is_wet, square};

const NOT_IN_THE_WAY: [&str; 10] = [
    "intermittent=yes",
    "seasonal=spring",
    "ephemeral=yes",
    "covered=yes",
    "tunnel=culvert",
    "location=underground",
    "indoor=yes",
    "bridge=aqueduct layer=1",
    "location=overhead",
    "level=3",
];
const IN_THE_WAY: [&str; 5] = ["", "intermittent=no", "seasonal=no", "covered=no", "layer=-1"];

/// Lays each set of tags on a shape of its own, and gives those that came out wet.
fn wet<'a>(kind: &str, cases: &[&'a str]) -> Vec<&'a str> {
    let middle = |index: usize| (index as i32 * 70 - 550, 100);
    let add = |osm: Osm, (index, tags): (usize, &&str)| {
        let (x, z) = middle(index);
        let is_line = kind == "waterway=river" || kind == "waterway=canal";
        let shape = if is_line { vec![(x, z - 50), (x, z + 50)] } else { square((x, z), 20) };
        osm.way(&shape, &format!("{kind} {tags}"))
    };
    let map = Job::of(&cases.iter().enumerate().fold(Osm::with_road(), add)).map();
    (0..cases.len())
        .filter(|&index| is_wet(&map, middle(index)))
        .map(|index| cases[index])
        .collect()
}

#[test]
fn only_water_that_is_always_there_in_the_open_and_on_the_ground_is_wet() {
    for kind in [
        "waterway=river",
        "waterway=canal",
        "natural=water",
        "landuse=reservoir",
        "waterway=riverbank",
    ] {
        assert_eq!(wet(kind, &[&NOT_IN_THE_WAY[..], &IN_THE_WAY].concat()), IN_THE_WAY, "{kind}");
    }
}

#[test]
fn a_basin_that_holds_only_floods_is_dry() {
    let pools = ["", "basin=retention", "basin=detention intermittent=no"];
    for kind in ["landuse=basin", "natural=water water=basin"] {
        let cases = [&pools[..], &["basin=detention", "basin=infiltration"]].concat();
        assert_eq!(wet(kind, &cases), pools, "{kind}");
    }
}

#[test]
fn a_dry_lake_is_not_filled_by_its_outer_way() {
    let osm = Osm::with_road().way(&square((0, 100), 80), "natural=water");
    let map = Job::of(&osm.multipolygon(&[(2, "outer")], "natural=water intermittent=yes")).map();
    assert_eq!(map.terrain().water_fraction(), 0.0);
}

#[test]
fn a_lake_with_its_tags_on_the_outer_way_keeps_its_island() {
    let osm = Osm::with_road()
        .way(&square((0, 100), 150), "natural=water")
        .way(&square((0, 100), 50), "");
    let map = Job::of(&osm.multipolygon(&[(2, "outer"), (3, "inner")], "")).map();
    assert!(is_wet(&map, (100, 100)) && !is_wet(&map, (0, 100)));
}
