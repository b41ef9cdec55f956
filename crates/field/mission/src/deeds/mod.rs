//! What it takes to do an open objective: to stay, to destroy, to carry or to free.

mod charges;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Directory, Event, Label, Log, Seconds, SimWorld, StableId, Ticks};
use dragnet_forces::{Forces, OnFoot, Person, Roster, is_at_large, locate};
use dragnet_physics::Condition;
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::progress::{Load, Progress, State};
use crate::{Bot, Deed, Mission, Objective, Objectives, RoundRules};

/// A charge is set, and a dropped thing is taken up, from within this.
const REACH_M: f32 = 5.0;

#[derive(SystemParam)]
pub(crate) struct Deeds<'w, 's> {
    people: Query<'w, 's, (&'static StableId, Entity, &'static Person, Has<Bot>)>,
    roster: Roster<'w, 's>,
    directory: Res<'w, Directory>,
    rules: Res<'w, RoundRules>,
}

pub(crate) struct Escapee<'a> {
    id: StableId,
    entity: Entity,
    name: &'a str,
    at: Vec3,
    life: Life,
    is_on_foot: bool,
    is_bot: bool,
}

/// Who did an objective and where, and all who were there.
pub(crate) struct Done {
    pub who: String,
    pub at: Vec2,
    pub present: Vec<Entity>,
}

impl Escapee<'_> {
    fn can_work(&self) -> bool {
        self.life == Life::Active && self.is_on_foot
    }

    fn is_within(&self, radius: f32, place: Vec2) -> bool {
        self.can_work() && self.at.xz().distance(place) <= radius
    }
}

pub(crate) fn is_destroyed(forces: &impl Forces, target: Entity) -> bool {
    forces.read(target) == Some(&Condition::Destroyed) || forces.read(target) == Some(&Life::Dead)
}

impl Deeds<'_, '_> {
    /// In order of ID.
    pub fn team(&self) -> Vec<Escapee<'_>> {
        let escapees = self.people.iter().filter(|found| found.2.character.is_none());
        let described = escapees.filter_map(|(&id, entity, _, is_bot)| {
            Some(Escapee {
                id,
                entity,
                name: &self.roster.read::<Label>(entity)?.0,
                at: locate(&self.roster, entity)?.0,
                life: *self.roster.read(entity)?,
                is_on_foot: self.roster.read::<OnFoot>(entity).is_some(),
                is_bot,
            })
        });
        let mut team: Vec<_> = described.collect();
        team.sort_by_key(|escapee| escapee.id);
        team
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
                self.set_charges(team, (objective, progress), &targets, log);
                self.set_off_charges(progress, log.now(), commands);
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
        let present = team.iter().filter(|it| it.is_within(objective.radius, at));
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
                team.iter().any(|it| it.name == name && it.is_within(objective.radius, site))
            };
            objective.bring.iter().all(is_there)
        };
        let sites: Vec<Vec2> = progress.places(objective).into_iter().filter(has_all).collect();
        let is_there =
            |it: &Escapee| sites.iter().any(|&site| it.is_within(objective.radius, site));
        // Bots do not leave at once without a player who may yet come.
        let is_awaited = |it: &Escapee| !it.is_bot && it.life == Life::Active && !is_there(it);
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
pub fn drop_loads(world: &mut World, person: Entity) {
    let (Some(id), Some((at, _))) = (world.id_of(person), locate(world, person)) else { return };
    for index in 0..world.resource::<Objectives>().0.len() {
        let progress = &mut world.resource_mut::<Objectives>().into_inner().0[index];
        if progress.state == State::Open && progress.load == Load::Carried(id) {
            progress.load = Load::Dropped(at.xz());
            let objective = world.resource::<Mission>().objectives[index].name.clone();
            world.record(Event::ObjectiveDropped {
                objective,
                who: world.label_of(person).to_owned(),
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
                log.record(Event::ObjectiveDropped { objective, who });
            }
            return is_at(carrier, objective.radius).then_some(carrier);
        }
    };
    progress.load = Load::Carried(taker.id);
    progress.waiting.clear();
    log.record(Event::ObjectiveTaken {
        objective: objective.name.clone(),
        who: taker.name.to_owned(),
    });
    None
}

/// Keeps count of who is there, and gives the first who has been for long enough without a break.
fn stayed<'a>(
    team: &'a [Escapee],
    progress: &mut Progress,
    now: Ticks,
    is_there: impl Fn(&Escapee) -> bool,
    stay: impl Fn(&Escapee) -> Seconds,
) -> Option<&'a Escapee<'a>> {
    let since = |id| progress.waiting.get(&id).copied().unwrap_or(now);
    progress.waiting =
        team.iter().filter(|it| is_there(it)).map(|it| (it.id, since(it.id))).collect();
    team.iter().find(|it| {
        progress.waiting.get(&it.id).is_some_and(|&since| now - since >= stay(it).ticks())
    })
}

/// Those who are up come before the rest.
fn nearest<'a>(
    among: impl Iterator<Item = &'a Escapee<'a>>,
    places: &[Vec2],
) -> Option<&'a Escapee<'a>> {
    let away = |it: &Escapee| {
        places.iter().map(|place| place.distance(it.at.xz())).fold(f32::MAX, f32::min)
    };
    let is_down = |it: &Escapee| it.life != Life::Active;
    among.min_by(|a, b| is_down(a).cmp(&is_down(b)).then(away(a).total_cmp(&away(b))))
}
