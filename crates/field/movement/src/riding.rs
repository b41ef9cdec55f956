//! Gets people out of vehicles, and soldiers back in.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_forces::{
    Dismounted, Forces, Roster, Seat, SeatedIn, TakeSeat, Unseat, free_seat, hull_distance, locate,
    occupant,
};
use dragnet_map::Solids;
use dragnet_physics::Chassis;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::gaits::Halt;

const DOOR_CLEARANCE_M: f32 = 0.8;
/// Soldiers climb in from within this of the hull.
const TAILGATE_M: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(get_out).add_observer(climb_down).add_observer(climb_in);
}

/// Puts someone who is in a vehicle on the ground at its right-hand side, or at its left if there is more room.
#[derive(Event)]
pub struct GetOut(pub Entity);

/// Puts soldiers on the ground behind their vehicle, in two files. Each remembers his seat.
#[derive(Event)]
pub struct ClimbDown {
    pub soldiers: Vec<Entity>,
    pub vehicle: Entity,
}

/// Puts a soldier back in the seat that he left, or else in any that is free.
#[derive(Event)]
pub struct ClimbIn {
    pub person: Entity,
    pub vehicle: Entity,
}

/// The ground just behind a vehicle, and the way that the vehicle faces.
pub fn tailgate(forces: &impl Forces, vehicle: Entity) -> (Vec3, Vec2) {
    let (at, heading) = locate(forces, vehicle).unwrap_or_default();
    let behind = forces.read::<Chassis>(vehicle).map_or(0.0, |it| it.spec.length / 2.0 + 0.6);
    (at - Vec3::new(heading.x, 0.0, heading.y) * behind, heading)
}

/// Whether a soldier is near enough to his vehicle to climb in.
pub fn is_at_tailgate(forces: &impl Forces, solids: Solids, man: Entity, vehicle: Entity) -> bool {
    is_beside((forces, solids), man, vehicle, TAILGATE_M)
}

pub(crate) fn is_beside(
    (forces, solids): (&impl Forces, Solids),
    person: Entity,
    vehicle: Entity,
    reach: f32,
) -> bool {
    locate(forces, person).is_some_and(|(at, _)| can_touch((forces, solids), at, vehicle, reach))
}

/// Whether a hull is within reach of a point of the ground, with nothing between.
pub fn can_touch(
    (forces, solids): (&impl Forces, Solids),
    at: Vec3,
    vehicle: Entity,
    reach: f32,
) -> bool {
    hull_distance(forces, vehicle, at).is_some_and(|away| away <= reach)
        && locate(forces, vehicle).is_some_and(|(middle, _)| solids.is_in_reach(at, middle))
}

fn get_out(intent: On<GetOut>, roster: Roster, footpaths: Res<Footpaths>, mut commands: Commands) {
    let GetOut(person) = *intent;
    if let Some(&SeatedIn(vehicle)) = roster.read(person)
        && let Some((at, heading)) = locate(&roster, vehicle)
        && let Some(chassis) = roster.read::<Chassis>(vehicle)
    {
        let aside = heading.perp() * (chassis.spec.width / 2.0 + DOOR_CLEARANCE_M);
        let [right, left] = [aside, -aside].map(|side| footpaths.towards(at, at.xz() + side));
        let is_cramped = right.xz().distance(at.xz()) + 0.1 < left.xz().distance(at.xz());
        let above = if is_cramped { left } else { right } + Vec3::Y * 0.1;
        commands.trigger(Unseat { person, above, heading });
    }
}

fn climb_down(
    intent: On<ClimbDown>,
    roster: Roster,
    footpaths: Res<Footpaths>,
    mut commands: Commands,
) {
    let (behind, heading) = tailgate(&roster, intent.vehicle);
    let middle = locate(&roster, intent.vehicle).unwrap_or_default().0;
    for (place, &person) in intent.soldiers.iter().enumerate() {
        let Some(&own) = roster.read::<Seat>(person) else { continue };
        let offset =
            heading.perp() * ((place % 2) as f32 - 0.5) - heading * 0.6 * (place / 2) as f32;
        let above = footpaths.towards(middle, behind.xz() + offset) + Vec3::Y * 0.1;
        commands.trigger(Unseat { person, above, heading: -heading });
        commands.entity(person).insert(Dismounted(own));
    }
}

fn climb_in(intent: On<ClimbIn>, roster: Roster, mut commands: Commands) {
    let ClimbIn { person, vehicle } = *intent;
    commands.trigger(Halt(person));
    commands.entity(person).remove::<Dismounted>();
    let own = roster.read::<Dismounted>(person).map(|left| left.0);
    let own = own.filter(|&own| occupant(&roster, vehicle, own).is_none());
    if let Some(seat) = own.or_else(|| free_seat(&roster, vehicle)) {
        commands.trigger(TakeSeat { person, vehicle, seat });
    }
}
