//! Where the view comes from.

use std::io::{self, BufWriter, Read, Write};
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard};

use bevy::prelude::*;
use dragnet_core::{GameEvent, Journal, Reason, Ticks};
use dragnet_net::{Join, JoinError, Link, Mission, Ticket, show_alterations};
use dragnet_runner::{RecordingWriter, Run};
use dragnet_scenario::{InputError, Library};
use dragnet_sim::{Act, Happened, PlayerStatus};

use crate::local::{Local, Recording};
use crate::prediction::Predictor;
use crate::puppet::online::Tether;
use crate::recorded::Recorded;
use crate::remote::Remote;
use crate::scene_change::{Fetched, SceneWatch, fetch_scene};
use crate::trail::{Cast, Trail};
use crate::{Landscape, Mind, Playback};

/// Insert it as a resource. Inserting another starts the view anew.
#[derive(Resource)]
pub struct Source {
    kind: Kind,
    /// Handed to the world on the first frame.
    landscape: Option<Landscape>,
    predictor: Option<Predictor>,
}

enum Kind {
    /// A run cannot be shared between threads, and a resource must be.
    Local(Box<Mutex<Local>>),
    Recorded(Recorded),
    /// These are spent on the first frame.
    Remote(Option<Box<(Ticket, SceneWatch)>>),
}

impl Source {
    /// A run in this process. It ticks at 60 Hz whatever the frame rate, and stops at its end.
    pub fn run(run: Run) -> Self {
        Self::local(run, None)
    }

    /// The same, and it writes a recording, which is whole once the run ends or the source is dropped.
    /// A later fault of the output is logged, and ends the recording.
    pub fn run_recorded(run: Run, out: impl Write + Send + 'static) -> io::Result<Self> {
        let recording = RecordingWriter::new(Box::new(BufWriter::new(out)) as Box<_>, &run)?;
        Ok(Self::local(run, Some(recording)))
    }

    fn local(run: Run, recording: Option<Recording>) -> Self {
        Self {
            landscape: Some(Landscape::of(run.scenario().setup())),
            predictor: None,
            kind: Kind::Local(Box::new(Mutex::new(Local::new(run, recording)))),
        }
    }

    #[doc(hidden)]
    pub fn recorded(input: impl Read, round: usize, library: &Library) -> Result<Self, InputError> {
        let (recorded, scenario) = Recorded::read(input, round, library)?;
        Ok(Self {
            landscape: Some(Landscape::of(scenario.setup())),
            predictor: None,
            kind: Kind::Recorded(recorded),
        })
    }

    /// A server. This blocks while it fetches the map and asks to be let in.
    pub fn server(join: &Join) -> Result<Self, JoinError> {
        let Fetched { digest, landscape, predictor } = fetch_scene(join)?;
        let watch = SceneWatch { join: join.clone(), digest, fetching: None };
        let kind = Kind::Remote(Some((join.request()?, watch).into()));
        Ok(Self { landscape: Some(landscape), predictor: Some(predictor), kind })
    }

    /// The run, if it is in this process.
    pub fn as_run(&self) -> Option<impl Deref<Target = Run>> {
        if let Kind::Local(local) = &self.kind { local.lock().ok().map(RunGuard) } else { None }
    }

    /// The first and last seconds, if it is a recording.
    pub fn span(&self) -> Option<(f64, f64)> {
        if let Kind::Recorded(recorded) = &self.kind { Some(recorded.span()) } else { None }
    }
}

struct RunGuard<'a>(MutexGuard<'a, Local>);

impl Deref for RunGuard<'_> {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.0.run
    }
}

/// It takes the whole world, since a frame may hold many ticks, and each must see the entities of the last.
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
        show_alterations(world, default());
        world.remove_resource::<PlayerStatus>();
        world.remove_resource::<Predictor>();
        world.remove_resource::<Remote>();
        world.remove_resource::<SceneWatch>();
        world.insert_resource(Tether::default());
        source.predictor.take().into_iter().for_each(|it| world.insert_resource(it));
        world.insert_resource(Mission::default());
        world.insert_resource(landscape);
        world.insert_resource(Cast::default());
        world.insert_resource(Mind::default());
        world.resource_mut::<Playback>().ticks = 0.0;
    }
    let seconds = world.resource::<Time>().delta_secs_f64();
    let wanted = world.resource_mut::<Playback>().next(seconds);
    world.resource_mut::<Playback>().ticks = match &mut source.kind {
        Kind::Local(local) => local.get_mut().map_or(wanted, |it| it.show(world, wanted, is_new)),
        Kind::Recorded(recorded) => {
            world.run_system_cached_with(refuse_acts, "a recording cannot be changed").ok();
            recorded.show(world, wanted)
        }
        Kind::Remote(unspent) => {
            let cause = "a client cannot act; send a message to a system on the server";
            world.run_system_cached_with(refuse_acts, cause).ok();
            if let Some((ticket, watch)) = unspent.take().map(|it| *it) {
                world.insert_resource(watch);
                if let Err(error) = ticket.connect(world) {
                    world.insert_resource(Link::failed(&error));
                }
            }
            world.get_resource_or_init::<Remote>().shown
        }
    };
    world.insert_resource(source);
}

fn refuse_acts(
    InRef(cause): InRef<str>,
    playback: Res<Playback>,
    mut acts: ResMut<Messages<Act>>,
    mut events: MessageWriter<Happened>,
) {
    let (mut journal, now) = (Journal::default(), Ticks(playback.ticks as u64));
    for Act(act) in acts.drain() {
        let (action, who) = (act.word(), act.subject().map(str::to_owned));
        tracing::warn!(action, cause, "refused");
        let (reason, detail) = (Reason::Unable, cause.to_owned());
        journal
            .record(now, GameEvent::ActionRefused { action: action.into(), who, reason, detail });
    }
    events.write_batch(journal.take().into_iter().map(Happened));
}
