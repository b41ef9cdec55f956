//! Lets one function read people and vehicles, either from the whole world or through queries.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Directory, Label, StableId};
use dragnet_physics::{Chassis, Condition, Motion};
use dragnet_view::Life;

use crate::{
    Catalog, Conspicuity, Gaze, Inventory, Kinds, Loaded, ManningGun, MemberOf, Members, Occupants,
    OnFoot, Person, PlayerControlled, Posture, Seat, SeatedIn, Turret, Vehicle,
};

/// Somewhere that one kind of component can be read from.
pub trait Reads<C> {
    fn component(&self, entity: Entity) -> Option<&C>;
}

impl<C: Component> Reads<C> for World {
    fn component(&self, entity: Entity) -> Option<&C> {
        self.get(entity)
    }
}

macro_rules! roster {
    ($($field:ident: $component:ty,)*) => {
        /// Who and what is in the world. Actions read it from the `World`, and systems from a [`Roster`].
        pub trait Forces: $(Reads<$component> +)* Sized {
            fn catalog(&self) -> &Catalog;
            fn find(&self, id: StableId) -> Option<Entity>;

            fn read<C>(&self, entity: Entity) -> Option<&C>
            where
                Self: Reads<C>,
            {
                self.component(entity)
            }
        }

        /// Read-only access to people, groups and vehicles.
        #[derive(SystemParam)]
        pub struct Roster<'w, 's> {
            kinds: Res<'w, Kinds>,
            directory: Res<'w, Directory>,
            $($field: Query<'w, 's, &'static $component>,)*
        }

        $(impl Reads<$component> for Roster<'_, '_> {
            fn component(&self, entity: Entity) -> Option<&$component> {
                self.$field.get(entity).ok()
            }
        })*
    };
}

roster! {
    ids: StableId,
    labels: Label,
    people: Person,
    lives: Life,
    players: PlayerControlled,
    stances: OnFoot,
    riders: SeatedIn,
    seats: Seat,
    gunners: ManningGun,
    groups: MemberOf,
    members: Members,
    vehicles: Vehicle,
    occupants: Occupants,
    motions: Motion,
    chassis: Chassis,
    conditions: Condition,
    turrets: Turret,
    inventories: Inventory,
    loads: Loaded,
    postures: Posture,
    gazes: Gaze,
    conspicuities: Conspicuity,
}

impl Forces for World {
    fn catalog(&self) -> &Catalog {
        &self.resource::<Kinds>().0
    }

    fn find(&self, id: StableId) -> Option<Entity> {
        self.resource::<Directory>().entity(id)
    }
}

impl Forces for Roster<'_, '_> {
    fn catalog(&self) -> &Catalog {
        &self.kinds.0
    }

    fn find(&self, id: StableId) -> Option<Entity> {
        self.directory.entity(id)
    }
}
