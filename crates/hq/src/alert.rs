//! HQ's alert level. Only a delivered report raises it, and it sinks by itself.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{GameEvent, Log, RegisterState, Tick, Ticks};
use dragnet_signals::{AlertLevel, News, Status};
use serde::{Deserialize, Serialize};

use crate::Briefing;
use crate::breakout::Breakout;
use crate::schedule::{HqSystems, Incoming, Intake, IntakeSystems, is_whole_second};

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("alert", Alert::default());
    app.add_systems(Intake, raise_alert.in_set(IntakeSystems::Alert));
    app.add_systems(Tick, let_alert_sink.run_if(is_whole_second).in_set(HqSystems::Calm));
}

#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Alert {
    pub level: AlertLevel,
    /// When it came to this level, and when a report last called for as much.
    since: Ticks,
    confirmed: Ticks,
}

impl Alert {
    pub fn holds_back(&self, status: &Status) -> bool {
        status.reserve > Some(self.level)
    }

    /// The level that some news calls for. After `long`, any word of him makes a hunt a manhunt.
    fn called_for(&self, news: News, now: Ticks, long: Ticks) -> AlertLevel {
        let is_hunting = self.level >= AlertLevel::Hunt;
        let is_long = self.level == AlertLevel::Manhunt || (is_hunting && now - self.since >= long);
        match news {
            News::Alarm { .. } => AlertLevel::Manhunt,
            News::Body(_) | News::Distress(_) if is_hunting => AlertLevel::Manhunt,
            News::Sighting { .. }
            | News::Tip { .. }
            | News::Trail { .. }
            | News::Missing { count: 1.., .. } => match is_long {
                true => AlertLevel::Manhunt,
                false => AlertLevel::Hunt,
            },
            News::Body(_)
            | News::Distress(_)
            | News::Assault(_)
            | News::RadioLost(_)
            | News::Gap(_)
            | News::Sound { .. }
            | News::Helicopter { .. } => AlertLevel::Alarm,
            News::Wreck(_) | News::Swept(_) | News::Stopped(_) | News::Missing { .. } => {
                AlertLevel::Quiet
            }
        }
    }

    fn change_to(&mut self, level: AlertLevel, report: Option<u64>, log: &mut Log) {
        *self = Self { level, since: log.now(), confirmed: log.now() };
        log.record(GameEvent::HqAlert { level: level.word().into(), report });
    }
}

fn raise_alert(
    (incoming, briefing): (Res<Incoming>, Res<Briefing>),
    breakout: Res<Breakout>,
    mut alert: ResMut<Alert>,
    mut log: Log,
) {
    // The dead and the taken are missing from the yard too.
    let is_settled = |it: &News| matches!(it, News::Missing { .. }) && breakout.at_large() == 0;
    let Some(news) = incoming.0.news.filter(|it| !is_settled(it)) else { return };
    let level = alert.called_for(news, log.now(), briefing.alert.manhunt_after.ticks());
    if level > alert.level {
        alert.change_to(level, Some(incoming.0.id), &mut log);
    } else if level == alert.level {
        alert.confirmed = log.now();
    }
}

fn let_alert_sink(
    (briefing, breakout): (Res<Briefing>, Res<Breakout>),
    mut alert: ResMut<Alert>,
    mut log: Log,
) {
    let lower = match alert.level {
        AlertLevel::Manhunt => AlertLevel::Hunt,
        AlertLevel::Hunt if breakout.at_large() == 0 => AlertLevel::Alarm,
        AlertLevel::Alarm => AlertLevel::Quiet,
        _ => return,
    };
    if log.now() - alert.confirmed >= briefing.alert.sink_time.ticks() {
        alert.change_to(lower, None, &mut log);
    }
}
