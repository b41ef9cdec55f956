//! The alarm at an objective: a fixed radio with nobody to carry it, which sends once.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, Log, Reason, RegisterState, Sense, SimWorld, TickSystems, Ticks};
use dragnet_signals::{News, Observation, Report};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::air::carry_messages;
use crate::queue::IDS_PER_TICK;
use crate::{Coverage, Delivered, HQ, Jamming};

const WORD: &str = "alarm";

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("alarms_on_air", AlarmsOnAir::default());
    app.add_systems(Sense, carry_alarms.before(carry_messages).in_set(TickSystems::Radio));
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct AlarmsOnAir(Vec<Alarm>);

#[derive(Serialize, Deserialize)]
struct Alarm {
    id: u64,
    from: String,
    objective: usize,
    raised: Observation,
    until: Ticks,
    spoilt: Option<Reason>,
}

/// `objective` is its index in the mission.
pub fn raise_alarm(world: &mut World, (objective, name): (usize, &str), at: Vec2) {
    let (now, coverage) = (world.now(), world.resource::<Coverage>());
    // Stations take their IDs from the other end of the tick's.
    let (id, from) = ((now.0 + 1) * IDS_PER_TICK - 1 - objective as u64, format!("{WORD}/{name}"));
    let alarm = Alarm {
        id,
        from: from.clone(),
        objective,
        raised: Observation { at, time: now },
        until: now + coverage.rules.air_time.ticks(),
        spoilt: (!coverage.reaches_alarm(at, false)).then_some(Reason::NoSignal),
    };
    world.resource_mut::<AlarmsOnAir>().0.push(alarm);
    world.record(Event::RadioSent { id, from, to: HQ.to_owned(), message: WORD });
}

fn carry_alarms(
    mut alarms: ResMut<AlarmsOnAir>,
    (coverage, jamming): (Res<Coverage>, Res<Jamming>),
    mut delivered: ResMut<Delivered>,
    mut log: Log,
) {
    for alarm in alarms.0.iter_mut().filter(|it| jamming.0 && it.spoilt.is_none()) {
        alarm.spoilt = (!coverage.reaches_alarm(alarm.raised.at, true)).then_some(Reason::Jammed);
    }
    let now = log.now();
    for alarm in alarms.0.extract_if(.., |alarm| alarm.until <= now) {
        let (Alarm { id, from, objective, raised, spoilt, .. }, to) = (alarm, HQ.to_owned());
        if let Some(reason) = spoilt {
            log.record(Event::RadioLost { id, from, to, message: WORD, reason });
            continue;
        }
        log.record(Event::RadioDelivered { id, from: from.clone(), to, message: WORD });
        let news = Some(News::Alarm { objective, raised });
        delivered.reports.push(Report { id, from, news, status: None });
    }
}
