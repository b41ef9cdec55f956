//! A truck's infantry: out in two teams on a hold, and back to their seats on a resume.

mod positions;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, FieldSystems, GameEvent, InOrder, Intents, RegisterState, Sense, SimCommands, StableId,
    Ticks,
};
use dragnet_forces::{Forces, Roster, carrier_of, driver_of, is_at_large, is_serving, locate};
use dragnet_movement::{Face, Gaits, Walk, is_at_tailgate, tailgate};
use dragnet_perception::is_glance_tick;
use dragnet_units::{Team, Terrain, dismount, is_recall_due, remount};
use dragnet_view::OrderState;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::crews::ConvoyCrews;

/// A later hold moves the teams only if its position is this far from the one that they went by.
const NEW_THREAT_M: f32 = 60.0;
const FLANKED_DEGREES: u32 = 45;
const ABREAST_M: f32 = 3.0;
pub(super) fn plugin(app: &mut App) {
    app.register_state::<Squad>("squad").add_observer(note_threat);
    app.add_systems(Sense, lead_squads.run_if(is_glance_tick).in_set(FieldSystems::Dismount));
}

/// On a crew whose infantry have been told of a threat.
#[derive(Component, Serialize, Deserialize)]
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

/// A crew has obeyed a hold that gives a position.
#[derive(Event)]
pub(crate) struct NoteThreat(pub Entity, pub Vec2);

/// What a squad goes by at one glance.
struct Moment<'a> {
    roster: &'a Roster<'a, 'a>,
    gaits: &'a Gaits<'a, 'a>,
    terrain: &'a Terrain<'a>,
    truck: Entity,
    now: Ticks,
}

fn note_threat(intent: On<NoteThreat>, mut commands: Commands) {
    let NoteThreat(group, threat) = *intent;
    let fresh =
        Squad { threat, phase: Phase::Aboard { rested: Ticks(0) }, teams: Default::default() };
    commands.entity(group).entry().or_insert(fresh).and_modify(move |mut it| it.threat = threat);
}

fn lead_squads(
    mut squads: Populated<(&StableId, Entity, &mut Squad)>,
    (crews, gaits): (ConvoyCrews, Gaits),
    (terrain, clock): (Terrain, Res<Clock>),
    mut commands: Commands,
) {
    let roster = &crews.journeys().roster;
    for (_, group, mut squad) in squads.iter_mut().in_order_of(|it| it.0) {
        let order = crews.order_of(group).map(|it| it.1).filter(|it| !it.state.has_ended());
        let Some((state, truck)) = order.and_then(|it| Some((it.state, it.vehicle_in(roster)?)))
        else {
            commands.entity(group).remove::<Squad>();
            continue;
        };
        let moment = Moment { roster, gaits: &gaits, terrain: &terrain, truck, now: clock.now() };
        commands.decide(|intents| {
            squad.lead(&moment, state == OrderState::Held, || crews.infantry_of(group), intents)
        });
    }
}

impl Squad {
    fn lead(
        &mut self,
        moment: &Moment,
        is_held: bool,
        infantry: impl Fn() -> Vec<Entity>,
        intents: &mut Intents,
    ) {
        let &Moment { roster, truck, now, .. } = moment;
        let [cover, flank] = self.living(roster);
        match (self.phase, is_held) {
            (Phase::Aboard { rested }, true) if rested <= now => {
                self.get_out(moment, infantry(), intents)
            }
            (Phase::Aboard { .. }, _) => {}
            (Phase::Out { against, has_flanked }, true)
                if against.distance(self.threat) < NEW_THREAT_M =>
            {
                let standing = cover
                    .iter()
                    .chain(&flank)
                    .filter(|&&it| !moment.gaits.is_walking(it) && is_serving(roster, it));
                intents.extend(standing.map(|&man| Face::towards(man, self.threat)));
                let angle = self.flank_angle(moment, [&cover, &flank]).filter(|_| !has_flanked);
                intents.extend(angle.map(|degrees| GameEvent::TeamFlanked {
                    who: roster.name(truck).to_owned(),
                    degrees,
                }));
                self.phase = Phase::Out { against, has_flanked: has_flanked || angle.is_some() };
            }
            (_, true) => self.deploy(moment, intents),
            (Phase::Out { .. }, false) => {
                self.phase = Phase::Returning;
                recall(moment, cover.into_iter().chain(flank), intents);
            }
            (Phase::Returning, false)
                if remount(
                    (roster, moment.terrain.footpaths.solids()),
                    truck,
                    &named(&cover, &flank),
                    intents,
                ) =>
            {
                self.phase =
                    Phase::Aboard { rested: now + moment.terrain.infantry.rest_time.ticks() };
            }
            (Phase::Returning, false) => {
                let is_idle = |&man: &Entity| {
                    !moment.gaits.is_walking(man)
                        && !is_at_tailgate(roster, moment.terrain.footpaths.solids(), man, truck)
                };
                recall(
                    moment,
                    cover.into_iter().chain(flank).filter(|it| is_recall_due(now) && is_idle(it)),
                    intents,
                );
            }
        }
    }

