//! `map import --metres`.

use std::fs::File;

use dragnet_map::{Cover, Map};
use glam::Vec2;
use serde_json::json;

use super::support::pipe;
use crate::support::Shell;

/// Ground that rises from −20 m in the north to 20 m in the south.
const GRID: &str =
    "ncols 2\nnrows 2\nxllcenter -500\nyllcenter -500\ncellsize 1000\n-20 -20\n20 20\n";

fn shell() -> Shell {
    let square = |x, y| json!({"type": "Polygon", "coordinates": [[[x, y], [x + 80, y], [x + 80, y + 80], [x, y + 80], [x, y]]]});
    let features = [
        (
            json!({"highway": "secondary"}),
            json!({"type": "LineString", "coordinates": [[-400, 10], [400, 10]]}),
        ),
        (json!({"natural": "wood"}), square(200, 200)),
        (json!({"natural": "water"}), square(-300, -300)),
        (json!({"building": "yes", "height": 9}), square(100, -200)),
        (json!({"kind": "trees"}), square(-300, 200)),
    ];
    let features =
        features.map(|it| json!({"type": "Feature", "properties": it.0, "geometry": it.1}));
    let shell = Shell::new();
    shell
        .write("l.geojson", json!({"type": "FeatureCollection", "features": features}).to_string());
    shell.write("h.asc", GRID);
    for (name, depth, pixels) in
        [("h.png", png::BitDepth::Sixteen, 4), ("8.png", png::BitDepth::Eight, 2)]
    {
        let mut encoder = png::Encoder::new(File::create(shell.path(name)).unwrap(), 2, 2);
        encoder.set_depth(depth);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&[vec![0; pixels], vec![255; pixels]].concat())
            .unwrap();
    }
    shell
}

fn import(shell: &Shell, flags: &str) -> (Map, String) {
    let printed = shell.passes(&format!("map import --metres {flags} --out l.map"));
    (Map::read(File::open(shell.path("l.map")).unwrap()).unwrap(), printed)
}

#[test]
fn a_level_keeps_its_metres_with_y_north_and_its_low_ground_dry() {
    let shell = shell();
    for heights in ["h.asc", "h.png --height-range -20,20"] {
        let (map, printed) =
            import(&shell, &format!("--roads l.geojson --size 1000,1000 --elevation {heights}"));
        let (terrain, north) = (map.terrain(), Vec2::new(0.0, -250.0));
        assert_eq!((map.size(), map.georef().is_none()), (Vec2::splat(1000.0), true));
        assert!(
            (terrain.height(north) + 10.0).abs() < 0.2 && !map.is_under_water(map.on_top(north))
        );
        assert_eq!(terrain.cover(Vec2::new(240.0, -240.0)), Cover::Wood);
        assert_eq!(terrain.cover(Vec2::new(-260.0, 260.0)), Cover::Water);
        assert!(map.scenery().buildings[0].centre.distance(Vec2::new(140.0, 160.0)) < 0.1);
        assert!((map.network().length() - 800.0).abs() < 1.0);
        assert!(
            printed.contains("areas left out") && printed.contains("Xz(-300, -200)"),
            "{printed}"
        );
    }
    let (map, _) = import(&shell, "--elevation h.asc --sea-level 5");
    let is_wet = |z| map.is_under_water(map.on_top(Vec2::new(0.0, z)));
    assert_eq!((map.size().x, is_wet(100.0), is_wet(200.0)), (2000.0, true, false));
}

#[test]
fn hq_hunts_on_a_level_with_no_road() {
    let shell = shell();
    import(&shell, "--size 600,600");
    let lines = [
        json!({"type": "begin", "map": "l.map", "objectives": [{"name": "gate", "at": [[250, 0]]}]}),
        json!({"type": "status", "t": 1, "from": "a", "at": [0, 0], "strength": 1, "motorised": true}),
        json!({"type": "sighting", "t": 2, "from": "a", "at": [-200, 0], "mounted": true}),
        json!({"type": "time", "t": 100}),
    ];
    assert!(
        pipe(&shell, lines.map(|it| format!("{it}\n")).concat())
            .iter()
            .any(|it| it["why"] == "in_sight")
    );
}

#[test]
fn files_that_do_not_say_where_they_lie_are_refused() {
    let shell = shell();
    shell.write("corner.asc", GRID.replace("-500", "500").replace("center", "corner"));
    shell.write("cut.png", &std::fs::read(shell.path("h.png")).unwrap()[..45]);
    let refuses = |flags: &str, words| {
        shell.refuses(&format!("map import --metres {flags} --out l.map"), &[words])
    };
    refuses("--elevation h.png", "--height-range");
    refuses("--elevation 8.png --size 500,500 --height-range 0,9", "16-bit");
    refuses("--elevation cut.png --size 500,500 --height-range 0,9", "cut.png");
    refuses("--elevation h.png --size 500,500 --height-range 9,0", "must rise");
    refuses("--elevation corner.asc", "from its centre");
    refuses("--roads l.geojson --size 20000,NaN", "--size");
    refuses("--roads h.asc", "GeoJSON");
}
