//! The files that the timings start from.

use std::fs;
use std::path::Path;

use anyhow::Result;
use dragnet::LIBRARY;
use serde_json::{Value, json};

use crate::size::sized;

/// Nothing was tuned on it.
pub const SEED: u64 = 4242;
pub const ROOMY: &str = "(budget: (bodies: 100000, formations: 100000), convoy: (limit: 64))";

pub fn write(folder: &Path, large_map: Option<&Path>) -> Result<()> {
    let island = format!("island:{SEED}");
    let large = LIBRARY.map(large_map.unwrap_or(sized(&*island, "proving-ground").as_ref()))?;
    fs::write(folder.join("large.map"), large.to_bytes()?)?;
    fs::write(folder.join("small.map"), LIBRARY.map("proving-ground".as_ref())?.to_bytes()?)?;
    fs::write(folder.join("small.ron"), hunt("small.map", 4))?;
    fs::write(folder.join("large.ron"), hunt("large.map", sized(200, 8)))?;
    fs::write(folder.join("server.ron"), "Config(version: 1)")?;
    Ok(fs::write(folder.join("town.geojson"), town(sized(8, 2)).to_string())?)
}

pub fn scenario(
    map: &str,
    seconds: u32,
    more: &str,
    script: impl IntoIterator<Item = String>,
) -> String {
    let script: String = script.into_iter().map(|line| line + ",\n").collect();
    format!(
        r#"Scenario(version: 2, name: "timed", map: "{map}", seed: {SEED}, time_limit: {seconds}, rules: {ROOMY}, {more} script: [{script}])"#
    )
}

pub fn at(seconds: f32, action: &str) -> String {
    format!("(when: At({seconds}), then: {action}, optional: true)")
}

/// Patrols and jeeps, three to one, which hunt four bots by night for two minutes.
fn hunt(map: &str, units: usize) -> String {
    let unit = |it: usize| match it % 4 {
        0 => format!(r#"SpawnUnit(name: "u{it}", at: RandomRoad, formation: "jeep")"#),
        _ => format!(r#"SpawnPatrol(name: "u{it}", at: RandomRoad)"#),
    };
    let bot = |it| {
        let spawn =
            format!(r#"SpawnEscapee(name: "e{it}", at: Near(who: "u{it}", ahead: 15), bot: true)"#);
        format!(r#"Do([{spawn}, Protect("e{it}")])"#)
    };
    let actions = (0..units).map(unit).chain((0..4).map(bot));
    scenario(map, sized(120, 4), r#"start_time: "23:00","#, actions.map(|it| at(0.0, &it)))
}

/// A grid of streets, about 110 m apart.
fn town(blocks: u8) -> Value {
    let degrees = |step: u8| 0.001 * f64::from(step);
    let street = |line: u8, is_northward: bool| {
        let point = |step| match is_northward {
            true => [10.0 + degrees(line), degrees(step)],
            false => [10.0 + degrees(step), degrees(line)],
        };
        let geometry =
            json!({ "type": "LineString", "coordinates": Vec::from_iter((0..=blocks).map(point)) });
        json!({ "type": "Feature", "properties": { "highway": "residential" }, "geometry": geometry })
    };
    let streets = (0..=blocks).flat_map(|line| [true, false].map(|it| street(line, it)));
    json!({ "type": "FeatureCollection", "features": Vec::from_iter(streets) })
}
