//! What the numbers in a GeoTIFF mean.

use dragnet_map::Map;

use crate::support::{Job, assert_level, assert_near, height};
use crate::tiff::{self, SIDE, Tiff};

const VERTICAL_SYSTEM: u16 = 4096;
const VERTICAL_UNIT: u16 = 4099;

fn job(tiff: &Tiff) -> Job {
    Job::with_road().elevation("t.tif", tiff.bytes())
}

#[track_caller]
fn map(tiff: &Tiff) -> Map {
    job(tiff).map()
}

fn is_hidden(x: usize, y: usize) -> bool {
    (17..26).contains(&x) && (19..24).contains(&y)
}

/// Level ground at 75 m, with rubbish in the cells that a mask should hide.
fn with_rubbish() -> Tiff {
    Tiff::of(|x, y| if is_hidden(x, y) { 900 } else { 75 })
}

#[test]
fn a_bands_unit_is_converted_to_metres() {
    let units =
        [("ft", 609.6), ("US survey foot", 609.6), ("Feet", 609.6), ("cm", 20.0), ("m", 2e3)];
    for (unit, metres) in units {
        assert_level(&map(&Tiff::level(2000).gdal(&[("unittype", unit)])), metres);
    }
}

#[test]
fn a_vertical_system_gives_the_unit_and_the_direction() {
    for (code, metres) in
        [(8228, 152.4), (5702, 152.4), (5754, 152.4), (5703, 500.0), (5715, -500.0)]
    {
        assert_level(&map(&Tiff::level(500).key(VERTICAL_SYSTEM, code)), metres);
    }
}

#[test]
fn a_vertical_unit_overrules_its_system_and_feet_are_converted_once() {
    let system = Tiff::level(500).key(VERTICAL_SYSTEM, 5703);
    assert_level(&map(&system.clone().key(VERTICAL_UNIT, 1033)), 5.0);
    assert_level(&map(&system.key(VERTICAL_UNIT, 9003).gdal(&[("unittype", "ft")])), 152.4);
}

#[test]
fn a_vertical_system_with_no_code_is_read_from_its_citation() {
    let wkt = r#"ESRI PE String = GEOGCS["a",UNIT["Degree",0.017]],VERTCS["b",UNIT["c",0.3048]]|"#;
    assert_level(&map(&Tiff::level(500).key(VERTICAL_SYSTEM, 32767).text(34737, wkt)), 152.4);
}

#[test]
fn values_that_cannot_be_turned_into_metres_are_refused() {
    job(&Tiff::level(20).gdal(&[("unittype", "degC")])).assert_refused("\"degC\"");
    job(&Tiff::level(20).key(VERTICAL_UNIT, 32767)).assert_refused("unit that is not known");
    job(&Tiff::level(20).gdal(&[("scale", "half")])).assert_refused("scale");
    job(&Tiff::of(|x, _| 8980 + x as i16)).assert_refused("no height on Earth");
}

#[test]
fn the_scale_comes_before_the_offset_and_both_before_the_unit() {
    let items = [("scale", "0.25"), ("offset", "-1000"), ("unittype", "ft")];
    assert_level(&map(&Tiff::level(12_000).gdal(&items)), 609.6);
    assert_level(
        &map(&Tiff::level(12_000).key(VERTICAL_SYSTEM, 6360).vertical_axis(0.25, -1e3)),
        609.6,
    );
}

#[test]
fn a_comment_in_another_encoding_does_not_hide_the_scale() {
    let mut bytes = Tiff::level(750).gdal(&[("description", "H~he"), ("scale", "0.1")]).bytes();
    let letter = bytes.windows(4).position(|it| it == b"H~he").unwrap() + 1;
    bytes[letter] = 0xf6;
    assert_level(&Job::with_road().elevation("t.tif", bytes).map(), 75.0);
}

#[test]
fn a_void_is_known_by_its_number_before_it_is_scaled() {
    let tiff =
        |void| Tiff::of(|x, y| if is_hidden(x, y) { void } else { 750 }).gdal(&[("scale", "0.1")]);
    assert_level(&map(&tiff(7).text(42113, "7")), 75.0);
    assert_level(&map(&tiff(-9999)), 75.0);
    assert_level(&map(&tiff(i16::MIN)), 75.0);
}

