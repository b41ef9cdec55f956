//! Times, distances and directions, as players read them.

use std::f32::consts::TAU;

use glam::Vec2;

const COMPASS: [&str; 8] =
    ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

/// Such as `12:05`.
pub fn clock_text(seconds: f64) -> String {
    format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60)
}

/// Such as `340 m` or `1.2 km`.
pub fn distance_text(metres: f32) -> String {
    match metres {
        ..100.0 => format!("{metres:.0} m"),
        ..995.0 => format!("{:.0} m", (metres / 10.0).round() * 10.0),
        _ => format!("{:.1} km", metres / 1000.0),
    }
}

/// The nearest of eight, for an offset in x and z.
pub fn compass_point(offset: [f32; 2]) -> &'static str {
    let eighths = (Vec2::NEG_Y.angle_to(offset.into()) / TAU * 8.0).round() as i32;
    COMPASS[eighths.rem_euclid(8) as usize]
}

/// Such as `1.2 km north-east`.
pub fn way_text(offset: [f32; 2]) -> String {
    format!("{} {}", distance_text(Vec2::from(offset).length()), compass_point(offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_is_as_exact_as_it_is_short() {
        let ways = [[0.0, -42.4], [344.0, 0.0], [-996.0, 0.0], [-900.0, 900.0]].map(way_text);
        assert_eq!(ways, ["42 m north", "340 m east", "1.0 km west", "1.3 km south-west"]);
    }
}
