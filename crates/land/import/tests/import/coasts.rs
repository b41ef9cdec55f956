//! Coastlines that an export has cut.

use crate::geojson::{collection, feature};
use crate::support::{Job, Osm, Point, ROAD, ascii_grid, assert_near, is_wet};

fn coast(points: &[Point]) -> Osm {
    Osm::with_road().way(points, "natural=coastline")
}

#[test]
fn a_coastline_that_is_cut_at_a_bend_lets_no_strip_of_sea_along_the_edge() {
    // The sea is to the east. At its southern end the line turns west, with the sea to its south.
    let map = Job::of(&coast(&[(300, 330), (400, 330), (400, -900)])).map();
    assert!(is_wet(&map, (500, 0)) && is_wet(&map, (350, 370)));
    assert!(!is_wet(&map, (200, 370)) && !is_wet(&map, (-500, 370)));
}

#[test]
fn a_scrap_of_coastline_by_the_edge_floods_only_what_is_behind_it() {
    let map = Job::of(&coast(&[(-100, 350), (100, 350)])).map();
    assert!(is_wet(&map, (0, 380)));
    assert_near(map.terrain().water_fraction(), 200.0 * 50.0 / 960_000.0, 0.002);
}

#[test]
fn beyond_a_coastlines_end_the_heights_say_where_the_sea_goes_on() {
    let grid = ascii_grid(-900, 900, |x, z| if z > 200 && x > -150 { 0.0 } else { 20.0 });
    let map = Job::of(&coast(&[(-100, 200), (100, 200)])).elevation("t.asc", grid).map();
    assert!(is_wet(&map, (0, 350)) && is_wet(&map, (500, 350)) && !is_wet(&map, (-500, 350)));
}

#[test]
fn a_gap_in_a_coastline_or_in_an_islands_is_bridged() {
    let island = [(10, 300), (50, 300), (50, 200), (-50, 200), (-50, 300), (-10, 300)];
    let osm = coast(&[(-900, 0), (-60, 0)]).way(&[(60, 0), (900, 0)], "natural=coastline");
    let map = Job::of(&osm.way(&island, "natural=coastline")).map();
    assert!(is_wet(&map, (0, 20)) && is_wet(&map, (0, 350)));
    assert!(!is_wet(&map, (0, -20)) && !is_wet(&map, (0, 280)));
}

#[test]
fn one_way_that_is_drawn_backwards_floods_no_land() {
    let osm = coast(&[(-900, 0), (-100, 0)]).way(&[(100, 0), (-100, 0)], "natural=coastline");
    let map = Job::of(&osm.way(&[(100, 0), (900, 0)], "natural=coastline")).map();
    assert!(is_wet(&map, (0, 100)) && !is_wet(&map, (0, -100)));
}

#[test]
fn an_island_that_was_clipped_with_the_roads_has_no_shore_at_the_cut() {
    let island = [(-300, -380), (450, -380), (450, 100), (-300, 100), (-300, -380)];
    let features = [
        feature("LineString", ROAD, r#""highway": "tertiary""#),
        feature("Polygon", &island, r#""natural": "coastline""#),
    ];
    let map = Job::new().roads(collection(&features)).map();
    assert!(is_wet(&map, (0, 200)) && is_wet(&map, (500, 0)) && !is_wet(&map, (-400, -100)));
}
