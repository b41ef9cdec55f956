//! Where each man goes in a reaction.

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, StableId};
use dragnet_forces::{FieldRules, InfantryRules, OnFoot};
use dragnet_movement::{Footpaths, halt, rings, walk_in_file, walk_to};
use dragnet_perception::Sight;
use dragnet_view::Stance;
use glam::{Vec2, Vec3Swizzles};

use crate::heads::has_view;

const COVER_RINGS_M: [f32; 4] = [0.0, 3.0, 6.0, 10.0];
const ELBOW_ROOM_M: f32 = 1.2;
const ABREAST_M: f32 = 4.0;
const MOST_SCOUTS: usize = 2;

/// Each runs to the nearest spot that shields a man who lies and lets him fire when he stands. With
/// none near, he drops where he is.
pub(super) fn take_cover(world: &mut World, men: &[Entity], from: Vec2) {
    let mut taken: Vec<Vec2> = Vec::new();
    stand(world, men);
    for &man in men {
        let Some(here) = world.get::<OnFoot>(man).map(|body| body.at.xz()) else { continue };
        let sight = Sight::of(world);
        let is_cover = |&at: &Vec2| {
            let view = |stance| has_view(sight, sight.map.on_top(at), stance, from);
            taken.iter().all(|other| other.distance(at) >= ELBOW_ROOM_M)
                && world.resource::<Footpaths>().can_stand_at(at)
                && !view(Stance::Prone)
                && view(Stance::Standing)
        };
        if let Some(spot) = rings(here, &COVER_RINGS_M).find(is_cover) {
            taken.push(spot);
            walk_to(world, man, spot, world.resource::<InfantryRules>().speed);
        }
    }
}

pub(super) fn stand(world: &mut World, men: &[Entity]) {
    men.iter().for_each(|&man| halt(world, man));
}

/// In a line just past the point, so that none masks another's fire or stands beyond his target.
pub(super) fn run_abreast(world: &mut World, men: &[Entity], to: Vec2) {
    let from =
        men.first().and_then(|&first| world.get::<OnFoot>(first)).map_or(to, |it| it.at.xz());
    let ahead = (to - from).normalize_or(Vec2::X) * ABREAST_M;
    for (place, &man) in men.iter().enumerate() {
        let at = to + ahead + ahead.perp() * (place as f32 - (men.len() - 1) as f32 / 2.0);
        walk_to(world, man, at, world.resource::<InfantryRules>().speed);
    }
}

/// Half of them go, and at most two. The operator is the last of a patrol, and so stays with his radio.
pub(super) fn send_scouts(world: &mut World, men: &[Entity], to: Vec2) {
    let (scouts, rest) = men.split_at((men.len() / 2).clamp(1, MOST_SCOUTS).min(men.len()));
    stand(world, rest);
    walk_in_file(world, scouts, to, world.resource::<FieldRules>().patrol_speed);
}

pub(super) fn walk_back(world: &mut World, men: &[Entity], posts: &[(StableId, Vec2, Vec2)]) {
    for &(id, at, _) in posts {
        if let Some(man) = world.entity_of(id).filter(|man| men.contains(man)) {
            walk_to(world, man, at, world.resource::<FieldRules>().patrol_speed);
        }
    }
}

/// Each faces as he did before.
pub(super) fn take_posts(world: &mut World, posts: &[(StableId, Vec2, Vec2)]) {
    for &(id, _, heading) in posts {
        let man = world.entity_of(id).filter(|&man| dragnet_forces::is_serving(world, man));
        if let Some(mut body) = man.and_then(|man| world.get_mut::<OnFoot>(man)) {
            body.heading = heading;
        }
    }
}
