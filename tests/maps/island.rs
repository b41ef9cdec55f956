//! Generated islands.

use dragnet_map::{Cover, Map, compass_heading, generate_island};

fn bytes(map: &Map) -> Vec<u8> {
    let mut bytes = Vec::new();
    map.write(&mut bytes).unwrap();
    bytes
}

#[test]
fn every_island_has_its_features_and_its_places_are_open_level_and_on_the_network() {
    for seed in [1, 2, u64::MAX] {
        let map = generate_island(seed);
        let (network, scenery, terrain) = (map.network(), map.scenery(), map.terrain());
        assert!(network.bridges() >= 1 && network.junctions() >= 10, "seed {seed}");
        assert!(
            scenery.buildings.len() > 100
                && scenery.trees.len() > 100
                && !scenery.power_lines.is_empty()
                && !scenery.masts.is_empty()
        );
        assert!(terrain.height(map.size() / 2.0) < 0.0 && terrain.height_range().1 > 100.0);
        assert_eq!(
            map.places().keys().collect::<Vec<_>>(),
            ["harbour", "helipad", "hq", "prison", "radio_station"]
        );
        for (name, &at) in map.places() {
            for around in (0..8_u8).map(|step| at + compass_heading(f32::from(step) * 45.0) * 30.0)
            {
                let is_level = (terrain.height(around) - terrain.height(at)).abs() < 1.5;
                assert!(
                    is_level
                        && terrain.cover(around) == Cover::Open
                        && terrain.height(around) > 0.3,
                    "{name} of seed {seed}"
                );
            }
            assert!(scenery.buildings.iter().all(|building| building.distance(at) > 30.0));
            assert!(
                network
                    .links_near(at, 40.0)
                    .iter()
                    .any(|near| network.main_links().contains(&near.0))
            );
        }
    }
}

#[test]
fn a_seed_gives_one_island_and_its_file_reads_back_whole() {
    let written = bytes(&generate_island(3));
    assert!(written == bytes(&generate_island(3)));
    assert!(written == bytes(&Map::read(&written[..]).unwrap()));
}
