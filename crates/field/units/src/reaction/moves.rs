//! Where each man goes in a reaction.

use bevy_ecs::prelude::*;
use dragnet_core::{Intents, StableId};
use dragnet_forces::{Forces, is_serving};
use dragnet_movement::{FaceAlong, Halt, Walk, rings};
use dragnet_view::Stance;
use glam::Vec2;

use crate::heads::has_view;
use crate::turn::Turn;

const COVER_RINGS_M: [f32; 4] = [0.0, 3.0, 6.0, 10.0];
const ELBOW_ROOM_M: f32 = 1.2;
const ABREAST_M: f32 = 4.0;
const MOST_SCOUTS: usize = 2;

/// Where a man stood, and which way he faced.
pub(super) type Post = (StableId, Vec2, Vec2);

/// Each runs to the nearest spot that shields a man who lies and lets him fire when he stands. With
/// none near, he drops where he is.
pub(super) fn take_cover(
    Turn { party, terrain, intents, .. }: &mut Turn,
    men: &[Entity],
    from: Vec2,
) {
    let (sight, mut taken) = (terrain.vision.sight(), Vec::<Vec2>::new());
    stand(men, intents);
    for &man in men {
        let is_cover = |&at: &Vec2| {
            let view = |stance| has_view(sight, sight.map.on_top(at), stance, from);
            taken.iter().all(|other| other.distance(at) >= ELBOW_ROOM_M)
                && terrain.footpaths.can_stand_at(at)
                && !view(Stance::Prone)
                && view(Stance::Standing)
        };
        if let Some(spot) =
            party.locate(man).and_then(|here| rings(here, &COVER_RINGS_M).find(is_cover))
        {
            taken.push(spot);
            intents.push(Walk::to(man, spot, terrain.infantry.speed));
        }
    }
}

pub(super) fn stand(men: &[Entity], intents: &mut Intents) {
    intents.extend(men.iter().map(|&man| Halt(man)));
}

/// In a line just past the point, so that none masks another's fire or stands beyond his target.
pub(super) fn run_abreast(
    men: &[Entity],
    (from, to): (Vec2, Vec2),
    pace: f32,
    intents: &mut Intents,
) {
    let ahead = (to - from).normalize_or(Vec2::X) * ABREAST_M;
    for (place, &man) in men.iter().enumerate() {
        let at = to + ahead + ahead.perp() * (place as f32 - (men.len() - 1) as f32 / 2.0);
        intents.push(Walk::to(man, at, pace));
    }
}

/// Half of them go, and at most two. The operator is the last of a patrol, and so stays with his radio.
pub(super) fn send_scouts(men: &[Entity], to: Vec2, pace: f32, intents: &mut Intents) {
    let (scouts, rest) = men.split_at((men.len() / 2).clamp(1, MOST_SCOUTS).min(men.len()));
    stand(rest, intents);
    intents.push(Walk::in_file(scouts, to, pace));
}

pub(super) fn walk_back(
    Turn { party, terrain, intents, .. }: &mut Turn,
    men: &[Entity],
    posts: &[Post],
) {
    for &(id, at, _) in posts {
        let man = party.roster().find(id).filter(|man| men.contains(man));
        intents.extend(man.map(|man| Walk::to(man, at, terrain.field.patrol_speed)));
    }
}

/// Each faces as he did before.
pub(super) fn take_posts(Turn { party, intents, .. }: &mut Turn, posts: &[Post]) {
    let roster = party.roster();
    for &(id, _, heading) in posts {
        let man = roster.find(id).filter(|&man| is_serving(roster, man));
        intents.extend(man.map(|man| FaceAlong(man, heading)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn squad(size: u32) -> Vec<Entity> {
        (1..=size).filter_map(Entity::from_raw_u32).collect()
    }

    #[test]
    fn at_most_two_go_to_look_and_the_operator_stays() {
        for (size, going) in [(1, 1), (2, 1), (3, 1), (4, 2), (9, 2)] {
            let (men, mut intents) = (squad(size), Intents::default());
            send_scouts(&men, Vec2::X, 1.0, &mut intents);
            assert_eq!(intents.of::<Walk>().next().unwrap().people, men[..going]);
            assert_eq!(intents.of::<Halt>().count(), men.len() - going);
        }
    }

    #[test]
    fn men_who_close_end_up_abreast_just_past_the_point() {
        let mut intents = Intents::default();
        run_abreast(&squad(3), (Vec2::ZERO, Vec2::X * 100.0), 4.0, &mut intents);
        let goals: Vec<_> = intents.of::<Walk>().map(|it| it.to.to_array()).collect();
        assert_eq!(goals, [[104.0, -4.0], [104.0, 0.0], [104.0, 4.0]]);
    }
}
