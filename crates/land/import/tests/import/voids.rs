//! Where missing or zero heights are land, and where they are the sea.

use dragnet_map::Map;

use crate::support::{Job, Osm, ascii_grid, assert_level, assert_near, height, is_wet};

const VOID: f32 = -9999.0;

fn map(osm: &Osm, height: fn(i32, i32) -> f32) -> Map {
    Job::of(osm).elevation("t.asc", ascii_grid(-1500, 1500, height)).map()
}

/// Ground 5 m high, with a void wherever a test says.
fn low(is_void: bool) -> f32 {
    if is_void { VOID } else { 5.0 }
}

/// Streets 150 m apart, from the north down to a line.
fn town(columns: &[i32], south: i32) -> Osm {
    let street = |osm: Osm, &x: &i32| osm.way(&[(x, -390), (x, south)], "highway=residential");
    columns.iter().fold(Osm::with_road(), street)
}

#[test]
fn a_void_with_land_all_round_is_land_though_the_box_cuts_it() {
    assert_level(&map(&Osm::with_road(), |x, z| low(x.abs() < 1200 && (0..750).contains(&z))), 5.0);
}

#[test]
fn a_void_across_the_seam_of_two_files_is_land() {
    let tile =
        |west, east| ascii_grid(west, east, |x, z| low(x.abs() < 330 && (-200..850).contains(&z)));
    let job =
        Job::with_road().elevation("w.asc", tile(-1500, 0)).elevation("e.asc", tile(30, 1500));
    assert_level(&job.map(), 5.0);
}

#[test]
fn a_hole_that_the_edge_of_the_data_cuts_is_land() {
    assert_level(&map(&Osm::with_road(), |x, z| low(x.abs() < 300 && z > 0)), 5.0);
}

#[test]
fn a_thin_border_of_voids_is_land() {
    let grid = ascii_grid(-600, 600, |x, _| low(x > 450));
    assert_level(&Job::with_road().elevation("t.asc", grid).map(), 5.0);
}

#[test]
fn a_void_with_a_street_in_it_is_land_though_it_is_open_like_a_sea() {
    assert_level(&map(&town(&[0], 390), |_, z| low(z > 0)), 5.0);
}

#[test]
fn an_empty_void_that_opens_wide_onto_the_edge_of_the_data_is_the_sea() {
    let map = map(&town(&[-150, 0, 150], 20), |_, z| low(z > 0));
    assert!(is_wet(&map, (0, 100)) && is_wet(&map, (500, 390)) && !is_wet(&map, (80, -50)));
}

#[test]
fn a_coastline_decides_which_voids_are_sea_and_the_rest_keep_the_lands_height() {
    let osm = Osm::with_road().way(&[(-900, 300), (900, 300)], "natural=coastline");
    let map = map(&osm, |_, z| low(z > -100));
    assert!(is_wet(&map, (0, 350)) && !is_wet(&map, (0, 250)));
    assert_near(height(&map, (0, -30)), 5.0, 1.0);
}

#[test]
fn streets_at_height_zero_are_dry_and_the_open_water_beside_them_is_not() {
    let map = map(&town(&[-550, -400, -250], 300), |_, z| if z > 0 { 0.0 } else { 5.0 });
    assert!(!is_wet(&map, (-475, 200)) && !is_wet(&map, (-325, 250)));
    assert!(is_wet(&map, (-150, 250)) && is_wet(&map, (400, 100)));
}

#[test]
fn a_plain_at_height_zero_that_holds_the_roads_is_dry() {
    assert_eq!(
        map(&Osm::with_road(), |x, _| if x > 400 { 5.0 } else { 0.0 }).terrain().water_fraction(),
        0.0
    );
}
