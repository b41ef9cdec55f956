//! What it takes to do an open objective: to stay, to destroy, to carry or to free.

mod charges;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Directory, GameEvent, Label, Log, Seconds, Ticks};
use dragnet_forces::{Forces, OnFoot, Roster, Side, Surrendered, is_at_large, locate};
use dragnet_movement::Footpaths;
use dragnet_view::Life;
use glam::{Vec2, Vec3Swizzles};

use self::charges::{set_charges, set_off_charges};
use self::team::{Escapee, REACH_M, is_destroyed, nearest, stayed};
use crate::bot::Bot;
use crate::mission::{Deed, Mission, Objective};
use crate::progress::{Load, Objectives, Progress, State};
use crate::rules::RoundRules;

pub(crate) mod team;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(drop_loads).add_observer(charges::blow_up);
}

#[derive(SystemParam)]
pub(crate) struct Deeds<'w, 's> {
    bots: Query<'w, 's, (), With<Bot>>,
    roster: Roster<'w, 's>,
    directory: Res<'w, Directory>,
    rules: Res<'w, RoundRules>,
    footpaths: Res<'w, Footpaths>,
}

/// Who did an objective and where, and all who were there.
pub(crate) struct Done {
    pub who: String,
    pub at: Vec2,
    pub present: Vec<Entity>,
}

impl Deeds<'_, '_> {
    /// In order of ID.
    pub fn team(&self) -> Vec<Escapee<'_>> {
        let described = self.roster.side(Side::Escapees).into_iter().filter_map(|entity| {
            Some(Escapee {
                id: self.roster.id(entity)?,
                entity,
                has_surrendered: self.roster.has::<Surrendered>(entity),
                name: &self.roster.read::<Label>(entity)?.0,
                at: locate(&self.roster, entity)?.0,
                life: *self.roster.read(entity)?,
                is_on_foot: self.roster.read::<OnFoot>(entity).is_some(),
                is_bot: self.bots.contains(entity),
                solids: self.footpaths.solids(),
            })
        });
        described.collect()
    }

    /// Someone whom it needs alive, and who is dead.
    pub fn lost_to<'a>(&self, objective: &'a Objective) -> Option<&'a str> {
        let mut needed = objective.captives().iter().chain(&objective.bring).map(String::as_str);
        needed.find(|name| {
            self.directory.labelled(name).is_some_and(|it| is_destroyed(&self.roster, it))
        })
    }

    pub fn work(
        &self,
        team: &[Escapee],
        (objective, progress): (&Objective, &mut Progress),
        log: &mut Log,
        commands: &mut Commands,
    ) -> Option<Done> {
        let places = progress.places(objective);
        let doer = match &objective.deed {
            Deed::Reach => self.reach(team, (objective, progress), log.now()),
            Deed::Carry(_) => carry(team, (objective, progress), log),
            Deed::Destroy(names) => {
                let targets: Vec<_> = names.iter().map(|it| self.directory.labelled(it)).collect();
                set_charges(
                    (&self.roster, &self.rules),
                    team,
                    (objective, progress),
                    &targets,
                    log,
                );
                set_off_charges(&self.roster, progress, log.now(), commands);
                let is_done =
                    targets.iter().all(|it| it.is_some_and(|it| is_destroyed(&self.roster, it)));
                let last = progress.charges.values().max_by_key(|charge| charge.goes_off);
                let setter = team.iter().find(|it| last.is_some_and(|last| last.set_by == it.id));
                setter.or_else(|| nearest(team.iter(), &places)).filter(|_| is_done)
            }
            Deed::Free(names) => {
                let is_free = |name| {
                    self.directory.labelled(name).is_some_and(|it| is_at_large(&self.roster, it))
                };
                let rescuers = team.iter().filter(|it| names.iter().all(|name| name != it.name));
                nearest(rescuers, &places).filter(|_| names.iter().all(|name| is_free(name)))
            }
        }?;
        // Nobody stays for these two, so the site is that of the deed and not that of the doer.
        let scene = match &objective.deed {
            Deed::Destroy(names) | Deed::Free(names) => {
                locate(&self.roster, self.directory.labelled(names.last()?)?)
                    .map_or(doer.at, |it| it.0)
            }
            _ => doer.at,
        };
        let away = |place: &Vec2| place.distance(scene.xz());
        let at =
            progress.places(objective).into_iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
        let present = team.iter().filter(|it| it.is_present(objective.radius, at));
        Some(Done { who: doer.name.to_owned(), at, present: present.map(|it| it.entity).collect() })
    }

    fn reach<'a>(
        &self,
        team: &'a [Escapee],
        (objective, progress): (&Objective, &mut Progress),
        now: Ticks,
    ) -> Option<&'a Escapee<'a>> {
        let has_all = |&site: &Vec2| {
            let is_there = |name| {
                team.iter().any(|it| it.name == name && it.is_present(objective.radius, site))
            };
            objective.bring.iter().all(is_there)
        };
        let sites: Vec<Vec2> = progress.places(objective).into_iter().filter(has_all).collect();
        let is_there =
            |it: &Escapee| sites.iter().any(|&site| it.is_within(objective.radius, site));
        // Bots do not leave at once without a player who may yet come.
        let is_awaited = |it: &Escapee| {
            !it.is_bot
                && it.life == Life::Active
                && !sites.iter().any(|&site| it.is_present(objective.radius, site))
        };
        let is_held_up = objective.ends.is_some() && team.iter().any(is_awaited);
        let stay = |it: &Escapee| {
            Seconds(
                objective.stay.0
                    + if it.is_bot && is_held_up { self.rules.bots_wait.0 } else { 0.0 },
            )
        };
        stayed(team, progress, now, is_there, stay)
    }
}

