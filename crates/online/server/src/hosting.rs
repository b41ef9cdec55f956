//! What a host's own systems have of the game.

use std::ops::Deref;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_app::{AppExit, Last};
use bevy_ecs::prelude::*;
use dragnet_net::Extension;
use dragnet_runner::Run;
use dragnet_sim::{Act, Action};

/// A resource for a server's own systems: the round that is being played. Write `Act` to change it.
#[derive(Resource, Clone)]
pub struct ServerRun(Arc<Mutex<Run>>);

impl ServerRun {
    pub(crate) fn new(run: Run) -> Self {
        Self(Arc::new(Mutex::new(run)))
    }

    /// The run, between two ticks. The next tick waits until this is dropped, and so would a second `read`.
    pub fn read(&self) -> impl Deref<Target = Run> {
        self.lock()
    }

    /// A host's system that panics only ever had it to read, so it is still whole.
    pub(crate) fn lock(&self) -> MutexGuard<'_, Run> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn extension(
    run: ServerRun,
    actions: Sender<Action>,
    stop: Arc<AtomicBool>,
) -> Extension {
    let pass_on = move |mut acts: MessageReader<Act>, mut exits: MessageReader<AppExit>| {
        acts.read().for_each(|Act(action)| _ = actions.send(action.clone()));
        stop.fetch_or(exits.read().count() > 0, Ordering::Relaxed);
    };
    Box::new(|app| _ = app.insert_resource(run).add_message::<Act>().add_systems(Last, pass_on))
}
