//! What a group says about itself: its status, its losses, and who has come round.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, FieldSystems, RegisterState, Sense, StableId};
use dragnet_forces::{
    Arms, CameRound, CrewOf, FieldRules, Forces, MemberOf, Roster, Unmissed, is_active, is_serving,
    locate, members_of,
};
use dragnet_perception::{Glancing, is_anyones_turn};
use dragnet_radio::{SendReport, Topic};
use dragnet_signals::{Ammunition, Duty, Kit, News, Observation, Status, Tasking};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::looks::Looks;
use crate::party::{Parties, Party, speaker_of};
use crate::rules::UnitRules;
use crate::unit::{Unit, Units};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Reporter>("reporter").register_state::<Outfit>("outfit");
    app.add_observer(answer).add_observer(report_sighting).add_observer(send_status);
    app.add_observer(report_assault);
    app.add_systems(Sense, report.run_if(is_anyones_turn).in_set(FieldSystems::Report));
}

#[derive(Component, Default, Serialize, Deserialize)]
pub struct Reporter {
    last: Option<Status>,
    /// Members whose loss has been called in.
    losses: usize,
}

/// On a group. The plugin of each thing in it keeps that up to date, and its statuses tell HQ.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Outfit(pub Kit);

/// Has a group send a status at once.
#[derive(Event)]
pub struct ReportStatus(pub Entity);

#[derive(Event)]
pub(crate) struct ReportSighting {
    pub group: Entity,
    pub target: StableId,
    pub news: News,
}

/// A group of an [`Assigned`](crate::Assigned) unit wants to send its status. The plugin that leads
/// it knows its duty, and so carries this out with a [`SendStatus`].
#[derive(Event, Clone, Copy)]
pub struct StatusWanted {
    pub group: Entity,
    sighting: Option<(StableId, News)>,
}

#[derive(Event)]
pub struct SendStatus(pub StatusWanted, pub Option<Status>);

impl Reporter {
    /// What it last told HQ of its duty.
    pub fn told(&self) -> Option<&Duty> {
        self.last.as_ref().map(|status| &status.duty)
    }

    /// Has it report at its next glance.
    pub fn fall_due(&mut self) {
        self.last = None;
    }
}

/// Lets a system work out what a group would say now. That is `None` if nobody is left to say it.
#[derive(SystemParam)]
pub struct Statuses<'w, 's> {
    pub parties: Parties<'w, 's>,
    looks: Query<'w, 's, &'static Looks>,
    outfits: Query<'w, 's, &'static Outfit>,
}

impl Statuses<'_, '_> {
    /// Of itself alone.
    pub fn of_group(&self, group: Entity, duty: Duty) -> Option<Status> {
        let roster = &self.parties.journeys.roster;
        let crew = roster.sorted(members_of(roster, group).filter(|&it| is_serving(roster, it)));
        let vehicle = roster.read::<CrewOf>(group).map(|own| own.0);
        let at = locate(roster, *crew.first()?)?.0.xz();
        Some(self.status((&[group], &crew, vehicle.as_slice()), at, duty))
    }

    fn of_unit(&self, group: Entity, unit: &Unit) -> Option<Status> {
        let party = Party::of(&self.parties, unit);
        speaker_of(party.roster(), [group].into_iter())?;
        let parts = (&party.groups[..], &party.people[..], &party.vehicles[..]);
        let status = self.status(parts, party.position()?, unit_duty(unit, &self.parties.rules));
        let vehicle = party.drivable.first().and_then(|&it| party.locate(it));
        Some(Status { vehicle, reserve: unit.reserve, ..status })
    }

    fn status(
        &self,
        (groups, people, vehicles): (&[Entity], &[Entity], &[Entity]),
        at: Vec2,
        duty: Duty,
    ) -> Status {
        let arms = |holders: &[Entity]| {
            Vec::from_iter(
                holders.iter().filter_map(|&it| Arms::of(&self.parties.journeys.roster, it)),
            )
        };
        let rounds = |arms: &[Arms]| arms.iter().map(Arms::rounds).fold(0, u32::saturating_add);
        let (small_arms, guns) = (arms(people), arms(vehicles));
        let lacking = small_arms.iter().map(Arms::lacking).sum();
        let ammunition =
            Ammunition { small_arms: rounds(&small_arms), mounted: rounds(&guns), lacking };
        // A column's vehicles all see much the same, so the first that has looked speaks for them.
        let looks = self.looks.iter_many(groups).map(|it| &it.0).find(|it| !it.is_empty());
        let (time, looks) = (self.parties.clock.now(), looks.cloned().unwrap_or_default());
        let kit = self.outfits.iter_many(groups).map(|it| it.0).fold(Kit::default(), Kit::and);
        Status {
            time,
            at,
            strength: people.len(),
            ammunition,
            duty,
            looks,
            vehicle: None,
            kit,
            reserve: None,
        }
    }
}

