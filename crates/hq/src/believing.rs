//! Beliefs begin with a report, and end with another or by growing too wide.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{
    Directory, GameEvent, InOrder, Log, RegisterState, StableId, Tick, Ticks,
};
use dragnet_signals::{News, Report};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::belief::Checked;
use crate::breakout::Breakout;
use crate::doctrine::landing_site_near;
use crate::schedule::{HqSystems, Incoming, Intake, IntakeSystems, is_whole_second};
use crate::units::Unit;
use crate::{Belief, BeliefRules, Briefing};

/// Reports of a stopped escapee that are this near one another are of one man.
const SAME_MAN_M: f32 = 0.5;
/// A dog, a roll call and an informer are nearly as sure as eyes, but nobody is sent to pursue a man who is not in sight.
const TRAIL_SHARE: f32 = 0.99;
/// A trail shows a heading. Until a second report shows his speed, it is taken to be this.
const USUAL_SPEED: f32 = 2.8;
const MOST_STOPPED: usize = 256;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Belief>("belief").register_state::<Checked>("checked");
    app.insert_state_resource("stopped", Stopped::default());
    app.add_systems(Intake, revise_beliefs.in_set(IntakeSystems::News));
    app.add_systems(Tick, retire_wide_beliefs.run_if(is_whole_second).in_set(HqSystems::Review));
}

/// Where escapees have been reported dead or taken, oldest first.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Stopped(VecDeque<Vec2>);

impl Stopped {
    /// Says whether it is news.
    fn note(&mut self, at: Vec2) -> bool {
        let is_new = !self.0.iter().any(|known| known.distance(at) <= SAME_MAN_M);
        if is_new {
            self.0.push_back(at);
            self.0.drain(..self.0.len().saturating_sub(MOST_STOPPED));
        }
        is_new
    }
}

/// What a report does to a list of beliefs, by their indices in it.
#[derive(Debug)]
enum Revision {
    Update(usize, Belief),
    Add { replaces: Option<usize>, new: Belief },
}

fn revise_beliefs(
    (incoming, briefing): (Res<Incoming>, Res<Briefing>),
    (beliefs, units): (Query<(&StableId, Entity, &Belief)>, Query<&Unit>),
    (mut stopped, mut directory): (ResMut<Stopped>, ResMut<Directory>),
    (mut breakout, mut log): (ResMut<Breakout>, Log),
    mut commands: Commands,
) {
    let Some(lead) = lead_in(&incoming.0, &briefing) else { return };
    let reporter = directory.labelled(&incoming.0.from).and_then(|unit| units.get(unit).ok());
    let lead = Belief { seen_from: reporter.map(|unit| unit.0.at), ..lead };
    let found: Vec<_> = beliefs.iter().in_order_of(|it| it.0).collect();
    let held: Vec<Belief> = found.iter().map(|it| *it.2).collect();
    let revision = match incoming.0.news {
        Some(News::Stopped(seen)) if !stopped.note(seen.at) => None,
        Some(News::Stopped(seen)) => {
            breakout.note_stopped(seen, MOST_STOPPED);
            account_for(&held, lead, log.now(), &briefing.belief)
        }
        Some(News::Missing { count, .. }) if count <= breakout.missing => None,
        // What they left behind them is found again and again.
        Some(News::Gap(seen) | News::Body(seen)) if breakout.is_scene(seen.at) => None,
        Some(News::Trail { .. }) => follow_trail(&held, lead, log.now(), &briefing.belief),
        _ => believe(&held, lead, log.now(), &briefing.belief),
    };
    match revision {
        Some(Revision::Update(index, belief)) => _ = commands.entity(found[index].1).insert(belief),
        Some(Revision::Add { replaces, new }) => {
            if let Some((id, entity, old)) = replaces.map(|index| found[index]) {
                let [x, z] = old.seen.at.to_array();
                log.record(GameEvent::BeliefSuperseded { belief: id.0, x, z, report: new.report });
                commands.entity(entity).despawn();
            }
            let (id, [x, z]) = (directory.issue(), new.seen.at.to_array());
            let (belief, report) = (id.0, new.report);
            log.record(match incoming.0.news {
                Some(News::Stopped(_)) => GameEvent::BeliefClosed { belief, x, z, report },
                _ => GameEvent::BeliefNew { belief, x, z, report },
            });
            commands.spawn((id, new));
        }
        None => {}
    }
}

