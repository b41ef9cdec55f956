//! What a unit's men on foot do on their own account, about what they see and hear. Its task waits meanwhile.

mod moves;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::{ShotAt, can_harm, has_fired_within};
use dragnet_core::{Event, RegisterState, Seconds, SimWorld, StableId, Ticks};
use dragnet_forces::{Fetching, InfantryRules, OnFoot};
use dragnet_movement::Walking;
use dragnet_perception::{GLANCE, Hearing, Lookout, SoundKind};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::heads::UNDER_FIRE;
use crate::manner::{Manner, Work};
use crate::party::Party;
use crate::task::{Step, Task};
use crate::travel::start_for_goal;
use crate::unit::Unit;

/// A squad closes to this from a man whom it has in sight, and sets off anew when he has moved that far.
const FIRING_M: f32 = 60.0;
const MOVED_M: f32 = 25.0;
const IN_SIGHT: Seconds = Seconds(1.0);
/// This often, men who stand with him in sight and get no shot off go nearer.
const STALLED: Seconds = Seconds(10.0);
/// Men go to look at a sound this near. From a post that they hold, it must be that near.
const CHECKING_M: (f32, f32) = (200.0, 80.0);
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
    /// Where each stood, and which way he faced.
    posts: Vec<(StableId, Vec2, Vec2)>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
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

/// Says whether its men are busy with that.
pub(crate) fn react(world: &mut World, party: &Party) -> bool {
    let (task, mut men) = (world.get::<Task>(party.unit).cloned(), party.on_foot(world));
    men.retain(|&man| world.get::<Fetching>(man).is_none());
    let is_driving = task.as_ref().is_some_and(|it| it.is_travelling() && it.step != Step::Walking);
    let present = world.get::<Reaction>(party.unit).map(|it| it.doing);
    let is_able = world.resource::<InfantryRules>().reacts && !is_driving && !men.is_empty();
    let situation = is_able.then(|| situation(world, party, &men, task.as_ref()));
    let next = situation.as_ref().and_then(|it| Doing::next(present, it, world.now()));
    let is_stalled = situation.as_ref().is_some_and(|it| it.is_stalled);
    if next == present && !(is_stalled && matches!(next, Some(Doing::Closing(_)))) {
        return next.is_some();
    }
    let before = world.entity_mut(party.unit).take::<Reaction>();
    let posts = before.map_or_else(|| posts_of(world, &men), |it| it.posts);
    if let Some(mut task) =
        task.filter(|it| it.step == Step::Walking && matches!(next, None | Some(Doing::Returning)))
    {
        start_for_goal(world, party, &mut task);
        world.entity_mut(party.unit).insert(task);
        return false;
    }
    let Some(doing) = next else {
        moves::take_posts(world, &posts);
        return false;
    };
    begin(world, party, (&men, &posts), (doing, situation.and_then(|it| it.fire)));
    if present.map(Doing::word) != Some(doing.word()) && doing != Doing::Returning {
        world.record(Event::UnitReacted { who: party.name(world), reaction: doing.word() });
    }
    world.entity_mut(party.unit).insert(Reaction { doing, posts });
    true
}

fn begin(
    world: &mut World,
    party: &Party,
    (men, posts): (&[Entity], &[(StableId, Vec2, Vec2)]),
    (doing, fire): (Doing, Option<Vec2>),
) {
    match doing {
        Doing::TakingCover { .. } => {
            fire.into_iter().for_each(|from| moves::take_cover(world, men, from))
        }
        Doing::Closing(at) => moves::run_abreast(world, men, at),
        Doing::Firing => moves::stand(world, men),
        Doing::Checking(at) => {
            let count = recent_alarms(world, party).saturating_add(1);
            let last = world.now();
            world.entity_mut(party.unit).insert(Alarms { count, last });
            moves::send_scouts(world, men, at);
        }
        Doing::Looking { .. } => {}
        Doing::Returning => moves::walk_back(world, men, posts),
    }
}

fn posts_of(world: &World, men: &[Entity]) -> Vec<(StableId, Vec2, Vec2)> {
    let post = |&man: &Entity| {
        let body = world.get::<OnFoot>(man)?;
        let at = world.get::<Walking>(man).map_or(body.at.xz(), |walk| walk.goal);
        Some((world.id_of(man)?, at, body.heading))
    };
    men.iter().filter_map(post).collect()
}

fn recent_alarms(world: &World, party: &Party) -> u8 {
    let alarms = world.get::<Alarms>(party.unit);
    alarms.filter(|it| world.now() - it.last < WARY.ticks()).map_or(0, |it| it.count)
}

fn situation(world: &World, party: &Party, men: &[Entity], task: Option<&Task>) -> Situation {
    let (now, manner) = (world.now(), task.map(|task| Manner::of(&task.order)));
    let here = party.position(world).unwrap_or_default();
    let shots = men.iter().filter_map(|&man| world.get::<ShotAt>(man));
    let fire = shots.max_by_key(|it| it.time).filter(|it| now - it.time <= UNDER_FIRE.ticks());
    let holds_post = world.get::<Unit>(party.unit).is_some_and(|unit| unit.stays)
        || manner.is_some_and(|it| matches!(it.work, Work::Guard | Work::Block));
    let seen = party.groups.iter().find_map(|&it| world.get::<Lookout>(it)?.last_seen());
    // A pursuit follows him by itself, until fire stops it.
    let is_free = !holds_post && (fire.is_some() || manner.is_none_or(|it| !it.chases));
    let is_fair_game = |id| {
        world
            .entity_of(id)
            .is_some_and(|target| men.iter().any(|&man| can_harm(world, man, target)))
    };
    let quarry = seen.filter(|it| is_free && is_fair_game(it.0));
    let reaction = world.get::<Reaction>(party.unit);
    let is_walking = men.iter().any(|&man| world.get::<Walking>(man).is_some());
    let is_firing = men.iter().any(|&man| has_fired_within(world, man, STALLED.ticks()));
    let is_stalled = !is_walking && !is_firing && now.0 % STALLED.ticks().0 < GLANCE.0;
    let is_closing = reaction.is_some_and(|it| matches!(it.doing, Doing::Closing(_)));
    let may_stand = is_firing || !(is_closing || is_stalled);
    let is_in_reach = |at: Vec2, time| {
        may_stand && now - time <= IN_SIGHT.ticks() && at.distance(here) <= FIRING_M
    };
    let left = reaction.and_then(|it| it.posts.first());
    let post = left.filter(|_| holds_post).map_or(here, |it| it.1);
    let checked = world.get::<Alarms>(party.unit).map(|it| it.last);
    let is_worth_it = |heard: &&Hearing| {
        let is_new = Some(heard.began) > checked && now - heard.time <= LOOKING.ticks();
        let is_near =
            heard.at.distance(post) <= if holds_post { CHECKING_M.1 } else { CHECKING_M.0 };
        let is_wary = recent_alarms(world, party) >= MOST_FALSE_ALARMS
            && (holds_post || heard.kind != SoundKind::Shot);
        let is_engine = matches!(heard.kind, SoundKind::Engine | SoundKind::Helicopter);
        is_new && is_near && !is_wary && seen.is_none() && !is_engine
    };
    let mut sounds = party.groups.iter().filter_map(|&it| world.get::<Hearing>(it));
    Situation {
        fire: fire.map(|it| it.from),
        quarry: quarry.map(|(_, at, time)| (at, is_in_reach(at, time))),
        sound: sounds.find(is_worth_it).map(|it| it.at),
        is_walking,
        is_stalled,
    }
}
