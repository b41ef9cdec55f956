//! Which of a download's files hold the heights, and what those beside them add.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Job, ascii_grid, assert_level, assert_near, height};
use crate::tiff::{SIDE, Tiff};

const SCALED: &str = "<PAMDataset><PAMRasterBand band='1'><Offset>40</Offset><Scale>0.5</Scale>\
                      <Metadata><MDI key='a'>b</MDI></Metadata></PAMRasterBand></PAMDataset>";

fn zipped(files: &[(&str, Vec<u8>)]) -> Job {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    Job::with_road().elevation("t.zip", zip.finish().unwrap().into_inner())
}

fn level(value: i16) -> Vec<u8> {
    Tiff::level(value).bytes()
}

fn counts() -> Vec<u8> {
    Tiff::eight_bit(|_, _| 3).bytes()
}

#[test]
fn masks_and_counts_in_a_zip_do_not_even_fill_the_voids_in_its_heights() {
    let heights = Tiff::of(|x, _| if x == 22 { -9999 } else { 420 }).bytes();
    let files =
        [("a/N52_MSK.tif", counts()), ("a/N52_DSM.tif", heights), ("a/N52_STK.tif", counts())];
    assert_level(&zipped(&files).map(), 420.0);
}

#[test]
fn the_heights_in_a_zip_are_told_by_name_or_else_by_type() {
    let picture = Tiff::of_rows(8, 1, |_| vec![9; 3 * SIDE]).shorts(277, &[3]).shorts(262, &[2]);
    let rivals = [
        (("x_DSM_10_HEM.tif", level(2)), "x_DSM_10_DEM.tif"),
        (("abc.tif", level(2)), "x_dem.tif"),
        (("dsm.tif", level(445)), "dtm.tif"),
        (("abc.tif", counts()), "xyz.tif"),
        (("abc.tif", picture.bytes()), "xyz.tif"),
    ];
    for (rival, name) in rivals {
        assert_level(&zipped(&[rival, (name, level(420))]).map(), 420.0);
    }
}

#[test]
fn a_zip_that_does_not_say_which_are_its_heights_is_refused() {
    zipped(&[("abc.tif", level(2)), ("xyz.tif", level(420))]).assert_refused("abc.tif and xyz.tif");
}

#[test]
fn damaged_heights_are_not_passed_over_for_another_layer() {
    zipped(&[("abc.tif", counts()), ("xyz.tif", level(420)[..900].into())])
        .assert_refused("xyz.tif");
}

#[test]
fn tiles_side_by_side_in_a_zip_are_all_read() {
    let tile = |west, east, metres| ascii_grid(west, east, |_, _| metres).into_bytes();
    let map = zipped(&[("w_dem.asc", tile(-900, 0, 50.0)), ("e.asc", tile(30, 900, 52.0))]).map();
    assert_near(height(&map, (-300, 0)), 50.0, 0.1);
    assert_near(height(&map, (300, 0)), 52.0, 0.1);
}

#[test]
fn an_unzipped_mask_that_is_given_with_its_heights_is_left_out() {
    let job = Job::with_road().elevation("n_ACM.tif", counts()).elevation("n_DEM.tif", level(420));
    assert_level(&job.map(), 420.0);
}

#[test]
fn gdals_file_beside_a_grid_gives_its_scale() {
    assert_level(
        &Job::with_road().elevation("t.tif", level(100)).beside("t.tif.aux.xml", SCALED).map(),
        90.0,
    );
    assert_level(
        &zipped(&[("d/T.tif", level(100)), ("d/T.tif.aux.xml", SCALED.into())]).map(),
        90.0,
    );
}

#[test]
fn a_projection_file_gives_an_ascii_grids_unit() {
    let wkt = r#"GEOGCS["a",UNIT["Degree",0.017]],VERTCS["b",PARAMETER["Direction",1.0],UNIT["c",0.3048]]"#;
    let cases = [(wkt, 304.8), ("Projection GEOGRAPHIC\nZunits FEET\n", 304.8), ("Zunits NO", 1e3)];
    for (text, metres) in cases {
        let job = Job::with_road().elevation("t.asc", ascii_grid(-900, 900, |_, _| 1000.0));
        assert_level(&job.beside("t.prj", text).map(), metres);
    }
}

#[test]
fn the_margin_round_the_roads_has_its_own_heights() {
    let row: String = (0..301).map(|column| format!("{} ", column / 2)).collect();
    let header = "ncols 301\nnrows 101\nxllcenter 7.9925\nyllcenter 52\ncellsize 0.00005\n";
    let map = Job::with_road()
        .without_box()
        .elevation("t.asc", header.to_owned() + &row.repeat(101))
        .map();
    assert_near(height(&map, (356, -350)), 126.6, 1.0);
}
