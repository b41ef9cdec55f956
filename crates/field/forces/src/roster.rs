//! Lets one function read people and vehicles, either from the whole world or through queries.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Directory, Label, StableId};
use dragnet_physics::{Chassis, Condition, Motion};
use dragnet_view::Life;

use crate::aircraft::Aircraft;
use crate::catalog::{Catalog, Kinds};
use crate::components::*;
use crate::inventory::Inventory;

/// Somewhere that one kind of component can be read from.
pub trait Reads<C> {
    fn component(&self, entity: Entity) -> Option<&C>;
}

impl<C: Component> Reads<C> for World {
    fn component(&self, entity: Entity) -> Option<&C> {
        self.get(entity)
    }
}

/// A [`Roster`] can go through all components of one kind.
pub trait Lists<C: 'static> {
    fn list(&self) -> impl Iterator<Item = (Entity, &C)>;
}

macro_rules! roster {
    ($($field:ident: $component:ty,)*) => {
        /// Who and what is in the world. Actions read it from the `World`, and systems from a [`Roster`].
        pub trait Forces: $(Reads<$component> +)* Sized {
            fn catalog(&self) -> &Catalog;
            fn directory(&self) -> &Directory;
            fn skill(&self) -> Skill;

            fn read<C>(&self, entity: Entity) -> Option<&C>
            where
                Self: Reads<C>,
            {
                self.component(entity)
            }

            fn has<C>(&self, entity: Entity) -> bool
            where
                Self: Reads<C>,
            {
                self.read::<C>(entity).is_some()
            }

            fn find(&self, id: StableId) -> Option<Entity> {
                self.directory().entity(id)
            }

            fn id(&self, entity: Entity) -> Option<StableId> {
                self.read(entity).copied()
            }

            /// Empty for an entity that has no label.
            fn name(&self, entity: Entity) -> &str {
                self.read::<Label>(entity).map_or("", |label| &label.0)
            }
        }

        /// Read-only access to people, groups and vehicles.
        #[derive(SystemParam)]
        pub struct Roster<'w, 's> {
            kinds: Res<'w, Kinds>,
            directory: Res<'w, Directory>,
            skill: Res<'w, Skill>,
            $($field: Query<'w, 's, (Entity, &'static $component)>,)*
        }

        $(impl Reads<$component> for Roster<'_, '_> {
            fn component(&self, entity: Entity) -> Option<&$component> {
                self.$field.get(entity).ok().map(|found| found.1)
            }
        }

        impl Lists<$component> for Roster<'_, '_> {
            fn list(&self) -> impl Iterator<Item = (Entity, &$component)> {
                self.$field.iter()
            }
        })*
    };
}

roster! {
    ids: StableId,
    labels: Label,
    people: Person,
    sides: Side,
    lives: Life,
    healths: Health,
    abilities: Abilities,
    protected: Protected,
    removed: Removed,
    players: PlayerControlled,
    stances: OnFoot,
    riders: SeatedIn,
    seats: Seat,
    boarders: Boarding,
    dismounted: Dismounted,
    gunners: ManningGun,
    groups: Group,
    memberships: MemberOf,
    members: Members,
    crews: CrewOf,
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
    hiders: Hiding,
    tolerated: Tolerated,
    held: Held,
    unmissed: Unmissed,
    surrendered: Surrendered,
    aircraft: Aircraft,
    conspicuities: Conspicuity,
}

impl Forces for World {
    fn catalog(&self) -> &Catalog {
        &self.resource::<Kinds>().0
    }

    fn directory(&self) -> &Directory {
        self.resource()
    }

    fn skill(&self) -> Skill {
        *self.resource()
    }
}

impl Forces for Roster<'_, '_> {
    fn catalog(&self) -> &Catalog {
        &self.kinds.0
    }

    fn directory(&self) -> &Directory {
        &self.directory
    }

    fn skill(&self) -> Skill {
        *self.skill
    }
}

impl Roster<'_, '_> {
    /// In no particular order.
    pub fn all<C: 'static>(&self) -> impl Iterator<Item = (Entity, &C)>
    where
        Self: Lists<C>,
    {
        self.list()
    }

    /// In order of ID.
    pub fn sorted(&self, entities: impl IntoIterator<Item = Entity>) -> Vec<Entity> {
        let mut entities = Vec::from_iter(entities);
        entities.sort_by_cached_key(|&entity| self.id(entity));
        entities
    }

    /// The first of that name, in order of ID.
    pub fn group(&self, name: &str) -> Option<Entity> {
        let named = self.groups.iter().filter(|it| it.1.name == name);
        named.map(|it| it.0).min_by_key(|&group| self.id(group))
    }

    /// Living or not, in order of ID.
    pub fn side(&self, side: Side) -> Vec<Entity> {
        self.sorted(self.sides.iter().filter(|it| *it.1 == side).map(|it| it.0))
    }
}
