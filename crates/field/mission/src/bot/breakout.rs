//! A bot who is an inmate gets behind a warder, and strikes when the others do.

use bevy_ecs::prelude::*;
use dragnet_combat::weapon_range;
use dragnet_core::{Seconds, Ticks};
use dragnet_forces::{Forces, Held, OnFoot, Roster, Side, Tolerated, is_active, is_serving};
use dragnet_movement::Walk;
use glam::{Vec3, Vec3Swizzles};
use rand::RngExt;

use super::memory::Bot;
use super::moment::Moment;

/// They loiter for this long before they make a move.
const LOITERING_S: std::ops::Range<f64> = 10.0..30.0;
/// One who is in place waits this long for the others, and that long for a player to begin.
const PATIENCE: (Seconds, Seconds) = (Seconds(30.0), Seconds(120.0));
/// After so much longer they leave any warder standing.
const GIVING_UP: Seconds = Seconds(45.0);
const BEHIND_M: f32 = 0.9;

impl Bot {
    /// Says whether he is busy with that.
    pub(super) fn break_out(&mut self, moment: &mut Moment) -> bool {
        let Moment { view, brief, person, now, .. } = *moment;
        let roster = moment.roster();
        if brief.takedowns.is_at_it(person) {
            return true;
        } else if !moment.is_in_the_yard() || weapon_range(roster, person).is_some() {
            return false;
        }
        let loitering = moment.streams.at("bots/break", Ticks(0)).random_range(LOITERING_S);
        let begins = *self.breaks_at.get_or_insert(now + Seconds(loitering).ticks());
        let in_the_yard = |side| {
            let is_in = |it: &Entity| {
                roster.read::<OnFoot>(*it).is_some_and(|it| brief.mission.is_in_custody(it.at.xz()))
            };
            Vec::from_iter(
                roster.side(side).into_iter().filter(|&it| is_active(roster, it)).filter(is_in),
            )
        };
        let (inmates, mut warders) = (in_the_yard(Side::Escapees), in_the_yard(Side::Hq));
        warders.retain(|&it| is_serving(roster, it));
        let is_bot = |it: &Entity| moment.bots.contains(it);
        let has_begun =
            inmates.iter().any(|&it| !roster.has::<Tolerated>(it)) || self.told.is_some();
        let has_no_player = inmates.iter().all(is_bot);
        let patience = if has_no_player { PATIENCE.0 } else { PATIENCE.1 }.ticks();
        if now < begins && !has_begun {
            return true;
        } else if now >= begins + patience + GIVING_UP.ticks() || moment.senses.shot_from.is_some()
        {
            return false;
        }
        let is_free =
            |&it: &Entity| !brief.takedowns.is_at_it(it) && weapon_range(roster, it).is_none();
        let free = inmates.iter().copied().filter(is_bot).filter(is_free);
        let pairs = match has_begun {
            true => pair_by_distance(roster, free.collect(), warders),
            false => Vec::from_iter(free.zip(warders)),
        };
        let is_in_place = |&(bot, warder): &(Entity, Entity)| {
            brief.takedowns.plan(roster, bot, Some(&[warder])).is_ok()
        };
        let is_time = has_begun
            || now >= begins + patience
            || (has_no_player && pairs.iter().all(is_in_place));
        let Some(&(_, warder)) = pairs.iter().find(|it| it.0 == person) else {
            return !is_time
                || !pairs.is_empty()
                || inmates.iter().any(|&it| brief.takedowns.is_at_it(it));
        };
        match (brief.takedowns.plan(roster, person, Some(&[warder])), roster.read::<OnFoot>(warder))
        {
            (Ok(seize), _) => moment.intents.extend(is_time.then_some(seize)),
            (_, Some(&OnFoot { at, heading })) => {
                let spot = at - Vec3::new(heading.x, 0.0, heading.y) * BEHIND_M;
                if view
                    .around
                    .gaits
                    .goal_of(person)
                    .is_none_or(|it| it.distance(spot.xz()) > BEHIND_M)
                {
                    moment.intents.push(Walk::up_to(person, spot, view.rules.bot_speed));
                }
            }
            _ => {}
        }
        true
    }
}

/// The nearest pair first, of the warders whom nobody holds. So each bot keeps the man that he stands behind.
fn pair_by_distance(
    roster: &Roster,
    bots: Vec<Entity>,
    warders: Vec<Entity>,
) -> Vec<(Entity, Entity)> {
    let at = |person| roster.read::<OnFoot>(person).map_or(Vec3::ZERO, |it| it.at);
    let loose = warders.into_iter().filter(|&it| !roster.has::<Held>(it));
    let mut all =
        Vec::from_iter(loose.flat_map(|warder| bots.iter().map(move |&bot| (bot, warder))));
    all.sort_by(|a, b| at(a.0).distance(at(a.1)).total_cmp(&at(b.0).distance(at(b.1))));
    let mut pairs: Vec<(Entity, Entity)> = Vec::new();
    for pair in all {
        pairs.extend(pairs.iter().all(|it| it.0 != pair.0 && it.1 != pair.1).then_some(pair));
    }
    pairs
}
