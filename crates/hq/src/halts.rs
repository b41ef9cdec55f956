//! Orders each convoy vehicle to hold and to resume.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_signals::core::{
    Clock, Directory, InOrder, Label, RegisterState, StableId, Tick, Ticks,
};
use dragnet_signals::{CommandId, CrewAddress, CrewOrder, Directive, Duty, Evidence, News, Status};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::outbox::Transmitter;
use crate::schedule::{HqSystems, Incoming, Intake, IntakeSystems};
use crate::units::{Attended, Unit};
use crate::{Briefing, HoldRules, Why};

/// More than a full budget of groups can send in the time that a sighting is a contact.
const MAX_SIGHTINGS: usize = 4096;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("sightings", Sightings::default())
        .register_state::<LastHalt>("last_halt");
    app.add_systems(Intake, note_sighting.in_set(IntakeSystems::News));
    app.add_systems(Tick, plan_halts.in_set(HqSystems::Halt));
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Sighting {
    evidence: Evidence,
    at: Vec2,
    report: u64,
}

/// Recent sightings, oldest first. They are kept apart from beliefs, which merge them.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Sightings(VecDeque<Sighting>);

/// The last hold or resume given to a crew.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LastHalt {
    id: CommandId,
    issued: Ticks,
    is_hold: bool,
    /// The report behind the last hold.
    pub report: Option<u64>,
}

fn note_sighting(
    (incoming, briefing): (Res<Incoming>, Res<Briefing>),
    units: Query<(Entity, &Unit), Without<Attended>>,
    mut sightings: ResMut<Sightings>,
    mut commands: Commands,
) {
    let Some(News::Sighting { id, seen, .. }) = incoming.0.news else { return };
    let evidence = Evidence { time: seen.time, sighting: id };
    let place = sightings.0.partition_point(|known| known.evidence < evidence);
    sightings.0.insert(place, Sighting { evidence, at: seen.at, report: incoming.0.id });
    if sightings.0.len() > MAX_SIGHTINGS {
        sightings.0.pop_front();
    }
    for (unit, Unit(status)) in &units {
        if status.at.distance(seen.at) <= briefing.hold.contact_range {
            commands.entity(unit).insert(Attended);
        }
    }
}

/// How things stand for one vehicle that may be given orders.
struct Standing<'a> {
    crew: &'a CrewAddress,
    dismounts: bool,
    held_on: Option<Evidence>,
    /// Its newest.
    contact: Option<Sighting>,
    /// Whether the sighting that it is held on is old enough to let it go.
    has_waited: bool,
}

/// `None` unless the status is fresh, and from an original crew that lives and is under way.
fn assess<'a>(
    status: &'a Status,
    sightings: &Sightings,
    now: Ticks,
    rules: &HoldRules,
) -> Option<Standing<'a>> {
    let Duty::Crew { address, is_original: true, dismounts, order } = &status.duty else {
        return None;
    };
    let held_on = match *order {
        CrewOrder::Moving => None,
        CrewOrder::Held(evidence) => Some(evidence),
        CrewOrder::Seating | CrewOrder::Finished => return None,
    };
    let is_recent = |time: Ticks| now - time < rules.contact_time.ticks();
    let mut recent =
        sightings.0.iter().rev().take_while(|sighting| is_recent(sighting.evidence.time));
    (status.strength > 0 && now - status.time <= rules.fresh_time.ticks()).then(|| Standing {
        crew: address,
        dismounts: *dismounts,
        held_on,
        contact: recent
            .find(|sighting| sighting.at.distance(status.at) <= rules.contact_range)
            .copied(),
        has_waited: held_on.is_some_and(|evidence| !is_recent(evidence.time)),
    })
}

impl Standing<'_> {
    /// The hold or resume to give now, with the report behind it. `is_overdue` is said of the `last` one.
    fn next_order(
        &self,
        last: Option<&LastHalt>,
        is_overdue: bool,
    ) -> Option<(Directive, Option<u64>)> {
        // The same order is repeated, at intervals, until a status shows its effect.
        if last.is_some_and(|last| last.is_hold == self.contact.is_some()) && !is_overdue {
            return None;
        }
        let crew = || self.crew.clone();
        match (self.contact, self.held_on) {
            // A resume may be on air, and a hold for this contact must overtake it.
            (Some(Sighting { evidence: on, at, report }), held_on)
                if held_on < Some(on) || last.is_some_and(|last| !last.is_hold) =>
            {
                let near = self.dismounts.then_some(at);
                Some((Directive::Hold { crew: crew(), on, near }, Some(report)))
            }
            (None, Some(on)) if self.has_waited => {
                Some((Directive::Resume { crew: crew(), on }, last.and_then(|last| last.report)))
            }
            _ => None,
        }
    }
}