fn unit_duty(unit: &Unit, rules: &UnitRules) -> Duty {
    Duty::Unit {
        takes_tasks: !unit.stays,
        is_motorised: unit.formation.is_some(),
        has_standing_order: unit.standing_order.is_some(),
        tasking: match (unit.is_tasked, unit.has_own_duty(rules)) {
            (false, _) => Tasking::Own,
            (true, false) => Tasking::Tasked,
            (true, true) => Tasking::Borrowed,
        },
        command: unit.command,
        swept: unit.swept,
    }
}

fn answer(intent: On<ReportStatus>, units: Units, statuses: Statuses, mut commands: Commands) {
    let wanted = StatusWanted { group: intent.0, sighting: None };
    if units.reports_for_itself(wanted.group) {
        commands.trigger(wanted);
    } else if let Some(unit) = units.of(wanted.group) {
        commands.trigger(SendStatus(wanted, statuses.of_unit(wanted.group, unit)));
    }
}

/// At road speed, the last status of a group that reports for itself is soon too far behind to judge a contact by.
fn report_sighting(intent: On<ReportSighting>, units: Units, mut commands: Commands) {
    let ReportSighting { group, target, news } = *intent;
    let wanted = StatusWanted { group, sighting: Some((target, news)) };
    match units.reports_for_itself(group) {
        true => commands.trigger(wanted),
        false => commands.trigger(SendStatus(wanted, None)),
    }
}

fn send_status(
    mut intent: On<SendStatus>,
    mut reporters: Query<&mut Reporter>,
    mut commands: Commands,
) {
    let (StatusWanted { group, sighting }, status) = (intent.0, intent.1.take());
    if let Some((target, news)) = sighting {
        commands
            .trigger(SendReport { status, ..SendReport::of(group, Topic::Target(target), news) });
    } else if let (Some(sent), Ok(mut reporter)) = (&status, reporters.get_mut(group)) {
        reporter.last = Some(Status { looks: Vec::new(), ..sent.clone() });
        commands.trigger(SendReport { group, topic: Topic::Status, news: None, status });
    }
}

fn report_assault(woke: On<CameRound>, roster: Roster, mut commands: Commands) {
    let CameRound(man, time) = *woke;
    if let (Some(&MemberOf(group)), Some((at, _))) = (roster.read(man), locate(&roster, man)) {
        let news = News::Assault(Observation { at: at.xz(), time });
        commands.trigger(SendReport::of(group, Topic::OtherNews, news));
    }
}

/// Calls in any new loss, and sends a status if one is due.
fn report(
    mut reporters: Query<&mut Reporter>,
    (roster, units, glancing): (Roster, Units, Res<Glancing>),
    (rules, clock): (Res<FieldRules>, Res<Clock>),
    mut commands: Commands,
) {
    let (roster, time) = (&roster, clock.now());
    for &group in &glancing.0 {
        let Ok(mut reporter) = reporters.get_mut(group) else { continue };
        let is_due = reporter
            .last
            .as_ref()
            .is_none_or(|last| time - last.time >= rules.status_interval.ticks());
        let is_lost = |&it: &Entity| !is_active(roster, it) && !roster.has::<Unmissed>(it);
        let losses = members_of(roster, group).filter(is_lost).count();
        if !is_due && losses == reporter.losses {
            continue;
        }
        let first = members_of(roster, group)
            .filter(|&it| is_serving(roster, it))
            .min_by_key(|&it| roster.id(it));
        let Some(((at, _), unit)) = first.and_then(|it| locate(roster, it)).zip(units.of(group))
        else {
            continue;
        };
        if losses > std::mem::replace(&mut reporter.losses, losses) {
            let news = News::Distress(Observation { at: at.xz(), time });
            commands.trigger(SendReport::of(group, Topic::OtherNews, news));
        }
        let speaks = || speaker_of(roster, unit.groups_in(roster)) == Some(group);
        if is_due && (units.reports_for_itself(group) || speaks()) {
            commands.trigger(ReportStatus(group));
        }
    }
}
