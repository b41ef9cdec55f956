//! Shorthand for actions, views and saving, which hold the whole world.

use bevy_ecs::prelude::*;
use bevy_ecs::query::{ROQueryItem, ReadOnlyQueryData};

use crate::clock::{Clock, Ticks};
use crate::events::GameEvent;
use crate::ids::{Directory, Label, StableId};
use crate::intents::Intent;
use crate::journal::Journal;
use crate::kept_queries::KeptQueries;
use crate::ordering::InOrder;

pub trait SimWorld {
    fn now(&self) -> Ticks;
    fn record(&mut self, event: GameEvent);
    /// Has an intent carried out now.
    fn act(&mut self, intent: impl Intent);
    /// Spawns an entity with the next stable ID.
    fn spawn_with_id(&mut self, bundle: impl Bundle) -> Entity;
    fn id_of(&self, entity: Entity) -> Option<StableId>;
    fn entity_of(&self, id: StableId) -> Option<Entity>;
    fn labelled(&self, label: &str) -> Option<Entity>;
    /// Empty for an entity that has no label.
    fn label_of(&self, entity: Entity) -> &str;
    /// Every entity with a component, in order of ID.
    fn each<C: Component>(&self) -> impl Iterator<Item = (Entity, &C)>;
    /// Much quicker than a filter after `each`, when few fit.
    fn each_that<C: Component>(
        &self,
        fits: impl Fn(&C) -> bool,
    ) -> impl Iterator<Item = (Entity, &C)>;
    /// Only for a result that does not depend on the order.
    fn unordered<C: Component>(&self) -> impl Iterator<Item = &C>;
    /// A sum of whole numbers needs no order, and so is much quicker than going through `each`.
    fn sum_over<D: ReadOnlyQueryData + 'static>(
        &self,
        share: impl FnMut(ROQueryItem<D>) -> usize,
    ) -> usize;
    /// Goes through what a query finds, in no particular order.
    fn visit<'w, D: ReadOnlyQueryData + 'static>(&'w self, see: impl FnMut(ROQueryItem<'w, '_, D>));
    /// The entities that link to this one by a relationship.
    fn related<T: RelationshipTarget>(&self, entity: Entity) -> impl Iterator<Item = Entity>;
}

impl SimWorld for World {
    fn now(&self) -> Ticks {
        self.resource::<Clock>().now()
    }

    fn record(&mut self, event: GameEvent) {
        let now = self.now();
        self.resource_mut::<Journal>().record(now, event);
    }

    fn act(&mut self, intent: impl Intent) {
        self.trigger(intent);
        self.flush();
    }

    fn spawn_with_id(&mut self, bundle: impl Bundle) -> Entity {
        let id = self.resource_mut::<Directory>().issue();
        self.spawn((id, bundle)).id()
    }

    fn id_of(&self, entity: Entity) -> Option<StableId> {
        self.get(entity).copied()
    }

    fn entity_of(&self, id: StableId) -> Option<Entity> {
        self.resource::<Directory>().entity(id)
    }

    fn labelled(&self, label: &str) -> Option<Entity> {
        self.resource::<Directory>().labelled(label)
    }

    fn label_of(&self, entity: Entity) -> &str {
        self.get::<Label>(entity).map_or("", |label| &label.0)
    }

    fn each<C: Component>(&self) -> impl Iterator<Item = (Entity, &C)> {
        self.each_that(|_| true)
    }

    fn each_that<C: Component>(
        &self,
        fits: impl Fn(&C) -> bool,
    ) -> impl Iterator<Item = (Entity, &C)> {
        let mut found = Vec::new();
        self.visit::<(&StableId, Entity, &C)>(|it| {
            if fits(it.2) {
                found.push(it);
            }
        });
        found.into_iter().in_order_of(|it| it.0).map(|(_, entity, component)| (entity, component))
    }

    fn unordered<C: Component>(&self) -> impl Iterator<Item = &C> {
        let mut all = Vec::new();
        self.visit::<&C>(|component| all.push(component));
        all.into_iter()
    }

    fn sum_over<D: ReadOnlyQueryData + 'static>(
        &self,
        mut share: impl FnMut(ROQueryItem<D>) -> usize,
    ) -> usize {
        let mut sum = 0;
        self.visit::<D>(|found| sum += share(found));
        sum
    }

    fn visit<'w, D: ReadOnlyQueryData + 'static>(
        &'w self,
        see: impl FnMut(ROQueryItem<'w, '_, D>),
    ) {
        self.resource::<KeptQueries>().visit::<D>(self, see);
    }

    fn related<T: RelationshipTarget>(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.get::<T>(entity).into_iter().flat_map(|target| target.iter())
    }
}
