//! Shorthand for code that holds the whole world.

use bevy_ecs::prelude::*;
use bevy_ecs::query::{ROQueryItem, ReadOnlyQueryData};

use crate::{Clock, Directory, Event, Journal, Label, StableId, Ticks};

pub trait SimWorld {
    fn now(&self) -> Ticks;
    fn record(&mut self, event: Event);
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
    fn sum_over<D: ReadOnlyQueryData>(&self, share: impl FnMut(ROQueryItem<D>) -> usize) -> usize;
    /// The entities that link to this one by a relationship.
    fn related<T: RelationshipTarget>(&self, entity: Entity) -> impl Iterator<Item = Entity>;
}

impl SimWorld for World {
    fn now(&self) -> Ticks {
        self.resource::<Clock>().now()
    }

    fn record(&mut self, event: Event) {
        let now = self.now();
        self.resource_mut::<Journal>().record(now, event);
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
        let mut found: Vec<_> = match self.try_query::<(&StableId, Entity, &C)>() {
            Some(mut query) => query.iter(self).filter(|it| fits(it.2)).collect(),
            None => Vec::new(),
        };
        found.sort_by_key(|(id, ..)| **id);
        found.into_iter().map(|(_, entity, component)| (entity, component))
    }

    fn unordered<C: Component>(&self) -> impl Iterator<Item = &C> {
        let all = self.try_query::<&C>().map(|mut query| query.iter(self).collect::<Vec<_>>());
        all.into_iter().flatten()
    }

    fn sum_over<D: ReadOnlyQueryData>(&self, share: impl FnMut(ROQueryItem<D>) -> usize) -> usize {
        self.try_query::<D>().map_or(0, |mut query| query.iter(self).map(share).sum())
    }

    fn related<T: RelationshipTarget>(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.get::<T>(entity).into_iter().flat_map(|target| target.iter())
    }
}
