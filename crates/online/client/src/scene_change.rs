//! Fetches a server's map again when a new round has another, so that the player stays connected.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use bevy::prelude::*;
use dragnet_net::{Join, JoinError, ServerClock};
use dragnet_sim::Scene;

use crate::Landscape;
use crate::prediction::Predictor;

const RETRY: Duration = Duration::from_secs(2);

pub(crate) struct Fetched {
    pub digest: u64,
    pub landscape: Landscape,
    pub predictor: Predictor,
}

/// It blocks.
pub(crate) fn fetch_scene(join: &Join) -> Result<Fetched, JoinError> {
    let bytes = join.post("/v1/scene")?;
    let (landscape, scene) = Landscape::from_scene(&bytes).map_err(JoinError::new)?;
    let predictor = Predictor::new(&landscape, &scene);
    Ok(Fetched { digest: Scene::digest(&bytes), landscape, predictor })
}

/// It is there while the source is a server.
#[derive(Resource)]
pub(crate) struct SceneWatch {
    pub join: Join,
    /// Of the scene that is shown.
    pub digest: u64,
    pub fetching: Option<JoinHandle<Option<Fetched>>>,
}

pub(crate) fn follow_scene(
    clock: Single<&ServerClock>,
    mut watch: ResMut<SceneWatch>,
    mut commands: Commands,
) {
    if let Some(done) = watch.fetching.take_if(|it| it.is_finished())
        && let Ok(Some(Fetched { digest, landscape, predictor })) = done.join()
    {
        watch.digest = digest;
        // Taken out first, so that it counts as added.
        commands.remove_resource::<Landscape>();
        commands.insert_resource(landscape);
        commands.insert_resource(predictor);
    } else if watch.fetching.is_none() && watch.digest != clock.scene {
        let join = watch.join.clone();
        let wait = |error: &JoinError| {
            tracing::warn!(%error, "cannot fetch the new round's map");
            thread::sleep(RETRY);
        };
        watch.fetching = Some(thread::spawn(move || fetch_scene(&join).inspect_err(wait).ok()));
    }
}
