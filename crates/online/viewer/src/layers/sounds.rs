//! Shows a player where he has heard an enemy whom he cannot see.

use bevy::prelude::*;
use dragnet::view::Happened;
use dragnet::{GameEvent, Link};

use super::pen::Pen;

const COLOUR: Color = Color::srgb(1.0, 0.55, 0.2);
/// A little longer than until he is told again.
const SHOWN_S: f64 = 0.7;
const RADIUS_M: f32 = 6.0;

/// Each sound's place and word, and when it was last heard.
type Marks = Vec<(Vec2, String, f64)>;

pub(super) fn draw_sounds(
    mut events: MessageReader<Happened>,
    (link, time): (Option<Res<Link>>, Res<Time<Real>>),
    mut marks: Local<Marks>,
    mut pen: Pen,
) {
    let (player, now) = (link.as_ref().and_then(|it| it.player()), time.elapsed_secs_f64());
    for event in events.read().filter(|_| player.is_some()).filter_map(|it| it.0.event()) {
        if let GameEvent::SoundHeard { sound, x, z, .. } = event {
            let at = Vec2::new(x, z);
            marks.retain(|mark| mark.1 != sound || mark.0.distance(at) > RADIUS_M);
            marks.push((at, sound, now));
        }
    }
    marks.retain(|mark| now - mark.2 < SHOWN_S);
    for (at, sound, _) in marks.iter() {
        pen.ring(*at, RADIUS_M, COLOUR);
        let above = pen.ground(*at) + Vec3::Y * 3.0;
        pen.labels.add(above, format!("{sound}?"), COLOUR);
    }
}
