//! Counts the inmates, and tells HQ by the guardroom's radio if any are missing.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, GameEvent, RegisterState, Seconds, Sense, Ticks};
use dragnet_forces::{
    CameRound, Forces, Group, MemberOf, OnFoot, Roster, Side, is_serving, locate,
};
use dragnet_perception::Lookout;
use dragnet_radio::FixedRadios;
use dragnet_signals::{News, Observation};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::custody::Inmate;
use crate::mission::{Custody, GUARDROOM, Mission};
use crate::round::RoundSystems;

/// Guards who have cause count so soon, and then that often.
const AT_ONCE: Seconds = Seconds(10.0);
const ROUSED: Seconds = Seconds(60.0);

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("roll_call", RollCall::default()).add_observer(rouse_on_waking);
    app.add_systems(Sense, call_the_roll.run_if(may_be_due).in_set(RoundSystems::RollCall));
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct RollCall {
    last: Ticks,
    /// As the last one found.
    missing: usize,
    /// When the number of those who were missing was last lower.
    last_there: Ticks,
    /// When the guards first had cause.
    roused: Option<Ticks>,
}

impl RollCall {
    fn due(&self, period: Ticks) -> Ticks {
        let early = self.roused.map(|it| match it >= self.last {
            true => it + AT_ONCE.ticks(),
            false => self.last + ROUSED.ticks(),
        });
        early.into_iter().fold(self.last + period, Ticks::min)
    }
}

/// Until they are roused, guards may find cause at any tick.
fn may_be_due(mission: Res<Mission>, roll: Res<RollCall>, clock: Res<Clock>) -> bool {
    let is_due =
        |it: &Custody| roll.roused.is_none() || clock.now() >= roll.due(it.roll_call.ticks());
    mission.custody.as_ref().is_some_and(is_due)
}

/// Up or not, in order of ID.
fn guards_of(custody: &Custody, roster: &Roster) -> Vec<Entity> {
    let there = roster.all::<OnFoot>().filter(|it| custody.is_post(it.1.at.xz()));
    roster.sorted(there.map(|it| it.0).filter(|&it| roster.read(it) == Some(&Side::Hq)))
}

fn rouse_on_waking(
    woke: On<CameRound>,
    (roster, mission): (Roster, Res<Mission>),
    clock: Res<Clock>,
    mut roll: ResMut<RollCall>,
) {
    if mission.custody.as_ref().is_some_and(|it| guards_of(it, &roster).contains(&woke.0)) {
        roll.roused.get_or_insert(clock.now());
    }
}

/// A compound with no guards has staff of its own. In one whose guards are all down, nobody counts.
fn call_the_roll(
    (roster, mission): (Roster, Res<Mission>),
    (inmates, lookouts): (Query<Entity, With<Inmate>>, Query<&Lookout>),
    mut roll: ResMut<RollCall>,
    mut radios: FixedRadios,
) {
    let (Some(custody), now) = (&mission.custody, radios.log.now()) else { return };
    let guards = guards_of(custody, &roster);
    let serving = guards.iter().filter(|&&it| is_serving(&roster, it));
    let mut groups = serving.filter_map(|&it| Some(roster.read::<MemberOf>(it)?.0));
    if lookouts.iter_many(groups.clone()).any(Lookout::has_noticed_anything) {
        roll.roused.get_or_insert(now);
    }
    let counter = groups.next().and_then(|it| roster.read::<Group>(it));
    let is_able =
        (counter.is_some() || guards.is_empty()) && !radios.is_busy(GUARDROOM, &custody.name);
    if now < roll.due(custody.roll_call.ticks()) || !is_able {
        return;
    }
    let places = inmates.iter().filter_map(|it| locate(&roster, it));
    let missing = places.filter(|it| !custody.contains(it.0.xz())).count();
    if missing > roll.missing {
        let by =
            counter.map_or_else(|| format!("{GUARDROOM}/{}", custody.name), |it| it.name.clone());
        radios.log.record(GameEvent::BreakFound { by, missing });
        roll.last_there = roll.last;
    }
    // It is sent each time, since the last may have been jammed.
    if missing.max(roll.missing) > 0 {
        let counted = Observation { at: custody.centre, time: roll.last_there };
        let news = News::Missing { count: missing, counted, yard: custody.half_size };
        radios.send_news((GUARDROOM, &custody.name), custody.centre, news);
    }
    (roll.last, roll.missing) = (now, missing);
}
