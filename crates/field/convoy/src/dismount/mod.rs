//! A truck's infantry: out in two teams on a hold, and back to their seats on a resume.

mod positions;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Event, FieldSystems, InOrder, RegisterState, Sense, SimWorld, StableId, TICKS_PER_SECOND, Ticks,
};
use dragnet_forces::{
    Dismounted, InfantryRules, OnFoot, Seat, SeatedIn, driver_seat, is_at_large, is_serving,
    is_stopped, locate, occupant, seat,
};
use dragnet_journey::{convoy_order_of, infantry_of};
use dragnet_movement::{Walking, climb_down, halt, is_at_tailgate, tailgate, walk_to, walk_up_to};
use dragnet_perception::is_glance_tick;
use dragnet_view::OrderState;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

const TEAMS: [&str; 2] = ["cover", "flank"];
/// A later hold moves the teams only if its position is this far from the one that they went by.
const NEW_THREAT_M: f32 = 60.0;
const FLANKED_DEGREES: u32 = 45;
const ABREAST_M: f32 = 3.0;
/// Someone who is not on his way back is called again this often.
const RECALL_TICKS: u64 = 5 * TICKS_PER_SECOND;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Squad>("squad");
    app.add_systems(Sense, lead_squads.run_if(is_glance_tick).in_set(FieldSystems::Dismount));
}

/// On a crew whose infantry have been told of a threat.
#[derive(Component, Clone, Serialize, Deserialize)]
struct Squad {
    /// As the last hold gave it.
    threat: Vec2,
    phase: Phase,
    teams: [Vec<StableId>; 2],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Phase {
    /// They do not get out again before that time, so a string of contacts does not have them in and out.
    Aboard {
        rested: Ticks,
    },
    Out {
        against: Vec2,
        has_flanked: bool,
    },
    Returning,
}

/// Call it when a crew has obeyed a hold that gives a position.
pub(crate) fn note_threat(world: &mut World, group: Entity, threat: Vec2) {
    let fresh =
        Squad { threat, phase: Phase::Aboard { rested: Ticks(0) }, teams: Default::default() };
    world.entity_mut(group).entry().or_insert(fresh).get_mut().threat = threat;
}

fn lead_squads(world: &mut World, squads: &mut QueryState<(&StableId, Entity, &Squad)>) {
    let all =
        squads.iter(world).in_order_of(|it| it.0).map(|(_, group, squad)| (group, squad.clone()));
    for (group, mut squad) in all.collect::<Vec<_>>() {
        let order = convoy_order_of(world, group)
            .and_then(|(_, it)| Some((it.state(), it.vehicle_in(world)?)));
        match order.filter(|(state, _)| !state.has_ended()) {
            Some((state, truck)) => {
                squad.lead(world, (group, truck), state == OrderState::Held);
                world.entity_mut(group).insert(squad);
            }
            None => _ = world.entity_mut(group).remove::<Squad>(),
        }
    }
}

impl Squad {
    fn lead(&mut self, world: &mut World, (group, truck): (Entity, Entity), is_held: bool) {
        match (self.phase, is_held) {
            (Phase::Aboard { rested }, true)
                if rested <= world.now() && is_stopped(world, truck) =>
            {
                self.get_out(world, group, truck);
                self.deploy(world, truck);
            }
            (Phase::Aboard { .. }, _) => {}
            (Phase::Out { against, has_flanked }, true)
                if against.distance(self.threat) < NEW_THREAT_M =>
            {
                self.face_threat(world);
                let has_flanked = has_flanked || self.report_flank(world, truck).is_some();
                self.phase = Phase::Out { against, has_flanked };
            }
            (_, true) => self.deploy(world, truck),
            (Phase::Out { .. }, false) => {
                self.phase = Phase::Returning;
                self.recall(world, truck, true);
            }
            (Phase::Returning, false) if self.is_gathered(world, truck) => {
                self.get_in(world, truck)
            }
            (Phase::Returning, false) if world.now().0.is_multiple_of(RECALL_TICKS) => {
                self.recall(world, truck, false)
            }
            (Phase::Returning, false) => {}
        }
    }

    /// Those of a team who are neither dead nor taken.
    fn team(&self, world: &World, team: usize) -> Vec<Entity> {
        let members = self.teams[team].iter().filter_map(|&id| world.entity_of(id));
        members.filter(|&member| is_at_large(world, member)).collect()
    }

