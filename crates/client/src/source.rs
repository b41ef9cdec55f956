//! Where the view comes from.

use std::io::Read;
use std::ops::Deref;
use std::sync::Mutex;

use bevy::prelude::*;
use dragnet_net::{Join, JoinError};
use dragnet_scenario::{InputError, Library, Run};

use crate::local::Local;
use crate::recorded::Recorded;
use crate::remote::Remote;
use crate::trail::{Cast, Trail};
use crate::{Landscape, Mind, Playback};

/// Insert it as a resource. Inserting another starts the view anew.
#[derive(Resource)]
pub struct Source {
    kind: Kind,
    /// Handed to the world on the first frame.
    landscape: Option<Landscape>,
}

enum Kind {
    /// A run cannot be shared between threads, and a resource must be.
    Local(Box<Mutex<Run>>),
    Recorded(Recorded),
    Remote(Remote),
}

impl Source {
    /// A run in this process. It ticks at 60 Hz whatever the frame rate, and stops at its end.
    pub fn run(run: Run) -> Self {
        Self {
            landscape: Some(Landscape::of(run.scenario().setup())),
            kind: Kind::Local(Box::new(Mutex::new(run))),
        }
    }

    #[doc(hidden)]
    pub fn recorded(input: impl Read, round: usize, library: &Library) -> Result<Self, InputError> {
        let (recorded, scenario) = Recorded::read(input, round, library)?;
        Ok(Self {
            landscape: Some(Landscape::of(scenario.setup())),
            kind: Kind::Recorded(recorded),
        })
    }

    /// A server. This blocks while it fetches the map and asks to be let in.
    pub fn server(join: &Join) -> Result<Self, JoinError> {
        let landscape = Landscape::from_scene(&join.post("/v1/scene")?).map_err(JoinError::new)?;
        Ok(Self { landscape: Some(landscape), kind: Kind::Remote(Remote::new(join.request()?)) })
    }

    /// The run, if it is in this process.
    pub fn as_run(&self) -> Option<impl Deref<Target = Run>> {
        if let Kind::Local(run) = &self.kind { run.lock().ok() } else { None }
    }

    /// The first and last seconds, if it is a recording.
    pub fn span(&self) -> Option<(f64, f64)> {
        if let Kind::Recorded(recorded) = &self.kind { Some(recorded.span()) } else { None }
    }
}

pub(crate) fn follow_source(world: &mut World, shown: &mut QueryState<Entity, With<Trail>>) {
    let Some(mut source) = world.remove_resource::<Source>() else { return };
    let is_new = source.landscape.is_some();
    if let Some(landscape) = source.landscape.take() {
        shown
            .iter(world)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|entity| _ = world.despawn(entity));
        dragnet_net::disconnect(world);
        world.insert_resource(landscape);
        world.insert_resource(Cast::default());
        world.insert_resource(Mind::default());
        world.resource_mut::<Playback>().ticks = 0.0;
    }
    let seconds = world.resource::<Time>().delta_secs_f64();
    let wanted = world.resource_mut::<Playback>().next(seconds);
    world.resource_mut::<Playback>().ticks = match &mut source.kind {
        Kind::Local(run) => {
            run.get_mut().map_or(wanted, |run| Local { run, is_new }.show(world, wanted))
        }
        Kind::Recorded(recorded) => recorded.show(world, wanted),
        Kind::Remote(remote) => remote.show(world),
    };
    world.insert_resource(source);
}
