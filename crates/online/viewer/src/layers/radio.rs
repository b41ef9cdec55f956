//! Messages in flight, and what became of them.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dragnet::view::{Happened, Playback};
use dragnet::{Identity, JournalEntry, Looks, TICKS_PER_SECOND};

use super::choice::{Layer, Subject};
use super::pen::Pen;

const ON_AIR: Color = Color::srgb(0.55, 0.85, 1.0);
const DELIVERED: Color = Color::srgb(0.4, 1.0, 0.5);
const LOST: Color = Color::srgb(1.0, 0.35, 0.3);
const AFTERGLOW_S: f64 = 2.0;
const ARC_POINTS: u8 = 24;

pub(super) fn draw_messages(
    figures: Query<(&Identity, &Looks, &Transform)>,
    (subject, playback): (Subject, Res<Playback>),
    (mut events, mut ended): (MessageReader<Happened>, Local<Vec<JournalEntry>>),
    mut pen: Pen,
) {
    let now = playback.seconds();
    let is_recent = |entry: &JournalEntry| (-1.0..AFTERGLOW_S).contains(&(now - entry.seconds()));
    ended.retain(is_recent);
    ended.extend(
        events
            .read()
            .map(|event| &event.0)
            .filter(|entry| {
                matches!(entry.kind(), "radio.delivered" | "radio.lost") && is_recent(entry)
            })
            .cloned(),
    );
    let Some(insight) = subject.insight(Layer::Radio) else { return };
    let hq = pen.ground(pen.landscape.places().get("hq").copied().unwrap_or_default());
    let senders =
        figures.iter().filter(|figure| subject.layers.is_truth && figure.1.riding.is_none());
    let senders = senders.map(|(identity, _, at)| {
        (identity.name.trim_end_matches("/operator"), at.translation + Vec3::Y * 2.0)
    });
    let places: BTreeMap<&str, Vec3> = senders.chain([("hq", hq)]).collect();
    let place = |name: &str| places.get(name).copied();
    for message in insight
        .messages
        .iter()
        .filter(|message| now * TICKS_PER_SECOND as f64 <= message.last_tick as f64)
    {
        let share = (now * TICKS_PER_SECOND as f64 - message.first_tick as f64)
            / (message.last_tick - message.first_tick) as f64;
        if let Some(ends) = place(&message.from).zip(place(&message.to)) {
            arc(&mut pen, ends, share.max(0.0) as f32, (&message.message, ON_AIR));
        }
    }
    for entry in ended.iter() {
        let text = |field| entry.text(field).unwrap_or_default();
        let (fade, reason) =
            ((1.0 - (now - entry.seconds()) / AFTERGLOW_S).min(1.0) as f32, entry.text("reason"));
        let words = reason.map_or_else(
            || text("message").to_owned(),
            |reason| format!("{} lost: {reason}", text("message")),
        );
        if let Some(ends) = place(text("from")).zip(place(text("to"))) {
            arc(
                &mut pen,
                ends,
                if reason.is_some() { 0.5 } else { 1.0 },
                (&words, if reason.is_some() { LOST } else { DELIVERED }.with_alpha(fade)),
            );
        }
    }
}

/// Draws so much of the way from sender to addressee. Routine statuses get no label.
fn arc(pen: &mut Pen, (from, to): (Vec3, Vec3), share: f32, (words, colour): (&str, Color)) {
    let point = |along: f32| {
        from.lerp(to, along) + Vec3::Y * from.distance(to) * 0.6 * along * (1.0 - along)
    };
    let colour = if words == "status" { colour.with_alpha(colour.alpha() * 0.35) } else { colour };
    pen.gizmos.linestrip(
        (0..=ARC_POINTS).map(|step| point(share * f32::from(step) / f32::from(ARC_POINTS))),
        colour,
    );
    if words != "status" {
        pen.labels.add(point(share), words.to_owned(), colour.with_alpha(1.0));
    }
}