    /// Those of each team who are neither dead nor taken.
    fn living(&self, roster: &Roster) -> [Vec<Entity>; 2] {
        self.teams.each_ref().map(|team| {
            team.iter()
                .filter_map(|&id| roster.find(id))
                .filter(|&it| is_at_large(roster, it))
                .collect()
        })
    }

    fn get_out(&mut self, moment: &Moment, mut infantry: Vec<Entity>, intents: &mut Intents) {
        let &Moment { roster, truck, .. } = moment;
        // One of them may have taken the wheel.
        infantry.retain(|&man| {
            is_serving(roster, man)
                && carrier_of(roster, man) == truck
                && driver_of(roster, truck) != Some(man)
        });
        let (cover, flank) = infantry.split_at(infantry.len().div_ceil(2));
        if dismount(roster, truck, &named(cover, flank), intents) {
            self.teams =
                [cover, flank].map(|team| team.iter().filter_map(|&man| roster.id(man)).collect());
            self.deploy(moment, intents);
        }
    }

    fn deploy(&mut self, &Moment { roster, terrain, truck, .. }: &Moment, intents: &mut Intents) {
        let cover = positions::cover(terrain, tailgate(roster, truck).0.xz(), self.threat);
        for (men, at) in
            self.living(roster).iter().zip([cover, positions::flank(terrain, cover, self.threat)])
        {
            let across = (self.threat - at).normalize_or_zero().perp();
            for (place, &man) in men.iter().enumerate() {
                let along = (place as f32 - (men.len() - 1) as f32 / 2.0) * ABREAST_M;
                intents.push(Walk::to(man, at + across * along, terrain.infantry.speed));
            }
        }
        self.phase = Phase::Out { against: self.threat, has_flanked: false };
    }

    /// The degrees between the teams as seen from the threat, once the flankers stand well round.
    fn flank_angle(&self, moment: &Moment, [cover, flank]: [&[Entity]; 2]) -> Option<u32> {
        let bearing = |team: &[Entity]| {
            let offsets = team
                .iter()
                .filter_map(|&man| Some(locate(moment.roster, man)?.0.xz() - self.threat));
            offsets.sum::<Vec2>().try_normalize()
        };
        let degrees = bearing(cover)?.angle_to(bearing(flank)?).abs().to_degrees() as u32;
        (degrees >= FLANKED_DEGREES && !flank.iter().any(|&man| moment.gaits.is_walking(man)))
            .then_some(degrees)
    }
}

fn named<'a>(cover: &'a [Entity], flank: &'a [Entity]) -> [Team<'a>; 2] {
    [("cover", cover), ("flank", flank)]
}

fn recall(
    &Moment { roster, terrain, truck, .. }: &Moment,
    men: impl Iterator<Item = Entity>,
    intents: &mut Intents,
) {
    let run_back = |man| Walk::up_to(man, tailgate(roster, truck).0, terrain.infantry.speed);
    intents.extend(men.filter(|&man| is_serving(roster, man)).map(run_back));
}
