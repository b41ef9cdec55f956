//! Radios on poles, with nobody to carry them: an objective's alarm, a sensor's and a guardroom's.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{GameEvent, Log, Reason, RegisterState, Sense, TickSystems, Ticks};
use dragnet_signals::{News, Observation, Report};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::air::{Delivered, Jamming, carry_messages};
use crate::stations::{Broadcast, HQ, IDS_PER_TICK, Payload};
use dragnet_reach::Coverage;

/// Of a tick's IDs, stations take the lowest and alarms the highest. The others take these, by their names.
const SENSOR_IDS: std::ops::Range<u64> = 500_000..999_000;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("alarms_on_air", Transmissions::default()).add_observer(raise_alarm);
    app.add_systems(Sense, carry_transmissions.before(carry_messages).in_set(TickSystems::Radio));
}

#[derive(Resource, Default, Serialize, Deserialize)]
struct Transmissions(Vec<Transmission>);

#[derive(Serialize, Deserialize)]
struct Transmission {
    report: Report,
    antenna: Vec2,
    until: Ticks,
    spoilt: Option<Reason>,
}

/// Lets a system send HQ a report from a fixed radio.
#[derive(SystemParam)]
pub struct FixedRadios<'w> {
    on_air: ResMut<'w, Transmissions>,
    coverage: Res<'w, Coverage>,
    pub log: Log<'w>,
}

impl FixedRadios<'_> {
    pub fn send_sighting(
        &mut self,
        (sensor, antenna): (&str, Vec2),
        at: Vec2,
        (is_mounted, heads): (bool, usize),
    ) {
        let (seen, id) = (Observation { at, time: self.log.now() }, self.id_of(sensor));
        self.send_news(("sensor", sensor), antenna, News::Sighting { id, seen, is_mounted, heads });
    }

    /// It sends as `KIND/NAME`, one message at a time, and has no queue.
    pub fn send_news(&mut self, (kind, name): (&str, &str), antenna: Vec2, news: News) {
        let (id, from) = (self.id_of(name), format!("{kind}/{name}"));
        let report = Report { id, from, news: Some(news), status: None };
        if self.is_busy(kind, name) {
            let (message, from, to) = (report.word().to_owned(), report.from, HQ.to_owned());
            return self.log.record(GameEvent::RadioDropped {
                from,
                to,
                message,
                reason: Reason::QueueFull,
            });
        }
        self.send(report, antenna);
    }

    pub fn is_busy(&self, kind: &str, name: &str) -> bool {
        self.on_air.0.iter().any(|it| it.report.from.split_once('/') == Some((kind, name)))
    }

    fn id_of(&self, name: &str) -> u64 {
        let number = xxh3_64(name.as_bytes()) % (SENSOR_IDS.end - SENSOR_IDS.start);
        self.log.now().0.wrapping_mul(IDS_PER_TICK).wrapping_add(SENSOR_IDS.start + number)
    }

    fn send(&mut self, report: Report, antenna: Vec2) {
        let (id, from, message) = (report.id, report.from.clone(), report.word().to_owned());
        let until = self.log.now() + self.coverage.rules.air_time.ticks();
        let spoilt = (!self.coverage.reaches_alarm(antenna, false)).then_some(Reason::NoSignal);
        self.on_air.0.push(Transmission { report, antenna, until, spoilt });
        self.log.record(GameEvent::RadioSent { id, from, to: HQ.to_owned(), message });
    }
}

/// Has an objective's alarm tell HQ that it has been done.
#[derive(Event)]
pub struct RaiseAlarm {
    /// Its index in the mission.
    pub objective: usize,
    pub name: String,
    pub at: Vec2,
}

fn raise_alarm(intent: On<RaiseAlarm>, mut radios: FixedRadios) {
    let (&RaiseAlarm { objective, ref name, at }, time) = (&*intent, radios.log.now());
    let id = (time.0 + 1).wrapping_mul(IDS_PER_TICK).wrapping_sub(1 + objective as u64);
    let news = Some(News::Alarm { objective, raised: Observation { at, time } });
    radios.send(Report { id, from: format!("alarm/{name}"), news, status: None }, at);
}

fn carry_transmissions(
    FixedRadios { mut on_air, coverage, mut log }: FixedRadios,
    jamming: Res<Jamming>,
    mut delivered: ResMut<Delivered>,
    mut commands: Commands,
) {
    for sent in on_air.0.iter_mut().filter(|it| jamming.0 && it.spoilt.is_none()) {
        sent.spoilt = (!coverage.reaches_alarm(sent.antenna, true)).then_some(Reason::Jammed);
    }
    let now = log.now();
    for Transmission { report, spoilt, antenna, .. } in
        on_air.0.extract_if(.., |it| it.until <= now)
    {
        commands.trigger(Broadcast { payload: Payload::Up(report.clone()), from: Some(antenna) });
        let (id, from, to, message) =
            (report.id, report.from.clone(), HQ.to_owned(), report.word().to_owned());
        match spoilt {
            Some(reason) => log.record(GameEvent::RadioLost { id, from, to, message, reason }),
            None => {
                log.record(GameEvent::RadioDelivered { id, from, to, message });
                delivered.reports.push(report);
            }
        }
    }
}
