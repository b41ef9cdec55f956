//! Changes channel some minutes after HQ learns that a radio is lost.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Clock, GameEvent, RegisterState, Tick, Ticks};
use dragnet_signals::{Directive, News};
use serde::{Deserialize, Serialize};

use crate::Briefing;
use crate::outbox::Transmitter;
use crate::schedule::{HqSystems, Incoming, Intake, IntakeSystems, is_whole_second};

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("channel_change", ChannelChange(None));
    app.add_systems(Intake, note_lost_radio.in_set(IntakeSystems::Tally));
    app.add_systems(Tick, change_channel.run_if(is_whole_second).in_set(HqSystems::Retune));
}

/// When the report was delivered that calls for one, and its ID.
#[derive(Resource, Serialize, Deserialize)]
struct ChannelChange(Option<(Ticks, u64)>);

fn note_lost_radio(incoming: Res<Incoming>, clock: Res<Clock>, mut change: ResMut<ChannelChange>) {
    if let Some(News::RadioLost(_)) = incoming.0.news {
        change.0.get_or_insert((clock.now(), incoming.0.id));
    }
}

fn change_channel(
    mut change: ResMut<ChannelChange>,
    briefing: Res<Briefing>,
    mut transmitter: Transmitter,
) {
    let (now, delay) = (transmitter.log.now(), briefing.alert.channel_time.ticks());
    if let Some((_, report)) = change.0.take_if(|it| now - it.0 >= delay) {
        transmitter.log.record(GameEvent::HqChannel { report });
        transmitter.send("all stations", Directive::ChangeChannel);
    }
}