fn retire_wide_beliefs(
    beliefs: Query<(&StableId, Entity, &Belief)>,
    briefing: Res<Briefing>,
    mut log: Log,
    mut commands: Commands,
) {
    let (now, rules) = (log.now(), &briefing.belief);
    let wide = beliefs.iter().filter(|it| it.2.radius(now, rules) > rules.max_radius);
    for (id, entity, held) in wide.in_order_of(|it| it.0) {
        let [x, z] = held.seen.at.to_array();
        log.record(GameEvent::BeliefRetired { belief: id.0, x, z, report: held.report });
        commands.entity(entity).despawn();
    }
}

/// The belief that a report alone would give.
fn lead_in(report: &Report, briefing: &Briefing) -> Option<Belief> {
    let rules = &briefing.belief;
    let clue = |seen| Belief {
        seen,
        sureness: rules.clue_confidence,
        is_mounted: false,
        velocity: None,
        report: report.id,
        heads: 0,
        seen_from: None,
        spread: 0.0,
    };
    let sighting = |seen| Belief { sureness: rules.sighting_confidence, ..clue(seen) };
    let sound = |heard, spread: f32| Belief {
        sureness: rules.sound_confidence,
        spread: spread.clamp(1.0, rules.max_radius / 2.0),
        ..clue(heard)
    };
    Some(match report.news? {
        News::Sighting { seen, is_mounted, heads, .. } => {
            Belief { is_mounted, heads, ..sighting(seen) }
        }
        News::Alarm { raised, .. } => sighting(raised),
        News::Body(seen) | News::Distress(seen) | News::Gap(seen) | News::Assault(seen) => {
            clue(seen)
        }
        News::Tip { seen, spread } => {
            Belief { sureness: TRAIL_SHARE * rules.sighting_confidence, ..sound(seen, spread) }
        }
        News::Missing { count, counted, .. } => Belief {
            sureness: TRAIL_SHARE * rules.sighting_confidence,
            heads: count,
            ..clue(counted)
        },
        News::Sound { heard, spread, is_engine } => {
            Belief { is_mounted: is_engine, ..sound(heard, spread) }
        }
        // Where it only flies past, there is nobody to look for.
        News::Helicopter { heard, spread } => {
            landing_site_near(briefing, heard.at, spread).map(|_| sound(heard, spread))?
        }
        News::Trail { passed, heading } => Belief {
            sureness: TRAIL_SHARE * rules.sighting_confidence,
            velocity: heading.map(|it| it.normalize_or_zero() * USUAL_SPEED),
            ..clue(passed)
        },
        News::Stopped(seen) => Belief { sureness: 0.0, ..clue(seen) },
        News::Wreck(_) | News::Swept(_) | News::RadioLost(_) => return None,
    })
}

/// Takes one man off the belief that he belongs to. With the last, `closed` supersedes it.
fn account_for(
    held: &[Belief],
    closed: Belief,
    now: Ticks,
    rules: &BeliefRules,
) -> Option<Revision> {
    let is_his = |it: &Belief| {
        !it.is_closed() && it.accounts_for(&Belief { sureness: it.sureness, ..closed }, now, rules)
    };
    let (index, his) = least_by(held, is_his, |it| it.seen.at.distance(closed.seen.at))?;
    if his.heads > 1 {
        return Some(Revision::Update(index, Belief { heads: his.heads - 1, ..*his }));
    }
    // Whoever was seen after he was stopped is someone else.
    (his.seen.time <= closed.seen.time)
        .then_some(Revision::Add { replaces: Some(index), new: closed })
}

