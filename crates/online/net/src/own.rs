//! Tells each player exactly how his own body stands.

use bevy::prelude::*;
use dragnet_view::{Mover, PlayerStatus};
use serde::{Deserialize, Serialize};

/// It goes with every frame, so a lost one is made good by the next.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct OwnState {
    /// It puts them in order.
    pub beat: u64,
    /// The number of his last step that has been taken.
    pub step: u32,
    /// `None` while he has no body.
    pub status: Option<PlayerStatus>,
    /// `None` while his input moves nothing.
    pub mover: Option<Mover>,
}

#[derive(Resource, Default)]
pub struct LatestOwnState(pub Option<OwnState>);

pub(crate) fn take_own_state(
    mut states: MessageReader<OwnState>,
    mut latest: ResMut<LatestOwnState>,
    shown: Option<Res<PlayerStatus>>,
    mut commands: Commands,
) {
    let is_news = |state: &&OwnState| latest.0.as_ref().is_none_or(|it| it.beat < state.beat);
    let Some(state) = states.read().max_by_key(|state| state.beat).filter(is_news) else { return };
    match &state.status {
        status if status.as_ref() == shown.as_deref() => {}
        Some(status) => commands.insert_resource(status.clone()),
        None => commands.remove_resource::<PlayerStatus>(),
    }
    latest.0 = Some(state.clone());
}
