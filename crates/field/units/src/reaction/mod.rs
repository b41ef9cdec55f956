//! What a unit's men on foot do on their own account, about what they see and hear. Its task waits meanwhile.

mod moves;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_combat::{Fighters, can_harm, is_out_of_reach};
use dragnet_core::{GameEvent, RegisterState, Seconds, Ticks};
use dragnet_forces::{Fetching, Forces, OnFoot};
use dragnet_movement::{Errand, Means};
use dragnet_perception::{GLANCE, Hearing, SoundKind};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use self::moves::Post;
use crate::heads::UNDER_FIRE;
use crate::manner::{Manner, Work};
use crate::party::Party;
use crate::task::Step;
use crate::travel::start_for_goal;
use crate::turn::Turn;

/// A squad closes to this from a man whom it has in sight, and sets off anew when he has moved that far.
const FIRING_M: f32 = 60.0;
const MOVED_M: f32 = 25.0;
const IN_SIGHT: Seconds = Seconds(1.0);
/// This often, men who stand with him in sight and get no shot off go nearer.
const STALLED: Seconds = Seconds(10.0);
/// Men go to look at a sound this near. From a post that they hold, it must be that near.
const CHECKING_M: (f32, f32) = (200.0, GUARD_CHECKS_M);
pub const GUARD_CHECKS_M: f32 = 80.0;
/// The way there may be this many times as long. A search for it that takes more steps than that finds a longer one.
const DETOUR: f32 = 2.0;
const WAY_STEPS: u32 = 4_000;
const LOOKING: Seconds = Seconds(12.0);
/// After so many sounds that led to nothing, none draws them away until that long after the last.
const MOST_FALSE_ALARMS: u8 = 2;
const WARY: Seconds = Seconds(300.0);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Reaction>("reaction").register_state::<Alarms>("alarms");
}

/// Beside a unit whose men have left what they were doing.
#[derive(Component, Clone, Serialize, Deserialize)]
pub(crate) struct Reaction {
    doing: Doing,
    posts: Vec<Post>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Doing {
    TakingCover {
        until: Ticks,
    },
    Closing(Vec2),
    /// They are near enough, and stand to fire.
    Firing,
    Checking(Vec2),
    Looking {
        until: Ticks,
    },
    Returning,
}

/// Beside a unit that has gone to look at sounds.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
struct Alarms {
    count: u8,
    last: Ticks,
}

/// What a unit knows at one moment.
#[derive(Clone, Copy, Default)]
struct Situation {
    /// The way that shots have just come from.
    fire: Option<Vec2>,
    /// Where an escapee was last seen, if it is free to go after him, and whether it could fire at him from here.
    quarry: Option<(Vec2, bool)>,
    /// A sound that is worth going to.
    sound: Option<Vec2>,
    is_walking: bool,
    /// It is time to set off again, if they are after someone.
    is_stalled: bool,
}

impl Reaction {
    pub fn word(&self) -> &'static str {
        self.doing.word()
    }
}

impl Doing {
    fn word(self) -> &'static str {
        match self {
            Self::TakingCover { .. } => "taking cover",
            Self::Closing(_) | Self::Firing => "closing",
            Self::Checking(_) | Self::Looking { .. } => "checking",
            Self::Returning => "returning",
        }
    }

    /// `None` for a unit that gets on with its task.
    fn next(present: Option<Self>, situation: &Situation, now: Ticks) -> Option<Self> {
        let Situation { fire, quarry, sound, is_walking, .. } = *situation;
        let cover = Some(Self::TakingCover { until: now + UNDER_FIRE.ticks() });
        match (present, quarry, sound) {
            (Some(Self::TakingCover { until }), ..) if now < until => present,
            // Once they are up and after him they press on, or a round now and then would pin them for ever.
            (None | Some(Self::Checking(_) | Self::Looking { .. } | Self::Returning), ..)
                if fire.is_some() =>
            {
                cover
            }
            (_, Some((_, true)), _) => Some(Self::Firing),
            (Some(Self::Closing(to)), Some((at, _)), _) if at.distance(to) < MOVED_M => present,
            (_, Some((at, _)), _) => Some(Self::Closing(at)),
            (Some(Self::Closing(_) | Self::Checking(_)), ..) if is_walking => present,
            (_, _, Some(at)) => Some(Self::Checking(at)),
            (Some(Self::Closing(_) | Self::Checking(_)), ..) => {
                Some(Self::Looking { until: now + LOOKING.ticks() })
            }
            _ if fire.is_some() => cover,
            (Some(Self::Looking { until }), ..) if now < until => present,
            (Some(Self::Returning), ..) if !is_walking => None,
            (Some(_), ..) => Some(Self::Returning),
            (None, ..) => None,
        }
    }
}

