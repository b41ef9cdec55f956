//! Sites a host's compounds on the finished map.

use std::collections::BTreeSet;

use dragnet_map::{CompoundPlan, Map, Works};
use glam::Vec2;

pub(super) fn add_compounds(
    map: Map,
    plans: &[CompoundPlan],
    notes: &mut Vec<String>,
) -> Result<Map, String> {
    if plans.is_empty() {
        return Ok(map);
    }
    let (mut works, mut names) = (Works::on(&map), BTreeSet::from_iter(map.places().keys()));
    for plan in plans {
        let (what, gate) = (named("compound", &plan.name, plan.at), format!("{}/gate", plan.name));
        if !names.insert(&plan.name) || works.gates().iter().any(|it| it.name == gate) {
            return Err(format!("{what}: a place, a gate or another compound has that name"));
        }
        let siting = works.add_compound(plan).map_err(|cause| format!("{what}: {cause}"))?;
        let (name, at) = &siting.places[0];
        notes.extend(siting.moved_by.map(|cause| {
            format!("compound {name:?} was moved to Xz({:.0}, {:.0}), as {cause}", at.x, at.y)
        }));
    }
    Ok(works.finish())
}

/// What an error calls a compound or a gate.
pub(super) fn named(word: &str, name: &str, at: Vec2) -> String {
    format!("{word} {name:?} at ({}, {})", at.x, at.y)
}
