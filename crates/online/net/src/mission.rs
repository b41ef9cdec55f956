//! Tells each player how his mission stands.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use dragnet_view::{MissionStatus, Teammate};
use serde::{Deserialize, Serialize};

use crate::Role;
use crate::peer::{Admitted, Arrived};

/// A player is told of the nearest so many of the team, or a crowd's news would grow with its square.
const TEAMMATES_TOLD: usize = 12;

/// The objectives, the messages and the team, at most a second old.
#[derive(Resource, Clone, Debug, Default)]
pub struct Mission(pub MissionStatus);

/// A lost one is made good by the next.
#[derive(Message, Clone, Serialize, Deserialize)]
pub(crate) struct MissionNews(pub MissionStatus);

pub(crate) fn brief_players(
    In(mission): In<MissionStatus>,
    clients: Query<(Entity, &Arrived), With<Admitted>>,
    mut news: MessageWriter<ToClients<MissionNews>>,
) {
    for (client, Arrived(role)) in &clients {
        let Role::Player(name) = role else { continue };
        let message = MissionNews(for_player(&mission, name));
        news.write(ToClients { targets: SendTargets::Single(client.into()), message });
    }
}

fn for_player(mission: &MissionStatus, name: &str) -> MissionStatus {
    let mut own = mission.clone();
    own.messages.retain(|said| said.to.as_deref().is_none_or(|to| to == name));
    let here = own.team.iter().find(|it| it.name == name).map_or(Vec2::ZERO, |it| it.at.into());
    if own.team.len() > TEAMMATES_TOLD {
        let rank = |it: &Teammate| if it.name == name { -1.0 } else { here.distance(it.at.into()) };
        own.team.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
        own.team.truncate(TEAMMATES_TOLD);
    }
    own
}

pub(crate) fn take_news(mut news: MessageReader<MissionNews>, mut mission: ResMut<Mission>) {
    if let Some(MissionNews(status)) = news.read().last() {
        mission.0 = status.clone();
    }
}
