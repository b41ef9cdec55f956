//! Puts another of the crew behind the gun when the gunner falls.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, RegisterState, Seconds, Sense, Ticks};
use dragnet_forces::{
    CrewOf, Forces, ManningGun, Occupants, Roster, Seat, TakeSeat, has_gun, is_active, is_serving,
    seat_spec,
};
use dragnet_perception::{Glancing, is_anyones_turn};
use serde::{Deserialize, Serialize};

use crate::turret::aim_turrets;

const CHANGING_PLACES: Seconds = Seconds(5.0);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<GunRelief>("gun_relief");
    app.add_systems(
        Sense,
        relieve_gunners.run_if(is_anyones_turn).before(aim_turrets).in_set(FieldSystems::Aim),
    );
}

/// On a vehicle whose gunner is being replaced: when the new one is at the gun.
#[derive(Component, Serialize, Deserialize)]
struct GunRelief(Ticks);

fn relieve_gunners(
    (crews, reliefs): (Query<&CrewOf>, Query<&GunRelief>),
    (roster, glancing, clock): (Roster, Res<Glancing>, Res<Clock>),
    mut commands: Commands,
) {
    for &CrewOf(vehicle) in crews.iter_many(&glancing.0) {
        match (fallen_and_relief(&roster, vehicle), reliefs.get(vehicle).ok()) {
            (None, None) => {}
            (None, Some(_)) => _ = commands.entity(vehicle).remove::<GunRelief>(),
            (Some(_), None) => {
                commands.entity(vehicle).insert(GunRelief(clock.now() + CHANGING_PLACES.ticks()));
            }
            (Some([(fallen, gun), (relief, own)]), Some(due)) if due.0 <= clock.now() => {
                commands.entity(vehicle).remove::<GunRelief>();
                commands.entity(fallen).insert(own).remove::<ManningGun>();
                commands.trigger(TakeSeat { person: relief, vehicle, seat: gun });
                commands.entity(relief).insert(ManningGun);
            }
            _ => {}
        }
    }
}

/// Each with his seat. The driver keeps the wheel.
fn fallen_and_relief(roster: &Roster, vehicle: Entity) -> Option<[(Entity, Seat); 2]> {
    let occupants = roster.read::<Occupants>(vehicle)?;
    let first = |is_meant: &dyn Fn(Entity) -> bool| {
        let seated = occupants.iter().filter(|&it| is_meant(it));
        seated.filter_map(|it| Some((it, *roster.read::<Seat>(it)?))).min_by_key(|it| it.1.0)
    };
    let is_spare =
        |it| is_serving(roster, it) && seat_spec(roster, it).is_some_and(|it| !it.is_crews());
    Some([first(&|it| !is_active(roster, it) && has_gun(roster, it))?, first(&is_spare)?])
}
