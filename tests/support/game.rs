use std::net::SocketAddr;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use dragnet::view::{Corrected, DragnetPlugin, Happened, Source};
use dragnet::{Control, Identity, Join, JournalEntry, PlayerControl, PlayerStatus};

use super::eventually;

pub fn loopback() -> SocketAddr {
    ([127, 0, 0, 1], 0).into()
}

/// A headless app with the plugin, which keeps what it is told.
pub struct Game {
    pub app: App,
    pub journal: Vec<JournalEntry>,
    pub corrections: Vec<f32>,
}

impl Game {
    pub fn of(mut app: App) -> Self {
        app.finish();
        Self { app, journal: Vec::new(), corrections: Vec::new() }
    }

    pub fn on(source: Source, plugin: impl Plugin) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, DragnetPlugin, plugin)).insert_resource(source);
        Self::of(app)
    }

    /// Once he has been told of his body.
    pub fn join(join: &Join, plugin: impl Plugin) -> Self {
        let mut game = Self::on(Source::server(join).unwrap(), plugin);
        game.until("he has a body", |game| {
            let name = game.app.world().resource::<dragnet::Link>().player().unwrap().to_owned();
            game.status().is_some() && game.get::<Transform>(&name).is_some()
        });
        game
    }

    /// Each frame then takes that long, whatever the real time.
    pub fn at_rate(&mut self, frames_per_second: f64) -> &mut Self {
        let frame = Duration::from_secs_f64(1.0 / frames_per_second);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        self
    }

    pub fn frames(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.app.update();
            let world = self.app.world_mut();
            self.journal.extend(world.resource_mut::<Messages<Happened>>().drain().map(|it| it.0));
            self.corrections
                .extend(world.resource_mut::<Messages<Corrected>>().drain().map(|it| it.metres));
        }
        self
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) -> &mut Self {
        eventually(what, || holds(self.frames(1)));
        self
    }

    pub fn steer(&mut self, control: Control) -> &mut Self {
        self.app.insert_resource(PlayerControl(control));
        self
    }

    pub fn send(&mut self, message: impl Message) -> &mut Self {
        self.app.world_mut().write_message(message);
        self
    }

    /// A component of the view entity of that name.
    pub fn get<C: Component + Clone>(&mut self, name: &str) -> Option<C> {
        let world = self.app.world_mut();
        world
            .query::<(&Identity, &C)>()
            .iter(world)
            .find(|it| it.0.name == name)
            .map(|it| it.1.clone())
    }

    #[track_caller]
    pub fn at(&mut self, name: &str) -> Vec3 {
        self.get::<Transform>(name).unwrap().translation
    }

    pub fn transform(&mut self, entity: Entity) -> &mut Transform {
        self.app.world_mut().get_mut::<Transform>(entity).unwrap().into_inner()
    }

    pub fn status(&self) -> Option<&PlayerStatus> {
        self.app.world().get_resource()
    }

    pub fn count(&self, kind: &str) -> usize {
        self.journal.iter().filter(|entry| entry.kind() == kind).count()
    }
}
