//! What a decision asks for. Each intent is an event with one observer, which carries it out.

use std::any::Any;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;

use crate::ids::Directory;

/// An event that names its own target.
pub trait Intent: for<'a> Event<Trigger<'a>: Default> {}

impl<E: for<'a> Event<Trigger<'a>: Default>> Intent for E {}

/// Intents and events, in the order in which they are to take effect. Each sees what those before it did.
///
/// A system gets one from [`SimCommands::decide`]. A test of a decision makes one, and reads it.
#[derive(Default)]
pub struct Intents(Vec<Box<dyn Pending>>);

trait Pending: Any + Send {
    fn carry_out(self: Box<Self>, world: &mut World);
}

impl<E: Intent> Pending for E {
    fn carry_out(self: Box<Self>, world: &mut World) {
        world.trigger(*self);
        world.flush();
    }
}

struct Give<B>(Entity, B);

struct Strip<B>(Entity, PhantomData<fn(B)>);

impl<B: Bundle> Pending for Give<B> {
    fn carry_out(self: Box<Self>, world: &mut World) {
        world.entity_mut(self.0).insert(self.1);
    }
}

impl<B: Bundle> Pending for Strip<B> {
    fn carry_out(self: Box<Self>, world: &mut World) {
        world.entity_mut(self.0).remove::<B>();
    }
}

impl Intents {
    pub fn push(&mut self, intent: impl Intent) {
        self.0.push(Box::new(intent));
    }

    /// For the decision's own state. What belongs to another feature is changed by that one's intents.
    pub fn insert(&mut self, entity: Entity, state: impl Bundle) {
        self.0.push(Box::new(Give(entity, state)));
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.0.push(Box::new(Strip::<B>(entity, PhantomData)));
    }

    /// Those of one type.
    pub fn of<E: Event>(&self) -> impl Iterator<Item = &E> {
        self.0.iter().filter_map(|intent| (&**intent as &dyn Any).downcast_ref())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<E: Intent> Extend<E> for Intents {
    fn extend<I: IntoIterator<Item = E>>(&mut self, intents: I) {
        intents.into_iter().for_each(|intent| self.push(intent));
    }
}

impl Command for Intents {
    type Out = ();

    fn apply(self, world: &mut World) {
        self.0.into_iter().for_each(|intent| intent.carry_out(world));
    }
}

pub trait SimCommands {
    /// Has the intents of a decision carried out, in their turn among these commands.
    fn decide<T>(&mut self, decision: impl FnOnce(&mut Intents) -> T) -> T;
    /// Spawns an entity with the next stable ID.
    fn spawn_with_id(&mut self, bundle: impl Bundle) -> Entity;
}

impl SimCommands for Commands<'_, '_> {
    fn decide<T>(&mut self, decision: impl FnOnce(&mut Intents) -> T) -> T {
        let mut intents = Intents::default();
        let result = decision(&mut intents);
        if !intents.is_empty() {
            self.queue(intents);
        }
        result
    }

    fn spawn_with_id(&mut self, bundle: impl Bundle) -> Entity {
        let mut entity = self.spawn_empty();
        entity.queue(|mut entity: EntityWorldMut| {
            let id = entity.resource_mut::<Directory>().issue();
            entity.insert((id, bundle));
        });
        entity.id()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Event)]
    struct Double;

    #[derive(Event)]
    struct Raise(u32);

    #[derive(Resource)]
    struct Total(u32);

    #[test]
    fn an_intent_and_all_that_it_leads_to_take_effect_before_the_next() {
        let mut world = World::new();
        world.insert_resource(Total(0));
        world.add_observer(|_: On<Double>, mut total: ResMut<Total>| total.0 *= 2);
        world.add_observer(|raise: On<Raise>, mut total: ResMut<Total>, mut commands: Commands| {
            total.0 += raise.0;
            commands.trigger(Double);
        });
        world.commands().decide(|intents| intents.extend([Raise(1), Raise(10)]));
        world.flush();
        assert_eq!(world.resource::<Total>().0, 24);
    }
}