/// Lets a system have units react.
#[derive(SystemParam)]
pub(crate) struct Alerts<'w, 's> {
    units: Query<'w, 's, (Option<&'static Reaction>, Option<&'static Alarms>)>,
    fetching: Query<'w, 's, (), With<Fetching>>,
    fighters: Fighters<'w, 's>,
}

impl Alerts<'_, '_> {
    pub fn react(&self, turn: &mut Turn) {
        let (reaction, alarms) = self.units.get(turn.entity).unwrap_or_default();
        let men: Vec<_> =
            turn.party.on_foot.iter().copied().filter(|&it| !self.fetching.contains(it)).collect();
        let is_driving = turn.task.is_some_and(|it| it.is_travelling() && it.step != Step::Walking);
        let is_able = !is_driving && !men.is_empty();
        let situation = is_able.then(|| self.situation(turn, &men, (reaction, alarms)));
        let present = reaction.map(|it| it.doing);
        let next = situation.and_then(|it| Doing::next(present, &it, turn.now));
        let Situation { is_stalled, fire, .. } = situation.unwrap_or_default();
        if next == present && !(is_stalled && matches!(next, Some(Doing::Closing(_)))) {
            return;
        }
        turn.intents.remove::<Reaction>(turn.entity);
        let is_over = matches!(next, None | Some(Doing::Returning));
        if let Some(task) = turn.task.filter(|it| is_over && it.step == Step::Walking) {
            return start_for_goal(turn, task.clone());
        }
        let posts = reaction.map_or_else(|| posts_of(&turn.party, &men), |it| it.posts.clone());
        let Some(doing) = next else { return moves::take_posts(turn, &posts) };
        match doing {
            Doing::TakingCover { .. } => {
                fire.into_iter().for_each(|from| moves::take_cover(turn, &men, from))
            }
            Doing::Closing(at) => {
                let from = turn.party.locate(men[0]).unwrap_or(at);
                moves::run_abreast(&men, (from, at), turn.terrain.infantry.speed, turn.intents);
            }
            Doing::Firing => moves::stand(&men, turn.intents),
            Doing::Checking(at) => {
                let count = recent_alarms(alarms, turn.now).saturating_add(1);
                turn.intents.insert(turn.entity, Alarms { count, last: turn.now });
                moves::send_scouts(&men, at, turn.terrain.field.patrol_speed, turn.intents);
            }
            Doing::Looking { .. } => {}
            Doing::Returning => moves::walk_back(turn, &men, &posts),
        }
        if present.map(Doing::word) != Some(doing.word()) && !is_over {
            turn.intents.push(GameEvent::UnitReacted {
                who: turn.unit.name.clone(),
                reaction: doing.word().into(),
            });
        }
        turn.intents.insert(turn.entity, Reaction { doing, posts });
    }

