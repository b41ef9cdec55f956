//! Turns a line of news into HQ's signal, and a report into its lines.

use dragnet_core::{Checker, Ticks};
use dragnet_signals::{CommandId, News, Observation, Report, Sweep};

use super::bounds::Bounds;
use super::statuses::line_of;
use crate::wire::{Alarm, Found, Message, Missing, Sighting, Sound, Swept, Tip, Trail};

const USUAL_SPREAD_M: f32 = 100.0;

/// One line of news.
pub(crate) struct Heard {
    pub t: f64,
    pub from: String,
    pub id: Option<u64>,
    pub news: News,
}

/// `None` if it is no news. `next_id` names a sighting that has no name.
pub(crate) fn heard_in(
    checker: &mut Checker,
    message: &Message,
    (bounds, next_id): (Bounds, u64),
) -> Option<Heard> {
    macro_rules! heard {
        ($line:ident, |$seen:ident| $news:expr) => {{
            bounds.tick(checker, "t", $line.t);
            let from = Bounds::name(checker, "from", &$line.from);
            let time = bounds.earlier(checker, "when", $line.when.unwrap_or($line.t), $line.t);
            let $seen = Observation { at: bounds.point(checker, "at", $line.at), time };
            Heard { t: $line.t, from, id: $line.id, news: $news }
        }};
    }
    let spread = |checker: &mut Checker, given: Option<f32>| {
        Bounds::metres(checker, "spread", given.unwrap_or(USUAL_SPREAD_M))
    };
    Some(match message {
        Message::Sighting(it) => heard!(it, |seen| News::Sighting {
            id: it.sighting.or(it.id).unwrap_or(next_id),
            seen,
            is_mounted: it.mounted,
            heads: Bounds::count(checker, "heads", it.heads.unwrap_or(1)),
        }),
        Message::Tip(it) => {
            heard!(it, |seen| News::Tip { seen, spread: spread(checker, it.spread) })
        }
        Message::Sound(it) => heard!(it, |heard| News::Sound {
            heard,
            spread: spread(checker, it.spread),
            is_engine: it.engine
        }),
        Message::Helicopter(it) => {
            heard!(it, |heard| News::Helicopter { heard, spread: spread(checker, it.spread) })
        }
        Message::Trail(it) => heard!(it, |passed| News::Trail {
            passed,
            heading: it.heading.map(|it| Bounds::direction(checker, "heading", it))
        }),
        Message::Body(it) => heard!(it, |seen| News::Body(seen)),
        Message::Distress(it) => heard!(it, |seen| News::Distress(seen)),
        Message::Assault(it) => heard!(it, |seen| News::Assault(seen)),
        Message::Gap(it) => heard!(it, |seen| News::Gap(seen)),
        Message::Wreck(it) => heard!(it, |seen| News::Wreck(seen)),
        Message::RadioLost(it) => heard!(it, |seen| News::RadioLost(seen)),
        Message::Stopped(it) => heard!(it, |seen| News::Stopped(seen)),
        Message::Alarm(it) => heard!(it, |raised| News::Alarm {
            objective: Bounds::count(checker, "goal", it.goal),
            raised
        }),
        Message::Missing(it) => heard!(it, |counted| News::Missing {
            count: Bounds::count(checker, "count", it.count),
            counted,
            yard: it.yard.map(|half| Bounds::metres(checker, "yard", half)).into(),
        }),
        Message::Swept(it) => heard!(it, |seen| News::Swept(Sweep {
            command: CommandId(it.order),
            at: seen.at,
            time: seen.time,
            was_reached: !it.no_way
        })),
        _ => return None,
    })
}

/// The lines for a report of Dragnet's own game that is delivered `now`: its status, and then its news.
pub fn messages_of(report: &Report, now: Ticks) -> impl Iterator<Item = Message> {
    let status = report.status.as_ref().map(|it| Message::Status(line_of(it, report, now).into()));
    status.into_iter().chain(report.news.map(|news| news_line(news, report, now)))
}

fn news_line(news: News, report: &Report, now: Ticks) -> Message {
    macro_rules! line {
        ($kind:ident, $seen:expr $(, $field:ident: $value:expr)*) => {
            $kind {
                t: now.seconds(),
                from: report.from.clone(),
                at: $seen.at.into(),
                when: Some($seen.time.seconds()),
                id: Some(report.id),
                $($field: $value,)*
            }
        };
    }
    match news {
        News::Sighting { id, seen, is_mounted, heads } => Message::Sighting(
            line!(Sighting, seen, heads: Some(heads), mounted: is_mounted, sighting: Some(id)),
        ),
        News::Tip { seen, spread } => Message::Tip(line!(Tip, seen, spread: Some(spread))),
        News::Sound { heard, spread, is_engine } => {
            Message::Sound(line!(Sound, heard, spread: Some(spread), engine: is_engine))
        }
        News::Helicopter { heard, spread } => {
            Message::Helicopter(line!(Tip, heard, spread: Some(spread)))
        }
        News::Trail { passed, heading } => {
            Message::Trail(line!(Trail, passed, heading: heading.map(Into::into)))
        }
        News::Body(seen) => Message::Body(line!(Found, seen)),
        News::Distress(seen) => Message::Distress(line!(Found, seen)),
        News::Assault(seen) => Message::Assault(line!(Found, seen)),
        News::Gap(seen) => Message::Gap(line!(Found, seen)),
        News::Wreck(seen) => Message::Wreck(line!(Found, seen)),
        News::RadioLost(seen) => Message::RadioLost(line!(Found, seen)),
        News::Stopped(seen) => Message::Stopped(line!(Found, seen)),
        News::Alarm { objective, raised } => Message::Alarm(line!(Alarm, raised, goal: objective)),
        News::Missing { count, counted, yard } => {
            Message::Missing(line!(Missing, counted, count: count, yard: yard.into()))
        }
        News::Swept(it) => {
            Message::Swept(line!(Swept, it, order: it.command.0, no_way: !it.was_reached))
        }
    }
}
