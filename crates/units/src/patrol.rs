//! Patrols, and the errands that HQ sends them on.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, Reason, RegisterState, Sense, SimWorld, StableId, Ticks};
use dragnet_forces::{FieldRules, Group, Members, OnFoot, is_serving};
use dragnet_movement::{Walking, walk_in_file};
use dragnet_radio::{Topic, send_report};
use dragnet_signals::{Command, CommandId, Directive, Duty, News, Sweep};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::reporting::equip;

/// A patrol that stops further than this from its point found no way there.
const REACHED_M: f32 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Patrol>("patrol");
    app.add_systems(Sense, run_errands.in_set(FieldSystems::Units));
}

#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Patrol {
    takes_tasks: bool,
    command: CommandId,
    pub errand: Errand,
    swept: Option<Sweep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    None,
    ToSearch(Vec2),
    Searching { at: Vec2, until: Ticks },
    ToGarrison(Vec2),
    Garrison,
}

impl Patrol {
    pub(crate) fn duty(&self) -> Duty {
        Duty::Patrol { takes_tasks: self.takes_tasks, command: self.command, swept: self.swept }
    }
}

/// Makes a patrol of a group. Nobody inherits the operator's radio.
pub fn make_patrol(world: &mut World, group: Entity, operator: Entity, takes_tasks: bool) {
    world.entity_mut(group).insert(Patrol {
        takes_tasks,
        command: CommandId::default(),
        errand: Errand::None,
        swept: None,
    });
    equip(world, group, world.id_of(operator));
}

pub fn take_errand(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    let is_addressed = world.get::<Group>(group).is_some_and(|group| group.name == command.to);
    let patrol = world
        .get::<Patrol>(group)
        .filter(|patrol| is_addressed && patrol.takes_tasks)
        .ok_or(Reason::Misaddressed)?;
    command.check_currency(patrol.command, world.now())?;
    let (errand, at) = match command.directive {
        Directive::Search { at } => (Errand::ToSearch(at), at),
        Directive::Garrison { at } => (Errand::ToGarrison(at), at),
        Directive::Hold { .. } | Directive::Resume { .. } => return Err(Reason::Misaddressed),
    };
    let (is_repeat, patrol) =
        (patrol.errand == errand, Patrol { command: command.id, errand, ..patrol.clone() });
    world.entity_mut(group).insert(patrol);
    if !is_repeat {
        let (members, speed) = (on_foot(world, group), world.resource::<FieldRules>().patrol_speed);
        walk_in_file(world, &members, at, speed);
    }
    Ok(())
}

fn on_foot(world: &World, group: Entity) -> Vec<Entity> {
    let is_able =
        |member: &Entity| is_serving(world, *member) && world.get::<OnFoot>(*member).is_some();
    let mut members: Vec<Entity> = world.related::<Members>(group).filter(is_able).collect();
    members.sort_by_key(|&member| world.id_of(member));
    members
}

fn run_errands(world: &mut World, patrols: &mut QueryState<(&StableId, Entity, &Patrol)>) {
    let is_walking = |group| {
        world.related::<Members>(group).any(|member| world.get::<Walking>(member).is_some())
    };
    let due =
        patrols.iter(world).sort::<&StableId>().filter(|&(_, group, patrol)| match patrol.errand {
            Errand::ToSearch(_) | Errand::ToGarrison(_) => !is_walking(group),
            Errand::Searching { until, .. } => until <= world.now(),
            Errand::None | Errand::Garrison => false,
        });
    for (group, mut patrol) in
        due.map(|(_, group, patrol)| (group, patrol.clone())).collect::<Vec<_>>()
    {
        let members = on_foot(world, group);
        let is_at = |at: Vec2| {
            members
                .iter()
                .filter_map(|&member| world.get::<OnFoot>(member))
                .any(|stance| stance.at.xz().distance(at) <= REACHED_M)
        };
        patrol.errand = match patrol.errand {
            Errand::ToSearch(at) => Errand::Searching {
                at,
                until: world.now() + world.resource::<FieldRules>().search_time.ticks(),
            },
            Errand::ToGarrison(at) if is_at(at) => Errand::Garrison,
            Errand::Searching { at, .. } | Errand::ToGarrison(at) => {
                let sweep = Sweep {
                    command: patrol.command,
                    at,
                    time: world.now(),
                    was_reached: is_at(at),
                };
                patrol.swept = Some(sweep);
                send_report(world, group, Topic::OtherNews, Some(News::Swept(sweep)), None);
                Errand::None
            }
            other => other,
        };
        if patrol.errand != Errand::None {
            face_all_round(world, &members);
        }
        world.entity_mut(group).insert(patrol);
    }
}

/// Each member takes his own share of the horizon.
fn face_all_round(world: &mut World, members: &[Entity]) {
    let Some(first) =
        members.first().and_then(|&first| world.get::<OnFoot>(first)).map(|stance| stance.heading)
    else {
        return;
    };
    for (place, &member) in members.iter().enumerate() {
        if let Some(mut stance) = world.get_mut::<OnFoot>(member) {
            stance.heading =
                Vec2::from_angle(std::f32::consts::TAU * place as f32 / members.len() as f32)
                    .rotate(first);
        }
    }
}
