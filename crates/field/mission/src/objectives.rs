//! Opens objectives in their order, and sees to what follows when one is done.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Log, Sense};
use dragnet_radio::RaiseAlarm;
use dragnet_view::Stage;

use crate::deeds::{Deeds, Done};
use crate::mission::{Mission, Objective};
use crate::progress::{Objectives, State};
use crate::round::{EndRound, RoundSystems, is_under_way};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, follow_objectives.run_if(is_under_way).in_set(RoundSystems::Objectives));
}

fn follow_objectives(
    (mission, mut objectives): (Res<Mission>, ResMut<Objectives>),
    deeds: Deeds,
    mut log: Log,
    mut commands: Commands,
) {
    // Those that need nothing first are open from the round's first moment.
    let first = mission.objectives.iter().enumerate().filter(|it| it.1.after.is_empty());
    first.for_each(|objective| open(objective, &mut objectives, None, &mut log));
    let (team, mut doer) = (deeds.team(), None);
    for (index, objective) in mission.objectives.iter().enumerate() {
        let (progress, name) = (&mut objectives.0[index], || objective.name.clone());
        if let Some(who) = deeds.lost_to(objective).filter(|_| progress.closed().is_none()) {
            let later = (0..mission.objectives.len())
                .filter(|&it| Mission::all_before(&mission.objectives, it).contains(&index));
            let lost: Vec<usize> = later.chain([index]).collect();
            lost.into_iter().for_each(|it| objectives.0[it].state = State::Failed(log.now()));
            log.record(GameEvent::ObjectiveFailed { objective: name(), who: who.to_owned() });
        } else if progress.state == State::Open
            && let Some(done) = deeds.work(&team, (objective, progress), &mut log, &mut commands)
        {
            progress.state = State::Done(log.now());
            progress.waiting.clear();
            log.record(GameEvent::ObjectiveDone { objective: name(), who: done.who.clone() });
            doer = Some(done.who.clone());
            conclude((index, objective), done, &mut commands);
        }
    }
    for objective in mission.objectives.iter().enumerate() {
        open(objective, &mut objectives, doer.as_deref(), &mut log);
    }
}

/// Starts its time once all that comes before it is done, and opens it when that is up.
fn open(
    (index, objective): (usize, &Objective),
    objectives: &mut Objectives,
    doer: Option<&str>,
    log: &mut Log,
) {
    let is_unlocked = objective.after.iter().all(|&earlier| objectives.0[earlier].is_done());
    let (progress, is_flown) = (&mut objectives.0[index], objective.helicopter.is_some());
    if progress.state == State::Locked && is_unlocked {
        progress.state = State::Opening;
        progress.opens = Some(log.now() + objective.opens_in.ticks());
        if let Some(who) = doer.filter(|_| is_flown) {
            log.record(GameEvent::RoundCalled { who: who.to_owned() });
        }
    }
    let is_due = progress.state == State::Opening && progress.opens <= Some(log.now());
    if let Some(site) = progress.sites(objective).first().filter(|_| is_due) {
        progress.state = State::Open;
        log.record(GameEvent::ObjectiveOpened { objective: objective.name.clone() });
        if is_flown {
            log.record(GameEvent::RoundHelicopter { x: site.at.x, z: site.at.y });
        }
    }
}

fn conclude((index, objective): (usize, &Objective), done: Done, commands: &mut Commands) {
    let Done { at, present, .. } = done;
    if objective.has_alarm {
        let name = objective.name.clone();
        commands.trigger(RaiseAlarm { objective: index, name, at });
    }
    if let Some(outcome) = objective.ends.clone() {
        let escaped =
            if Stage::of_outcome(&outcome) == Stage::Escape { present } else { Vec::new() };
        commands.trigger(EndRound { outcome, escaped });
    }
}
