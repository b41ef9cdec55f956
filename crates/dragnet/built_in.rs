//! The files that are part of the binary.

use dragnet_scenario::Library;

macro_rules! scenarios {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../scenarios/", $name, ".ron")))),*]
    };
}

pub static LIBRARY: Library = Library {
    rules: include_str!("../../assets/rules.ron"),
    rules_v1: include_str!("../../assets/rules-v1.ron"),
    catalog: include_str!("../../assets/catalog.ron"),
    scenarios: scenarios![
        "demo",
        "convoy-drive",
        "convoy-lead-lost",
        "convoy-cover",
        "convoy-cover-jammed",
        "convoy-cover-stranded",
        "convoy-ambush",
        "convoy-ambush-wall",
        "convoy-dismount",
        "convoy-supply",
        "convoy-supply-lost",
        "escape",
        "sabotage",
        "rescue",
        "drive-hill",
        "drive-hairpins",
        "drive-bridge",
        "drive-fork",
        "drive-loop",
        "drive-facing-away",
        "drive-lost-on-bend",
        "drive-lost-on-bridge",
        "drive-wreck",
        "drive-back-to-turning",
        "drive-head-on",
        "drive-crossing",
        "drive-straggler",
        "drive-stuck",
        "drive-no-way",
        "drive-people",
        "convoy-sizes",
        "unit-reaction",
        "unit-patrol",
        "unit-roadblock",
        "chaos",
        "chaos-units",
        "chaos-round",
        "trip",
        "trip-wreck",
        "hq-intercept",
        "hq-search",
        "hq-garrison",
        "stealth-night",
        "stealth-noise",
        "stealth-shot",
        "stolen-armour",
        "radio-silenced",
        "radio-delivered",
    ],
};
