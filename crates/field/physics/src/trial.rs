//! Tries out a Rapier world that has come from a file.
//!
//! Rapier's state is private and full of indices. It has no check for them, and panics on a bad one.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rapier3d::prelude::*;

const STEPS: usize = 30;
const PULL_G: f32 = 5.0;
const MAX_SHIFT_M: f32 = 1000.0;

pub(crate) fn copy_of(rapier: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: rapier.gravity,
        integration_parameters: rapier.integration_parameters,
        islands: rapier.islands.clone(),
        broad_phase: rapier.broad_phase.clone(),
        narrow_phase: rapier.narrow_phase.clone(),
        bodies: rapier.bodies.clone(),
        colliders: rapier.colliders.clone(),
        ..PhysicsWorld::new()
    }
}

/// Whether it can be searched, and a copy of it stepped.
pub(crate) fn is_usable(rapier: &PhysicsWorld) -> bool {
    let trial = || {
        // These faults would make a step endless, where others make it panic.
        let ends = finds_each_collider_once(rapier)
            && finds_each_contact_from_both_sides(rapier)
            && rapier.bodies.iter().all(|(_, body)| has_usual_iterations(body));
        ends && stays_near(rapier, &shake(copy_of(rapier)))
    };
    catch_unwind(AssertUnwindSafe(trial)).unwrap_or(false)
}

fn finds_each_collider_once(rapier: &PhysicsWorld) -> bool {
    // The count ends the search of a tree that has a loop.
    let (visits, most) = (Cell::new(0), 2 * rapier.colliders.len());
    let tree = rapier.query_pipeline().bvh;
    let mut found: Vec<u32> = tree.leaves(|_| visits.replace(visits.get() + 1) <= most).collect();
    found.sort_unstable();
    let is_indexed = |leaf| tree.leaf_node(leaf).and_then(|node| node.leaf_data()) == Some(leaf);
    let is_whole = found.iter().copied().all(is_indexed)
        && found.into_iter().eq(rapier.colliders.iter().map(|(handle, _)| index(handle)));
    // Parry's own check would not survive a loop, or a tree of one leaf.
    if is_whole && rapier.colliders.len() > 1 {
        tree.assert_well_formed_topology_only();
    }
    is_whole
}

fn finds_each_contact_from_both_sides(rapier: &PhysicsWorld) -> bool {
    let sides = rapier.contact_pairs().flat_map(|pair| [pair.collider1, pair.collider2]);
    let mut expected: Vec<u32> = sides.map(index).collect();
    expected.sort_unstable();
    let found = rapier
        .colliders
        .iter()
        .flat_map(|(handle, _)| rapier.contact_pairs_with(handle).map(move |_| index(handle)));
    found.eq(expected)
}

fn index(handle: ColliderHandle) -> u32 {
    handle.into_raw_parts().0
}

fn has_usual_iterations(body: &RigidBody) -> bool {
    body.additional_solver_iterations() == 0 && body.additional_pgs_iterations() == 0
}

/// With no wheels the hulls fall and land. Then they are pulled up, so that every contact ends too.
fn shake(mut rapier: PhysicsWorld) -> PhysicsWorld {
    rapier.bodies.iter_mut().filter(|it| it.1.is_dynamic()).for_each(|it| it.1.wake_up(true));
    for _ in 0..2 {
        (0..STEPS).for_each(|_| rapier.step());
        rapier.gravity *= -PULL_G;
    }
    rapier
}

/// A forged speed, force or mass throws its body far, or out of the world.
fn stays_near(before: &PhysicsWorld, after: &PhysicsWorld) -> bool {
    let mut pairs = before.bodies.iter().zip(after.bodies.iter());
    after.quarantine().is_empty()
        && pairs.all(|((_, a), (_, b))| a.translation().distance(b.translation()) <= MAX_SHIFT_M)
}