    fn situation(
        &self,
        turn: &Turn,
        men: &[Entity],
        (reaction, alarms): (Option<&Reaction>, Option<&Alarms>),
    ) -> Situation {
        let (party, now, manner) =
            (&turn.party, turn.now, turn.task.map(|task| Manner::of(&task.order)));
        let (roster, here) = (party.roster(), party.position().unwrap_or_default());
        let fire = men
            .iter()
            .filter_map(|&man| self.fighters.shot_at_within(man, UNDER_FIRE))
            .max_by_key(|it| it.time);
        let holds_post = turn.unit.stays
            || manner.is_some_and(|it| matches!(it.work, Work::Guard | Work::Block));

        let seen = party.lookouts().find_map(|it| it.0.last_seen());
        // A pursuit follows him by itself, until fire stops it.
        let is_free = !holds_post && (fire.is_some() || manner.is_none_or(|it| !it.chases));
        let is_fair_game = |id| {
            roster.find(id).is_some_and(|it| {
                !is_out_of_reach(roster, it) && men.iter().any(|&man| can_harm(roster, man, it))
            })
        };
        let quarry = seen.filter(|it| is_free && is_fair_game(it.0));
        let is_walking = men.iter().any(|&man| party.scene.gaits.is_walking(man));
        let is_firing = men.iter().any(|&man| self.fighters.has_fired_within(man, STALLED));
        let is_stalled = !is_walking && !is_firing && now.0 % STALLED.ticks().0 < GLANCE.0;
        let is_closing = reaction.is_some_and(|it| matches!(it.doing, Doing::Closing(_)));
        let may_stand = is_firing || !(is_closing || is_stalled);
        let is_in_reach = |at: Vec2, time| {
            may_stand && now - time <= IN_SIGHT.ticks() && at.distance(here) <= FIRING_M
        };

        let post =
            reaction.and_then(|it| it.posts.first()).filter(|_| holds_post).map_or(here, |it| it.1);
        let is_worth_it = |heard: &&Hearing| {
            let is_new =
                Some(heard.began) > alarms.map(|it| it.last) && now - heard.time <= LOOKING.ticks();
            let reach = if holds_post { CHECKING_M.1 } else { CHECKING_M.0 };
            let is_wary = recent_alarms(alarms, now) >= MOST_FALSE_ALARMS
                && (holds_post || heard.kind != SoundKind::Shot);
            let is_engine = matches!(heard.kind, SoundKind::Engine | SoundKind::Helicopter);
            is_new
                && !is_wary
                && seen.is_none()
                && !is_engine
                && is_a_short_walk(turn, (post, heard), reach)
        };
        Situation {
            fire: fire.map(|it| it.from),
            quarry: quarry.map(|(_, at, time)| (at, is_in_reach(at, time))),
            sound: party.lookouts().filter_map(|it| it.2).find(is_worth_it).map(|it| it.at),
            is_walking,
            is_stalled,
        }
    }
}

/// Whether a sound is within `reach` of a post, and the real way to it not much longer.
fn is_a_short_walk(turn: &Turn, (post, heard): (Vec2, &Hearing), reach: f32) -> bool {
    let errand = Errand {
        from: post,
        to: heard.at,
        heights: [None; 2],
        within: heard.spread,
        means: Means::Keys,
    };
    let way = || turn.terrain.footpaths.way(errand, WAY_STEPS);
    heard.at.distance(post) <= reach
        && way().is_some_and(|it| it.arrives && it.metres <= DETOUR * reach)
}

fn posts_of(party: &Party, men: &[Entity]) -> Vec<Post> {
    let (roster, gaits) = (party.roster(), &party.scene.gaits);
    let post = |&man: &Entity| {
        let body = roster.read::<OnFoot>(man)?;
        Some((roster.id(man)?, gaits.goal_of(man).unwrap_or(body.at.xz()), body.heading))
    };
    men.iter().filter_map(post).collect()
}

fn recent_alarms(alarms: Option<&Alarms>, now: Ticks) -> u8 {
    alarms.filter(|it| now - it.last < WARY.ticks()).map_or(0, |it| it.count)
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Ticks = Ticks(1000);

    #[test]
    fn fire_sends_men_to_cover_unless_they_are_already_up_and_after_him() {
        let under_fire = Situation {
            fire: Some(Vec2::X),
            quarry: Some((Vec2::X, false)),
            ..Situation::default()
        };
        assert_eq!(
            Doing::next(None, &under_fire, NOW),
            Some(Doing::TakingCover { until: Ticks(1480) })
        );
        let closing = Some(Doing::Closing(Vec2::X));
        assert_eq!(Doing::next(closing, &under_fire, NOW), closing);
    }

    #[test]
    fn a_sound_is_checked_and_looked_round_and_then_they_go_back() {
        let quiet = Situation::default();
        let checking = Doing::next(None, &Situation { sound: Some(Vec2::Y), ..quiet }, NOW);
        assert_eq!(checking, Some(Doing::Checking(Vec2::Y)));
        assert_eq!(Doing::next(checking, &Situation { is_walking: true, ..quiet }, NOW), checking);
        let looking = Doing::next(checking, &quiet, NOW);
        assert_eq!(Doing::next(looking, &quiet, Ticks(1719)), looking);
        assert_eq!(Doing::next(looking, &quiet, Ticks(1720)), Some(Doing::Returning));
        assert_eq!(Doing::next(Some(Doing::Returning), &quiet, NOW), None);
    }
}
