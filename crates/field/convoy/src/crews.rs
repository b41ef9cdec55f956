//! A group's part in a convoy, and what it tells HQ of that.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{AddView, FieldSystems, Sense, TickSystems};
use dragnet_forces::{CrewOf, Forces, Group, Record, Seat, kind_of};
use dragnet_journey::{Carries, Journeys, OrderOf, VehicleOrder};
use dragnet_perception::{Glancing, is_anyones_turn};
use dragnet_signals::{CrewAddress, Duty, Status};
use dragnet_units::{Reporter, SendStatus, StatusWanted, Statuses};

use crate::convoy::{Convoy, Tactics};
use crate::release::change_of_crew;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(send_status).add_view::<ConvoyCrews>();
    let system = note_new_orders.run_if(is_anyones_turn);
    app.add_systems(
        Sense,
        system.after(FieldSystems::Round).before(FieldSystems::Report).in_set(TickSystems::Field),
    );
}

/// Lets a system ask about convoys' crews.
#[derive(SystemParam)]
pub struct ConvoyCrews<'w, 's> {
    statuses: Statuses<'w, 's>,
    convoys: Query<'w, 's, &'static Convoy>,
}

impl ConvoyCrews<'_, '_> {
    pub(crate) fn journeys(&self) -> &Journeys<'_, '_> {
        &self.statuses.parties.journeys
    }

    /// The order of a crew's vehicle and its convoy, while that is the order that it was dispatched with.
    pub(crate) fn order_of(&self, group: Entity) -> Option<(Entity, &VehicleOrder, &Convoy)> {
        let (entity, order) = self.journeys().order_of_crew(group)?;
        Some((entity, order, self.convoys.get(self.journeys().journey_of(entity)?.0).ok()?))
    }

    /// By the group's ledger record, and the order's place in its convoy.
    pub(crate) fn address(&self, order: Entity, group: Entity) -> Option<CrewAddress> {
        let journeys = self.journeys();
        let Record::Convoy { source } = &journeys.roster.read::<Group>(group)?.record else {
            return None;
        };
        let index =
            journeys.orders_of(journeys.journey_of(order)?.0).position(|it| it.0 == order)?;
        Some(CrewAddress { source: source.clone(), index })
    }

    /// Those of a crew who get out on a hold: all who were given neither the wheel nor a gun, if the
    /// convoy's tactics say so and there are enough for two teams.
    pub(crate) fn infantry_of(&self, group: Entity) -> Vec<Entity> {
        let roster = &self.journeys().roster;
        let listed = || {
            let (_, order, _) =
                self.order_of(group).filter(|it| it.2.tactics == Tactics::Dismount)?;
            let seats = &kind_of(roster, order.vehicle_in(roster)?)?.seats;
            let posts = order.crew.iter().filter(|(_, Seat(seat))| !seats[*seat].is_crews());
            Some(posts.filter_map(|post| roster.find(post.0)).collect::<Vec<_>>())
        };
        listed().filter(|infantry| infantry.len() >= 2).unwrap_or_default()
    }

    /// What a crew would say now. `None` if nobody is left to say it.
    pub fn status_of(&self, group: Entity) -> Option<Status> {
        let (entity, order, _) = self.order_of(group)?;
        let duty = Duty::Crew {
            address: self.address(entity, group)?,
            is_original: change_of_crew(&self.journeys().roster, order).is_none(),
            dismounts: !self.infantry_of(group).is_empty(),
            order: order.as_reported(),
        };
        self.statuses.of_group(group, duty)
    }
}

fn send_status(wanted: On<StatusWanted>, crews: ConvoyCrews, mut commands: Commands) {
    if crews.order_of(wanted.group).is_some() {
        commands.trigger(SendStatus(*wanted, crews.status_of(wanted.group)));
    }
}

/// HQ hears at once when a crew's order has changed.
fn note_new_orders(
    mut crews: Query<(&CrewOf, &mut Reporter)>,
    (vehicles, orders): (Query<&Carries>, Query<(&VehicleOrder, &OrderOf)>),
    (convoys, glancing): (Query<(), With<Convoy>>, Res<Glancing>),
) {
    let mut due = crews.iter_many_mut(&glancing.0);
    while let Some((&CrewOf(vehicle), mut reporter)) = due.fetch_next() {
        if let Some(&Duty::Crew { order: told, .. }) = reporter.told()
            && let Ok(own) = vehicles.get(vehicle)
            && orders
                .iter_many(own.iter())
                .any(|(order, of)| convoys.contains(of.0) && order.as_reported() != told)
        {
            reporter.fall_due();
        }
    }
}