/// A trail carries on the belief of whoever could have walked there, however far outside its circle.
fn follow_trail(
    held: &[Belief],
    lead: Belief,
    now: Ticks,
    rules: &BeliefRules,
) -> Option<Revision> {
    let away = |it: &Belief| it.seen.at.distance(lead.seen.at);
    let apart = |it: &Belief| it.time_apart(&lead).seconds() as f32;
    let could_be =
        |it: &Belief| away(it) <= rules.nearby + it.spread + rules.foot_speed * apart(it);
    let Some((index, old)) = least_by(held, could_be, away) else {
        return believe(held, lead, now, rules);
    };
    if old.is_closed() && lead.seen.time > old.seen.time {
        return believe(held, lead, now, rules);
    }
    let is_timed = old.spread == 0.0 && away(old) <= 2.0 * rules.nearby && apart(old) > 0.0;
    let speed = if is_timed { (away(old) / apart(old)).min(rules.foot_speed) } else { USUAL_SPEED };
    let velocity = lead.velocity.map(|it| it / USUAL_SPEED * speed);
    (lead.seen.time > old.seen.time)
        .then_some(Revision::Update(index, Belief { velocity, heads: old.heads, ..lead }))
}

fn believe(held: &[Belief], lead: Belief, now: Ticks, rules: &BeliefRules) -> Option<Revision> {
    let is_same_man = |it: &Belief| it.accounts_for(&lead, now, rules);
    match least_by(held, is_same_man, |it| it.seen.at.distance(lead.seen.at)) {
        Some((_, old)) if !lead.supersedes(old, now, rules) => None,
        Some((index, old)) => Some(match old.continued_by(&lead, rules) {
            Some(continued) => Revision::Update(index, continued),
            None => {
                // Those who were with him before are still at large.
                let new = Belief { heads: lead.heads.max(old.heads), ..lead };
                Revision::Add { replaces: Some(index), new }
            }
        }),
        None if held.len() < rules.limit => Some(Revision::Add { replaces: None, new: lead }),
        None => {
            let (index, faintest) = least_by(held, |_| true, |it| it.confidence(now, rules))?;
            (lead.confidence(now, rules) > faintest.confidence(now, rules))
                .then_some(Revision::Add { replaces: Some(index), new: lead })
        }
    }
}

fn least_by(
    beliefs: &[Belief],
    counts: impl Fn(&Belief) -> bool,
    measure: impl Fn(&Belief) -> f32,
) -> Option<(usize, &Belief)> {
    let counted = beliefs.iter().enumerate().filter(|it| counts(it.1));
    counted.min_by(|a, b| measure(a.1).total_cmp(&measure(b.1)))
}

#[cfg(test)]
mod tests {
    use super::Revision::{Add, Update};
    use super::*;
    use crate::testing::{briefing, seconds, sighting};

    fn seen(x: f32, time: f64) -> Belief {
        lead_in(&sighting(Vec2::X * x, seconds(time)), &briefing()).unwrap()
    }

    #[test]
    fn a_sighting_continues_a_fresh_belief_replaces_an_old_one_and_leaves_a_far_one() {
        let (held, rules) = ([seen(0.0, 0.0)], briefing().belief);
        let after = |x, time| believe(&held, seen(x, time), seconds(time), &rules).unwrap();
        let walking = Some(Vec2::X * 2.0);
        assert!(matches!(after(20.0, 10.0), Update(0, it) if it.velocity == walking));
        assert!(matches!(after(20.0, 40.0), Add { replaces: Some(0), .. }));
        assert!(matches!(after(500.0, 10.0), Add { replaces: None, .. }));
    }

    #[test]
    fn at_the_limit_only_a_surer_lead_replaces_the_faintest_belief() {
        let held = [seen(0.0, 50.0), seen(3000.0, 0.0)];
        let (now, rules) = (seconds(60.0), BeliefRules { limit: 2, ..briefing().belief });
        let with =
            |sureness| believe(&held, Belief { sureness, ..seen(-3000.0, 60.0) }, now, &rules);
        assert!(matches!(with(1.0), Some(Add { replaces: Some(1), .. })));
        assert!(with(0.5).is_none());
    }

    #[test]
    fn a_belief_is_closed_when_its_last_man_is_stopped() {
        let stopped = Belief { sureness: 0.0, heads: 0, ..seen(10.0, 5.0) };
        let of = |heads, time| {
            let held = [Belief { heads, ..seen(0.0, time) }];
            account_for(&held, stopped, seconds(9.0), &briefing().belief)
        };
        assert!(matches!(of(2, 0.0), Some(Update(0, it)) if it.heads == 1));
        assert!(matches!(of(1, 0.0), Some(Add { replaces: Some(0), new }) if new.is_closed()));
        assert!(of(1, 8.0).is_none());
    }
}
