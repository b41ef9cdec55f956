//! Inmates. Soldiers leave one alone while he is in the yard and has done nothing.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, Sense, StableId};
use dragnet_forces::{Arms, Forces, OnFoot, Roster, Tolerated};
use dragnet_movement::Working;
use dragnet_perception::Lookout;
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::mission::Mission;
use crate::round::RoundSystems;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Inmate>("inmate").add_observer(admit).add_observer(mark);
    let is_any_unmarked = |inmates: Query<&Inmate>| inmates.iter().any(|it| !it.is_marked);
    app.add_systems(Sense, judge_inmates.run_if(is_any_unmarked).in_set(RoundSystems::Custody));
}

/// On an escapee who began in the yard.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Inmate {
    /// Whether he has attacked, armed himself or been seen outside.
    is_marked: bool,
}

/// Makes a new escapee an inmate, if he stands in the yard.
#[derive(Event)]
pub struct Admit(pub Entity);

/// Ends the soldiers' patience with an inmate, for good.
#[derive(Event)]
pub(crate) struct Mark(pub Entity);

fn is_armed(roster: &Roster, person: Entity) -> bool {
    Arms::of(roster, person).or_else(|| Arms::heavy(roster, person)).is_some()
}

fn admit(intent: On<Admit>, roster: Roster, mission: Res<Mission>, mut commands: Commands) {
    let Admit(person) = *intent;
    if roster.read::<OnFoot>(person).is_some_and(|it| mission.is_in_custody(it.at.xz())) {
        let is_marked = is_armed(&roster, person);
        commands.entity(person).insert(Inmate { is_marked }).insert_if(Tolerated, || !is_marked);
    }
}

fn mark(intent: On<Mark>, mut inmates: Query<&mut Inmate>, mut commands: Commands) {
    if let Ok(mut inmate) = inmates.get_mut(intent.0) {
        inmate.is_marked = true;
        commands.entity(intent.0).remove::<Tolerated>();
    }
}

/// One who slips out, or works at the fence, and is back unseen is an inmate like any other.
fn judge_inmates(
    mut inmates: Query<(&StableId, Entity, &mut Inmate, Option<&Working>)>,
    (roster, lookouts): (Roster, Query<&Lookout>),
    mission: Res<Mission>,
    mut commands: Commands,
) {
    for (&id, person, mut inmate, work) in inmates.iter_mut().filter(|it| !it.2.is_marked) {
        inmate.is_marked =
            is_armed(&roster, person) || lookouts.iter().any(|it| it.has_noticed(id));
        let is_inside =
            roster.read::<OnFoot>(person).is_some_and(|it| mission.is_in_custody(it.at.xz()));
        match (is_inside && work.is_none() && !inmate.is_marked, roster.has::<Tolerated>(person)) {
            (true, false) => _ = commands.entity(person).insert(Tolerated),
            (false, true) => _ = commands.entity(person).remove::<Tolerated>(),
            _ => {}
        }
    }
}