/// Leaves what someone carries where he is, before he is taken from there.
#[derive(Event)]
pub struct DropLoads(pub Entity);

fn drop_loads(
    intent: On<DropLoads>,
    roster: Roster,
    (mission, mut objectives): (Res<Mission>, ResMut<Objectives>),
    mut log: Log,
) {
    let Some((id, (at, _))) = roster.id(intent.0).zip(locate(&roster, intent.0)) else { return };
    for (objective, progress) in mission.objectives.iter().zip(&mut objectives.0) {
        if progress.state == State::Open && progress.load == Load::Carried(id) {
            progress.load = Load::Dropped(at.xz());
            log.record(GameEvent::ObjectiveDropped {
                objective: objective.name.clone(),
                who: roster.name(intent.0).to_owned(),
            });
        }
    }
}

/// Whoever has brought it to its destination. It lies where its carrier falls.
fn carry<'a>(
    team: &'a [Escapee],
    (objective, progress): (&Objective, &mut Progress),
    log: &mut Log,
) -> Option<&'a Escapee<'a>> {
    let places = progress.places(objective);
    let is_at = |it: &Escapee, radius| places.iter().any(|&place| it.is_within(radius, place));
    let taker = match progress.load {
        Load::AtItsSite => {
            stayed(team, progress, log.now(), |it| is_at(it, objective.radius), |_| objective.stay)?
        }
        Load::Dropped(_) => team.iter().find(|it| is_at(it, REACH_M))?,
        Load::Carried(id) => {
            let carrier = team.iter().find(|it| it.id == id)?;
            if carrier.life != Life::Active {
                progress.load = Load::Dropped(carrier.at.xz());
                let (objective, who) = (objective.name.clone(), carrier.name.to_owned());
                log.record(GameEvent::ObjectiveDropped { objective, who });
            }
            return is_at(carrier, objective.radius).then_some(carrier);
        }
    };
    progress.load = Load::Carried(taker.id);
    progress.waiting.clear();
    log.record(GameEvent::ObjectiveTaken {
        objective: objective.name.clone(),
        who: taker.name.to_owned(),
    });
    None
}
