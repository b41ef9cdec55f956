//! Barriers, gates, gaps, footways, compounds and obstacles in plots.

use std::fs::File;

use dragnet_map::{Barrier, BarrierKind, Footway, FootwayKind};
use glam::{Vec2, Vec3};

use crate::support::{Play, Shell, flat};

/// Those of some legend entries that a plot has.
fn legend<'a>(shell: &Shell, command: &str, entries: &[&'a str]) -> Vec<&'a str> {
    shell.passes(command);
    let plot = shell.read("p.svg");
    let texts: Vec<&str> = plot.split(['<', '>']).map(str::trim).collect();
    entries.iter().copied().filter(|entry| texts.contains(entry)).collect()
}

#[test]
fn a_runs_plot_has_barriers_and_what_became_of_them_by_the_end_of_its_span() {
    let fields = r#"until: At(25),
        barriers: [(kind: Fence, along: [Xz(0, 50), Xz(30, 50)]), (kind: Hedge, along: [Xz(0, 70), Xz(30, 70)])],
        compounds: [(name: "<camp>", at: Xz(80, 60))],"#;
    let lines = r#"
        (when: At(0), then: Do([SpawnEscapee(name: "e", at: Xz(4, 49)), Cut("e")])),
        (when: At(0), then: PlaceObstacle(name: "door", at: Xz(0, 20), size: (0.9, 2, 0.1))),
        (when: At(10), then: Do([Remove("door"), Gate(name: "<camp>/gate", state: Open)])),"#;
    let shell = Shell::new();
    shell.write("s.ron", Play::text(fields, lines));
    let changing = [
        "gate, shut or locked",
        "obstacle",
        "gate, open",
        "obstacle, taken away",
        "gap in a barrier",
    ];
    assert_eq!(legend(&shell, "run s.ron --plot p.svg --plot-to 5", &changing), changing[..2]);
    assert_eq!(legend(&shell, "run s.ron --plot p.svg", &changing), changing[2..]);
    let standing = [
        "wall",
        "fence",
        "hedge",
        "footbridge or watchtower",
        "&lt;camp&gt;",
        "compound",
        "low wall",
    ];
    assert_eq!(legend(&shell, "run s.ron --plot p.svg", &standing), standing[..5]);
    let whole = "run s.ron --plot p.svg --plot-around 0,0 --plot-radius 1500";
    assert_eq!(legend(&shell, whole, &["compound", "footbridge or watchtower"]), ["compound"]);
}

#[test]
fn a_towns_plot_stays_small_and_shows_its_garden_walls_and_paths_only_from_close_by() {
    let (shell, mut town) = (Shell::new(), flat(6000.0, 6000.0));
    for cell in
        (0..100 * 100).map(|it| Vec2::new((it % 100) as f32, (it / 100) as f32) * 50.0 - 2500.0)
    {
        let garden = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| cell + it * 15.0);
        town.scenery.barriers.push(Barrier::new(BarrierKind::LowWall, garden.into()));
    }
    for z in (0..50).map(|row| row as f32 * 100.0 - 2470.0) {
        let line = (0..=1000).map(|it| Vec2::new(it as f32 * 5.0 - 2500.0, z + (it % 2) as f32));
        town.scenery.barriers.push(Barrier::new(BarrierKind::Hedge, line.clone().collect()));
        let along = line.map(|it| Vec3::new(it.x, 10.0, it.y + 5.0)).collect();
        town.scenery.footways.push(Footway { kind: FootwayKind::Path, along, width: 2.0 });
    }
    let write = |town: dragnet_map::Blueprint| {
        town.build().write(File::create(shell.path("t.map")).unwrap()).unwrap()
    };
    let entries = ["hedge", "low wall", "path"];
    write(flat(6000.0, 6000.0));
    assert!(legend(&shell, "map plot t.map --out p.svg", &entries).is_empty());
    let bare = shell.read("p.svg").len();
    write(town);
    assert_eq!(legend(&shell, "map plot t.map --out p.svg", &entries), ["hedge"]);
    assert!(shell.read("p.svg").len() < bare + 10_000);
    assert_eq!(legend(&shell, "map plot t.map --out p.svg --around 0,0", &entries), entries);
}
