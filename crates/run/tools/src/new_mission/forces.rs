//! Gives HQ forces to suit a mission's size. Each is tried on the map, and one that does not fit is left out.

use dragnet_scenario::parse_action;
use dragnet_sim::{Engine, Setup, Simulation};

use super::sites::{Sites, Spot, xz};

/// Name, formation, level, and the difficulties that it is in play at: on a large map, and on a small one.
const RESERVES: [(&str, &str, &str, [&str; 2]); 4] = [
    ("dogs", "dog_team", "Hunt", ["", "[Normal, Hard]"]),
    ("hawk", "helicopter", "Manhunt", ["", "[Hard]"]),
    ("jeep", "jeep", "Alarm", ["[Normal, Hard]", "[Hard]"]),
    ("platoon", "patrol", "Manhunt", ["[Hard]", "[Hard]"]),
];
/// On a map of less than this, there is nowhere to run from a full force.
const SMALL_M2: f32 = 4e6;

pub(super) struct Forces<'a> {
    sites: &'a Sites,
    trial: Simulation,
    is_small: bool,
}

impl<'a> Forces<'a> {
    pub fn new(setup: &Setup, sites: &'a Sites) -> Self {
        let is_small = setup.map.size().element_product() < SMALL_M2;
        Self { sites, trial: Simulation::new(setup.clone()), is_small }
    }

    fn fits(&mut self, action: &str) -> bool {
        parse_action(action).is_ok_and(|it| self.trial.apply(&it).is_ok())
    }

    /// The items of the list `reserves`.
    pub fn reserves(&mut self) -> Vec<String> {
        let mut items = Vec::new();
        for (name, formation, level, difficulties) in RESERVES {
            let difficulty = difficulties[usize::from(self.is_small)];
            let (who, base) = (format!("name: {name:?}"), r#"Place("hq")"#.to_owned());
            let (at, spawn) = match formation {
                "helicopter" => (base, format!("SpawnHelicopter({who}, at: ")),
                "patrol" => (base, format!("SpawnPatrol({who}, at: ")),
                _ => (
                    road(&self.sites.hq),
                    format!("SpawnUnit({who}, formation: {formation:?}, at: "),
                ),
            };
            if self.fits(&format!("{spawn}{at})")) {
                let only = if difficulty.is_empty() {
                    String::new()
                } else {
                    format!(", difficulty: {difficulty}")
                };
                items.push(format!(
                    "({who}, at: {at}, formation: {formation:?}, level: {level}{only}),"
                ));
            }
        }
        items
    }

    /// Lines of a script, with comments.
    pub fn lines(&mut self) -> Vec<String> {
        let mut lines = vec!["// Guards at the radios, and a patrol on foot.".to_owned()];
        for (name, place) in [("red", "radio_a"), ("blue", "radio_b"), ("green", "landing_a")] {
            let spawn = format!("SpawnPatrol(name: {name:?}, at: Place({place:?}), size: 2)");
            lines.extend(self.fits(&spawn).then(|| format!("(when: At(0), then: {spawn}),")));
        }
        // A wreck may later leave a unit no way, and that is no fault of the mission's.
        let order =
            r#"Order(who: "green", order: Patrol([Place("landing_b"), Place("landing_a")]))"#;
        lines.extend(
            self.fits(order).then(|| format!("(when: At(0), optional: true, then: {order}),")),
        );
        let (from, to) = (road(&self.sites.landings[1]), road(&self.sites.prison));
        let convoy = format!(
            r#"Dispatch(source: "supply", from: {from}, to: {to}, formation: "light_supply")"#
        );
        if self.fits(&convoy) {
            lines.extend([
                "// The convoy's truck has rifles, ammunition and HQ's code books.".to_owned(),
                format!("(when: At(300), optional: true, then: {convoy}),"),
                r#"(when: After(event: "convoy.ready"), optional: true, then: Say(text: "Rob the supply truck, and HQ must change its codes.")),"#.to_owned(),
                r#"(when: After(event: "cargo.looted", with: {"vehicle": "supply/1"}), optional: true, then: Jam(true)),"#.to_owned(),
                r#"(when: After(event: "cargo.looted", with: {"vehicle": "supply/1"}, delay: 600), optional: true, then: Jam(false)),"#.to_owned(),
            ]);
        }
        lines
    }
}

fn road(spot: &Spot) -> String {
    xz(spot.road.unwrap_or(spot.at))
}
