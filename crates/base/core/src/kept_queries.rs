//! Queries for code that holds `&World`. Building one costs far more than a pass over a few entities.

use std::any::{Any, TypeId};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::query::{ROQueryItem, ReadOnlyQueryData};
use bevy_platform::collections::HashMap;

type ByType = HashMap<TypeId, Box<dyn Any + Send>>;

#[derive(Resource, Default)]
pub(crate) struct KeptQueries(Mutex<ByType>);

impl KeptQueries {
    /// The query is taken out meanwhile, so `see` may use queries too.
    pub fn visit<'w, D: ReadOnlyQueryData + 'static>(
        &self,
        world: &'w World,
        see: impl FnMut(ROQueryItem<'w, '_, D>),
    ) {
        let kept = self.lock().remove(&TypeId::of::<D>());
        let kept = kept.and_then(|query| query.downcast::<QueryState<D>>().ok());
        if let Some(mut query) = kept.or_else(|| world.try_query::<D>().map(Box::new)) {
            query.iter(world).for_each(see);
            self.lock().insert(TypeId::of::<D>(), query);
        }
    }

    fn lock(&self) -> MutexGuard<'_, ByType> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SimWorld;

    #[derive(Component)]
    struct Rounds(usize);

    #[derive(Component)]
    struct Marked;

    #[test]
    fn a_kept_query_finds_later_kinds_of_entity_and_may_run_inside_itself() {
        let mut world = World::new();
        world.init_resource::<KeptQueries>();
        let total = |world: &World| world.sum_over::<&Rounds>(|rounds| rounds.0);
        assert_eq!(total(&world), 0);
        let first = world.spawn(Rounds(1)).id();
        assert_eq!(total(&world), 1);
        world.spawn((Rounds(2), Marked));
        assert_eq!(world.sum_over::<&Rounds>(|_| total(&world)), 6);
        world.despawn(first);
        assert_eq!(total(&world), 2);
    }
}