    fn everyone(&self, world: &World) -> Vec<Entity> {
        [self.team(world, 0), self.team(world, 1)].concat()
    }

    fn get_out(&mut self, world: &mut World, group: Entity, truck: Entity) {
        let mut infantry = infantry_of(world, group);
        // One of them may have taken the wheel.
        infantry.retain(|&man| {
            is_serving(world, man)
                && world.get::<SeatedIn>(man).is_some_and(|seated| seated.0 == truck)
                && world.get::<Seat>(man).copied() != driver_seat(world, truck)
        });
        climb_down(world, &infantry, truck);
        let (cover, flank) = infantry.split_at(infantry.len().div_ceil(2));
        self.teams =
            [cover, flank].map(|team| team.iter().filter_map(|&man| world.id_of(man)).collect());
        self.announce(world, truck, |who, team, size| Event::TeamDismounted { who, team, size });
    }

    fn deploy(&mut self, world: &mut World, truck: Entity) {
        let cover = positions::cover(world, tailgate(world, truck).0.xz(), self.threat);
        let speed = world.resource::<InfantryRules>().speed;
        for (team, at) in
            [cover, positions::flank(world, cover, self.threat)].into_iter().enumerate()
        {
            let (members, across) =
                (self.team(world, team), (self.threat - at).normalize_or_zero().perp());
            for (place, &man) in members.iter().enumerate() {
                let along = (place as f32 - (members.len() - 1) as f32 / 2.0) * ABREAST_M;
                walk_to(world, man, at + across * along, speed);
            }
        }
        self.phase = Phase::Out { against: self.threat, has_flanked: false };
    }

    fn face_threat(&self, world: &mut World) {
        for man in self.everyone(world) {
            let has_arrived = world.get::<Walking>(man).is_none() && is_serving(world, man);
            if let Some(mut stance) = world.get_mut::<OnFoot>(man).filter(|_| has_arrived) {
                stance.heading = (self.threat - stance.at.xz()).normalize_or(stance.heading);
            }
        }
    }

    /// Says so once the flankers stand well round from the covering team, as seen from the threat.
    fn report_flank(&self, world: &mut World, truck: Entity) -> Option<()> {
        let bearing = |team: usize| {
            let offsets = self
                .team(world, team)
                .into_iter()
                .filter_map(|man| Some(locate(world, man)?.0.xz() - self.threat));
            offsets.sum::<Vec2>().try_normalize()
        };
        self.team(world, 1).iter().all(|&man| world.get::<Walking>(man).is_none()).then_some(())?;
        let degrees = bearing(0)?.angle_to(bearing(1)?).abs().to_degrees() as u32;
        (degrees >= FLANKED_DEGREES).then_some(())?;
        world.record(Event::TeamFlanked { who: world.label_of(truck).to_owned(), degrees });
        Some(())
    }

    fn recall(&self, world: &mut World, truck: Entity, even_the_walking: bool) {
        let (to, speed) = (tailgate(world, truck).0, world.resource::<InfantryRules>().speed);
        for man in self.everyone(world) {
            let is_idle = world.get::<Walking>(man).is_none() && !is_at_tailgate(world, man, truck);
            if is_serving(world, man) && (even_the_walking || is_idle) {
                walk_up_to(world, man, to, speed);
            }
        }
    }

    /// They board together, so a hold that comes meanwhile finds them all still out.
    fn is_gathered(&self, world: &World, truck: Entity) -> bool {
        self.everyone(world)
            .into_iter()
            .all(|man| is_serving(world, man) && is_at_tailgate(world, man, truck))
    }

    fn get_in(&mut self, world: &mut World, truck: Entity) {
        for man in self.everyone(world) {
            halt(world, man);
            let own = world.entity_mut(man).take::<Dismounted>().map(|left| left.0);
            if let Some(own) = own.filter(|&own| occupant(world, truck, own).is_none()) {
                seat(world, man, truck, own);
            }
        }
        self.announce(world, truck, |who, team, size| Event::TeamReboarded { who, team, size });
        self.phase = Phase::Aboard {
            rested: world.now() + world.resource::<InfantryRules>().rest_time.ticks(),
        };
    }

    fn announce(
        &self,
        world: &mut World,
        truck: Entity,
        event: fn(String, &'static str, usize) -> Event,
    ) {
        for (team, name) in TEAMS.into_iter().enumerate() {
            let size = self.team(world, team).len();
            if size > 0 {
                world.record(event(world.label_of(truck).to_owned(), name, size));
            }
        }
    }
}