type Crew<'a> = (&'a StableId, Entity, &'a Label, &'a Unit, Option<&'a LastHalt>);

fn plan_halts(
    crews: Query<Crew, With<Attended>>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut sightings: ResMut<Sightings>,
    mut transmitter: Transmitter,
    mut commands: Commands,
) {
    let (now, rules) = (clock.now(), &briefing.hold);
    let old =
        sightings.0.partition_point(|it| now - it.evidence.time >= rules.contact_time.ticks());
    sightings.0.drain(..old);
    for (_, unit, Label(name), Unit(status), last) in crews.iter().in_order_of(|it| it.0) {
        let standing = assess(status, &sightings, now, rules);
        let Some(standing) = standing.filter(|it| it.contact.is_some() || it.held_on.is_some())
        else {
            commands.entity(unit).remove::<Attended>();
            continue;
        };
        let is_overdue = last.is_some_and(|last| briefing.is_overdue(now - last.issued));
        if let Some((directive, report)) = standing.next_order(last, is_overdue) {
            let is_hold = standing.contact.is_some();
            let why = if is_hold { Why::Contact } else { Why::ContactOver };
            let id = transmitter.issue(name, directive, (why, report));
            commands.entity(unit).insert(LastHalt { id, issued: now, is_hold, report });
        }
    }
}

/// What holds and resumes go by.
#[derive(SystemParam)]
pub(crate) struct Halts<'w, 's> {
    crews: Query<'w, 's, (&'static Unit, Option<&'static LastHalt>)>,
    attended: Query<'w, 's, (), With<Attended>>,
    sightings: Res<'w, Sightings>,
    directory: Res<'w, Directory>,
    briefing: Res<'w, Briefing>,
    clock: Res<'w, Clock>,
}

impl Halts<'_, '_> {
    /// Any contact will do, or a stream of sightings would cancel every hold on air.
    pub fn would_still_hold(&self, crew: &str) -> bool {
        self.standing_of(crew).is_some_and(|(standing, _)| standing.contact.is_some())
    }

    /// A contact always brings a later hold, so being the latest also means that none has come in.
    pub fn would_still_resume(&self, crew: &str, id: CommandId) -> bool {
        self.standing_of(crew).is_some_and(|(standing, last)| {
            standing.has_waited && standing.contact.is_none() && last.is_some_and(|it| it.id == id)
        })
    }

    /// Whether some crew may need an order on any tick.
    pub fn is_attending(&self) -> bool {
        !self.attended.is_empty()
    }

    fn standing_of(&self, crew: &str) -> Option<(Standing<'_>, Option<&LastHalt>)> {
        let (Unit(status), last) = self.crews.get(self.directory.labelled(crew)?).ok()?;
        Some((assess(status, &self.sightings, self.clock.now(), &self.briefing.hold)?, last))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{briefing, patrol_status, seconds};

    const SEEN: Evidence = Evidence { time: Ticks(0), sighting: 1 };

    /// What a crew is told, so many seconds after a sighting that was so many metres from it.
    fn told(order: CrewOrder, (age, away): (f64, f32), last: Option<&LastHalt>) -> Option<&str> {
        let address = CrewAddress { source: "c".into(), index: 0 };
        let duty = Duty::Crew { address, is_original: true, dismounts: false, order };
        let status = Status { duty, ..patrol_status() };
        let sightings =
            Sightings([Sighting { evidence: SEEN, at: Vec2::X * away, report: 7 }].into());
        let standing = assess(&status, &sightings, seconds(age), &briefing().hold)?;
        Some(standing.next_order(last, false)?.0.word())
    }

    #[test]
    fn a_crew_holds_for_a_recent_sighting_nearby() {
        assert_eq!(told(CrewOrder::Moving, (59.0, 400.0), None), Some("hold"));
        assert_eq!(told(CrewOrder::Moving, (59.0, 401.0), None), None);
        assert_eq!(told(CrewOrder::Moving, (60.0, 400.0), None), None);
        assert_eq!(told(CrewOrder::Seating, (1.0, 1.0), None), None);
    }

    #[test]
    fn a_held_crew_resumes_once_the_sighting_is_old_unless_its_status_is_stale() {
        let after = |age| told(CrewOrder::Held(SEEN), (age, 100.0), None);
        assert_eq!([59.0, 60.0, 181.0].map(after), [None, Some("resume"), None]);
    }

    #[test]
    fn a_hold_is_not_repeated_early_but_overtakes_a_resume() {
        let last = |is_hold| LastHalt { id: CommandId(1), issued: Ticks(0), is_hold, report: None };
        assert_eq!(told(CrewOrder::Moving, (1.0, 1.0), Some(&last(true))), None);
        assert_eq!(told(CrewOrder::Held(SEEN), (1.0, 1.0), Some(&last(false))), Some("hold"));
    }
}
