//! The fuzzer's own seeds, and the files that it has found.

#[path = "fuzz/parsers.rs"]
mod fuzzed;

use std::fs;
use std::path::Path;

#[test]
fn the_seeds_open_and_no_cut_of_them_panics() {
    let seeds = [
        ("map", "fixtures/v1.map"),
        ("save", "fixtures/v1.save"),
        ("elevation", "fuzz/seeds/hill.asc"),
        ("elevation", "fuzz/seeds/hill.zip"),
        ("elevation", "fuzz/seeds/tile.zip"),
    ];
    for (kind, name) in seeds {
        let bytes = fs::read(Path::new("tests").join(name)).unwrap();
        assert!(fuzzed::open(kind, &bytes), "{name}");
        assert!(
            (0..9).all(|tenths| !fuzzed::open(kind, &bytes[..bytes.len() * tenths / 10])),
            "{name}"
        );
    }
}
