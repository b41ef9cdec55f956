//! The fuzzer's own seeds, and files that were changed behind their checksums.

#[path = "../fuzz/parsers.rs"]
pub mod fuzzed;

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use dragnet::{Overrides, Run};
use dragnet_sim::{Engine, Simulation};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn the_seeds_open_and_no_cut_of_them_panics() {
    let seeds = [
        ("map", "fixtures/v1.map"),
        ("save", "fixtures/v1.save"),
        ("elevation", "fuzz/seeds/hill.asc"),
        ("elevation", "fuzz/seeds/hill.zip"),
        ("elevation", "fuzz/seeds/tile.zip"),
        ("elevation", "fuzz/seeds/hill-float.tif"),
        ("elevation", "fuzz/seeds/hill-short.tif"),
        ("hq-save", "fixtures/v1.hq"),
        ("map", "fixtures/v2.map"),
        ("map", "fixtures/v3.map"),
        ("roads", "fuzz/seeds/hamlet.osm"),
        ("roads", "fuzz/seeds/hamlet.osm.bz2"),
        ("roads", "fuzz/seeds/hamlet-geom.osm"),
        ("roads", "fuzz/seeds/hamlet.json"),
        ("roads", "fuzz/seeds/hamlet-geom.json"),
        ("roads", "fuzz/seeds/hamlet-locations.pbf"),
        ("roads", "fuzz/seeds/hamlet-lines.geojson"),
        ("roads", "fuzz/seeds/hamlet-osmium.geojson"),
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

/// The sample save with the last of some bytes replaced, behind its checksum.
fn forged(old: &[u8], new: &[u8]) -> Vec<u8> {
    let save = fs::read("tests/fixtures/v1.save").unwrap();
    let header = b"dragnet-save\n".len() + 4;
    let body = header + 4 + u32::from_le_bytes(*save[header..].first_chunk().unwrap()) as usize;
    let (mut plain, mut packer) = (Vec::new(), GzEncoder::new(Vec::new(), Compression::fast()));
    GzDecoder::new(&save[body + 4..]).read_to_end(&mut plain).unwrap();
    let at = plain.windows(old.len()).rposition(|found| found == old).unwrap();
    plain[at..at + new.len()].copy_from_slice(new);
    packer.write_all(&plain).unwrap();
    let packed = packer.finish().unwrap();
    [&save[..body], &(packed.len() as u32).to_le_bytes(), &packed].concat()
}

#[test]
fn a_save_that_names_what_its_catalog_lacks_is_refused() {
    assert!(dragnet::resume(&forged(b"uaz_pkm", b"uaz_pkm")[..]).is_ok());
    for (old, new, words) in
        [("uaz_pkm", "uaz_pkn", "a vehicle"), ("rifleman", "riflemen", "a character")]
    {
        let refusal =
            dragnet::resume(&forged(old.as_bytes(), new.as_bytes())[..]).unwrap_err().to_string();
        assert!(refusal.contains(&format!("{words} is not in its catalog")), "{refusal}");
    }
}

#[test]
fn a_save_runs_on_whichever_byte_of_rapiers_state_was_changed() {
    let scenario = dragnet::open_scenario("tests/fixtures/v1.ron", &Overrides::default()).unwrap();
    let (mut run, mut random) = (Run::new(scenario), ChaCha8Rng::seed_from_u64(1));
    // By then its jeep has hit a wreck, so there are contacts.
    (0..600).for_each(|_| _ = run.step());
    let (worlds, cache) = run.simulation().save();
    let (setup, cache) = (run.scenario().setup(), cache.to_bytes());
    for _ in 0..600 {
        let mut changed = cache.clone();
        changed[random.random_range(0..cache.len())] ^= random.random::<u8>();
        let mut simulation = Simulation::restore(setup.clone(), &worlds, &changed).unwrap();
        assert_eq!(simulation.state_hash(), run.simulation().state_hash());
        (0..30).for_each(|_| simulation.step());
    }
}
