//! Gives HQ forces to suit a mission's size. Each is tried on the map, and one that does not fit is left out.

use dragnet_scenario::parse_action;
use dragnet_sim::{Engine, Setup, Simulation};
use glam::Vec2;

use super::sites::{Sites, Spot, xz};

/// With objectives nearer each other than this, any vehicle would be on the escapees at once.
const ROOMY_M: f32 = 600.0;

/// Lines of a script, with comments.
pub(super) fn lines(setup: &Setup, sites: &Sites) -> Vec<String> {
    let Sites { radios, landings, hq, leg, .. } = sites;
    let road = |spot: &Spot| spot.road.unwrap_or(spot.at);
    let guards = |name: &str, place: &str| {
        vec![format!("SpawnPatrol(name: {name:?}, at: Place({place:?}), size: 2)")]
    };
    let order = |who: &str, points: &[Vec2]| {
        let points: Vec<String> = points.iter().map(|&at| xz(at)).collect();
        format!("Order(who: {who:?}, order: Patrol([{}]))", points.join(", "))
    };
    let unit = |name: &str, at: Vec2, formation: &str| {
        format!("SpawnUnit(name: {name:?}, at: {}, formation: {formation:?})", xz(at))
    };
    let mut groups = vec![
        ("Guards at the radios.", guards("red", "radio_a")),
        ("", guards("blue", "radio_b")),
        (
            "A patrol on foot. HQ borrows it for a hunt.",
            [guards("green", "landing_a"), vec![order("green", &[landings[1].at, landings[0].at])]]
                .concat(),
        ),
    ];
    if *leg >= ROOMY_M {
        let round = [road(&radios[0]), road(&radios[1]), road(hq)];
        groups.push((
            "A jeep on its rounds.",
            vec![unit("jeep", road(hq), "jeep"), order("jeep", &round)],
        ));
    } else {
        groups.push(("A jeep that waits for HQ's orders.", vec![unit("jeep", road(hq), "jeep")]));
    }
    let (mut trial, mut lines) = (Simulation::new(setup.clone()), Vec::new());
    for (comment, actions) in groups {
        let fits = |action: &&String| parse_action(action).is_ok_and(|it| trial.apply(&it).is_ok());
        let fitting: Vec<String> = actions
            .iter()
            .take_while(fits)
            // A wreck may later leave a unit no way, and that is no fault of the mission's.
            .map(|it| (it, if it.starts_with("Order") { ", optional: true" } else { "" }))
            .map(|(it, optional)| format!("(when: At(0), then: {it}{optional}),"))
            .collect();
        lines.extend((!fitting.is_empty() && !comment.is_empty()).then(|| format!("// {comment}")));
        lines.extend(fitting);
    }
    lines
}
