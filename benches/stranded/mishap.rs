//! How the one vehicle comes to be stranded.

use dragnet_map::EDGE_ROOM_M;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::sites::Site;

/// Each kind, with its place in the `supply` formation.
const VEHICLES: [(&str, usize); 3] = [("uaz_pkm", 0), ("ural_ammunition", 1), ("bmp1", 4)];
/// The convoy that loses a vehicle, and the name of one that is left empty.
pub const CONVOY: &str = "convoy_a";
const ABANDONED: &str = "abandoned";

#[derive(Debug)]
pub struct Mishap {
    pub summary: String,
    /// The stranded vehicle's name.
    pub who: String,
    /// What strands it.
    pub action: String,
    /// For a vehicle on the move, how hard it then slows. Any other is placed at the start.
    pub deceleration: Option<f32>,
}

impl Mishap {
    /// Any 15 seeds in a row give each vehicle each fate.
    pub fn draw(seed: u64, site: &Site, rng: &mut ChaCha8Rng) -> Self {
        let (kind, index) = VEHICLES[(seed % 3) as usize];
        let on_the_move = |fate: &str, action: &str, deceleration| Self {
            summary: format!("{kind} {fate}"),
            who: format!("{CONVOY}/{index}"),
            action: format!(r#"{action}("{CONVOY}/{index}")"#),
            deceleration: Some(deceleration),
        };
        let mut placed = |fate: &str, who: &str, action: &str| {
            let angle = [0.0, 30.0, 60.0, 90.0, 120.0, 150.0][rng.random_range(0..6)];
            let aside = (site.width / 2.0 - EDGE_ROOM_M).max(0.1) * rng.random_range(-1.0..1.0);
            let at = site.point(0.0) + site.road.heading_at(site.at).perp() * aside;
            let (x, z, facing) = (at.x, at.y, (site.bearing(0.0) + angle).rem_euclid(360.0));
            Self {
                summary: format!("{kind} {fate} at {angle}°, {aside:.1} m right"),
                who: who.to_owned(),
                action: format!("{action} at: Xz({x}, {z}), facing: {facing}, kind: {kind:?})"),
                deceleration: None,
            }
        };
        match seed % 5 {
            0 => placed("wrecked", "wreck/w1", "PlaceWreck("),
            1 => placed("abandoned", ABANDONED, &format!("SpawnVehicle(name: {ABANDONED:?},")),
            2 => on_the_move("destroyed", "Destroy", 3.6),
            3 => on_the_move("immobilised", "Immobilise", 3.6),
            _ => on_the_move("with its crew dead", "Kill", 0.8),
        }
    }
}