#[test]
fn a_mask_after_the_overviews_makes_voids() {
    let byte = |at: usize, y| {
        (0..8).fold(0, |byte, bit| byte << 1 | u8::from(!is_hidden(at * 8 + bit, y)))
    };
    let mask = Tiff::of_rows(1, 1, |y| (0..SIDE.div_ceil(8)).map(|at| byte(at, y)).collect());
    let mask = mask.shorts(254, &[4]).shorts(262, &[4]);
    let file = tiff::file(&[with_rubbish(), Tiff::level(0).shorts(254, &[1]), mask]);
    assert_level(&Job::with_road().elevation("t.tif", file).map(), 75.0);
}

#[test]
fn a_mask_in_a_file_of_its_own_makes_voids() {
    let mask = Tiff::eight_bit(|x, y| if is_hidden(x, y) { 0 } else { 255 });
    assert_level(&job(&with_rubbish()).beside("t.tif.msk", mask.bytes()).map(), 75.0);
}

#[test]
fn an_alpha_band_makes_voids() {
    let pixel = |x, y| if is_hidden(x, y) { [200, 0] } else { [75, 255] };
    let tiff = Tiff::of_rows(8, 1, |y| (0..SIDE).flat_map(|x| pixel(x, y)).collect());
    assert_level(&map(&tiff.shorts(277, &[2]).shorts(338, &[2])), 75.0);
}

#[test]
fn what_a_sparse_file_leaves_out_is_a_void() {
    // The first row is off the map, and is what a reader finds at an offset of zero.
    let mut tiff = Tiff::of(|_, y| if y == 0 { 300 } else { 75 });
    tiff.rows[20..24].fill(Vec::new());
    assert_level(&map(&tiff), 75.0);
    assert_level(&map(&tiff.text(42113, "-1")), 75.0);
}

#[test]
fn a_sparse_file_with_zeros_and_no_void_value_has_left_out_its_sea() {
    let mut tiff = Tiff::of(|x, y| if x == 0 && y == 21 { 0 } else { 75 });
    tiff.rows[22..].fill(Vec::new());
    assert!(height(&map(&tiff), (0, 300)) < 0.0);
}

#[test]
fn every_type_of_number_is_read() {
    let cases: [(u16, &[u8], f32); 4] = [
        (1, &[200], 200.0),
        (2, &(-20_i8).to_le_bytes(), -20.0),
        (1, &310_u32.to_le_bytes(), 310.0),
        (2, &310_i64.to_le_bytes(), 310.0),
    ];
    for (format, number, metres) in cases {
        let tiff = Tiff::of_rows(number.len() as u16 * 8, format, |_| number.repeat(SIDE));
        assert_level(&map(&tiff), metres);
    }
}

#[test]
fn showing_zero_as_white_does_not_invert_the_heights() {
    assert_level(&map(&Tiff::eight_bit(|_, _| 60).shorts(262, &[0])), 60.0);
}

#[test]
fn a_picture_is_refused() {
    let colour = Tiff::of_rows(8, 1, |_| vec![9; 3 * SIDE]).shorts(277, &[3]).shorts(262, &[2]);
    job(&colour).assert_refused("picture");
    job(&Tiff::eight_bit(|_, _| 9).shorts(262, &[3])).assert_refused("picture");
}

/// The height in the middle of ground that rises 10 m with each column of 41 m.
fn middle_of_slope(key: u16, value: u16) -> f32 {
    height(&map(&Tiff::of(|x, _| 10 * x as i16).key(key, value)), (0, 0))
}

#[test]
fn a_pixel_is_an_area_unless_the_file_says_a_point() {
    assert_near(middle_of_slope(1025, 1), 215.0, 0.5);
    assert_near(middle_of_slope(1025, 2), 220.0, 0.5);
}

#[test]
fn an_older_datum_is_shifted_and_another_meridian_is_refused() {
    // Here a place's longitude in ED50 is 0.0012° greater, which is two columns.
    assert_near(middle_of_slope(2048, 4230), 235.0, 2.0);
    job(&Tiff::level(50).key(2048, 4806)).assert_refused("EPSG:4806");
    job(&Tiff::level(50).key(2054, 9105)).assert_refused("not degrees");
}
