//! Lets an action or a view, which holds the world, use the parameters that systems do.

use std::sync::{Mutex, PoisonError};

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{ReadOnlySystemParam, SystemParam, SystemParamItem, SystemState};

use crate::intents::Intents;

/// Building one costs far more than using it.
#[derive(Resource)]
struct Kept<P: SystemParam + 'static>(Mutex<SystemState<P>>);

const INVALID: &str = "the plugins insert each resource that their parameters need";

pub trait AddView {
    /// Lets [`WithParams::view`] give that parameter.
    fn add_view<P: ReadOnlySystemParam + 'static>(&mut self) -> &mut Self;
}

impl AddView for App {
    fn add_view<P: ReadOnlySystemParam + 'static>(&mut self) -> &mut Self {
        let state = SystemState::<P>::new(self.world_mut());
        self.insert_resource(Kept(state.into()))
    }
}

pub trait WithParams {
    /// `read` must not ask for the same parameter again.
    fn view<P: ReadOnlySystemParam + 'static, T>(
        &self,
        read: impl FnOnce(&SystemParamItem<P>) -> T,
    ) -> T;

    /// Runs a function as a system, and then carries out its commands and its intents.
    fn with<P: SystemParam + 'static, T>(
        &mut self,
        run: impl FnOnce(&mut SystemParamItem<P>, &mut Intents) -> T,
    ) -> T;
}

impl WithParams for World {
    fn view<P: ReadOnlySystemParam + 'static, T>(
        &self,
        read: impl FnOnce(&SystemParamItem<P>) -> T,
    ) -> T {
        let Kept::<P>(state) = self.resource();
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        read(&state.get(self).expect(INVALID))
    }

    fn with<P: SystemParam + 'static, T>(
        &mut self,
        run: impl FnOnce(&mut SystemParamItem<P>, &mut Intents) -> T,
    ) -> T {
        if !self.contains_resource::<Kept<P>>() {
            let state = SystemState::<P>::new(self);
            self.insert_resource(Kept(state.into()));
        }
        let mut intents = Intents::default();
        let result = self.resource_scope(|world, mut kept: Mut<Kept<P>>| {
            let state = kept.0.get_mut().unwrap_or_else(PoisonError::into_inner);
            let result = run(&mut state.get_mut(world).expect(INVALID), &mut intents);
            state.apply(world);
            result
        });
        intents.apply(self);
        result
    }
}
