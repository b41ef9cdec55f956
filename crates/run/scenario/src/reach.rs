//! Whether an escapee could get to a place, with the barriers and the first tick's obstacles in his way.

use std::collections::BTreeSet;

use dragnet_map::{Block, GateState, compass_heading};
use dragnet_script::{Line, Trigger};
use dragnet_sim::{Action, Errand, Footpaths, Means, Setup};
use glam::{Vec2, Vec3Swizzles};

pub(crate) struct Reach {
    footpaths: Footpaths,
    starts: Vec<Vec2>,
}

impl Reach {
    /// What any line of the script opens, takes away or moves is taken to be no hindrance.
    pub fn new(setup: &Setup, script: &[Line], starts: Vec<Vec2>) -> Self {
        let (map, mut footpaths) = (&setup.map, Footpaths::new(setup.map.clone()));
        let is_first = |line: &&Line| matches!(line.when, Trigger::At(time) if time.0 == 0.0);
        let (mut gone, mut opened, mut placed) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for action in script.iter().flat_map(|line| line.then.parts()) {
            match action {
                Action::PlaceObstacle { name, .. } if placed.insert(name) => {}
                Action::Remove(name) | Action::PlaceObstacle { name, .. } => _ = gone.insert(name),
                Action::Gate { name, state: GateState::Open | GateState::Shut, .. } => {
                    _ = opened.insert(name)
                }
                _ => {}
            }
        }
        for (number, action) in
            (0..).zip(script.iter().filter(is_first).flat_map(|line| line.then.parts()))
        {
            match action {
                Action::PlaceObstacle { name, at, size, facing, .. } if !gone.contains(name) => {
                    let block = |at| {
                        Block::obstacle(map.on_top(at), compass_heading(*facing), (*size).into())
                    };
                    footpaths.set_obstacle(number, at.fixed(setup).ok().flatten().map(block));
                }
                Action::Gate { name, state, .. } => {
                    let gate = map.scenery().gates.iter().position(|it| it.name == *name);
                    gate.into_iter().for_each(|gate| footpaths.set_gate(gate as u32, *state));
                }
                _ => {}
            }
        }
        // Inmates are meant to break out.
        let prison_gate = setup.custody.as_ref().map(|it| format!("{}/gate", it.name));
        opened.extend(&prison_gate);
        for (gate, _) in (0..).zip(&map.scenery().gates).filter(|it| opened.contains(&it.1.name)) {
            footpaths.set_gate(gate, GateState::Open);
        }
        Self { footpaths, starts }
    }

    /// Why nobody could come within a radius of a site without force, if nobody could.
    pub fn fault_of(&self, site: Vec2, radius: f32) -> Option<String> {
        let (footpaths, map) = (&self.footpaths, self.footpaths.map());
        let mut around = (0..48_u8)
            .map(|it| site + Vec2::from_angle(it.into()) * radius * f32::from(it % 4) / 3.0);
        if !around.any(|at| footpaths.is_dry(at)) {
            return Some("is under water".to_owned());
        }
        let way_by = |means| {
            let errand =
                |from| Errand { within: radius, ..Errand::new(map.on_top(from), site, means) };
            self.starts
                .iter()
                .filter_map(|&from| footpaths.way(errand(from), u32::MAX))
                .find(|it| it.arrives)
        };
        if self.starts.is_empty() || way_by(Means::Hands).is_some() {
            return None;
        }
        if let Some(&gate) = way_by(Means::Keys).iter().flat_map(|way| &way.locks).next() {
            return Some(format!(
                "can be reached only through the locked gate {:?}",
                map.scenery().gates[gate as usize].name
            ));
        }
        if way_by(Means::Force).is_some() {
            return Some("can be reached only by cutting a fence".to_owned());
        }
        let short = |&from: &Vec2| footpaths.rehearse(map.on_top(from), site).0.xz().distance(site);
        match self.starts.iter().map(short).fold(f32::MAX, f32::min) {
            least if least > radius => Some(format!(
                "is out of reach on foot: a walk from the start ends {least:.0} m short, and must come within {radius} m"
            )),
            _ if radius > dragnet_sim::WIDEST_SITE_M => None,
            least => Some(format!(
                "is out of reach on foot: a walk from the start ends {least:.0} m from it, behind something solid"
            )),
        }
    }
}
