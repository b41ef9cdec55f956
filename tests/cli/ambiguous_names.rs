//! A name that is both built in and on the disk.

use std::fs;

use crate::support::{Shell, scenario};

#[test]
fn a_file_or_folder_with_a_built_in_scenarios_name_is_ambiguous_until_one_is_named() {
    let shell = Shell::new();
    shell
        .write("demo", scenario(""))
        .write("chaos/s.ron", scenario("").replace("road.map", "../road.map"));
    shell.write("c.ron", r#"Config(scenario: "demo")"#);
    for command in
        ["run demo", "check demo", "sweep demo --seeds 0..1 --out o", "serve demo", "check c.ron"]
    {
        shell.refuses(command, &["ambiguous", "./demo for the file", "built-in:demo"]);
    }
    shell.refuses("run chaos", &["ambiguous", "./chaos for the folder"]);
    assert!(
        shell.passes("run ./demo").contains("PASS t")
            && shell.passes("run ./chaos").contains("PASS t")
    );
    for command in ["run built-in:demo --set time_limit=0", "run --set time_limit=0"] {
        assert!(shell.run(command).stdout.contains("FAIL demo"), "{command}");
    }
}

#[test]
fn so_is_a_file_with_a_built_in_maps_name_but_not_to_a_built_in_scenario() {
    let shell = Shell::new();
    for name in ["proving-ground", "own/island"] {
        shell.write(name, fs::read(shell.path("road.map")).unwrap());
    }
    shell
        .write("s.ron", scenario(""))
        .write("own/s.ron", scenario("").replace("road.map", "island"));
    for command in [
        "map info proving-ground",
        "run s.ron --map proving-ground",
        "check proving-ground",
        "run own/s.ron",
    ] {
        shell.refuses(command, &["ambiguous", "for the file"]);
    }
    assert!(shell.passes("map info ./proving-ground").contains("3000 × 1200"));
    assert!(shell.passes("map info built-in:proving-ground").contains("place"));
    shell.passes("check drive-bridge");
}
