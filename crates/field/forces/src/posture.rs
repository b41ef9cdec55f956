//! Gets someone on foot down, or up again.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, Sense, TickSystems, Ticks};
use dragnet_view::Stance;

use crate::components::{OnFoot, Posture};
use crate::seats::end_boardings;

/// Getting down takes this long. Otherwise a runner could be prone for just the tick of each glance.
const GETTING_DOWN: Ticks = Ticks(30);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_stance);
    app.add_systems(Sense, get_down.before(end_boardings).in_set(TickSystems::People));
}

/// He rises at once, and is slow from the moment that he starts to get down. A rider takes none.
#[derive(Event)]
pub struct TakeStance(pub Entity, pub Stance);

fn take_stance(
    intent: On<TakeStance>,
    people: Query<Option<&Posture>, With<OnFoot>>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let TakeStance(person, wanted) = *intent;
    let Ok(posture) = people.get(person) else { return };
    if wanted == Posture::wanted_by(posture) {
        return;
    }
    let shown = posture.map_or(Stance::Standing, |it| it.shown).min(wanted);
    match wanted {
        Stance::Standing => commands.entity(person).remove::<Posture>(),
        _ => commands.entity(person).insert(Posture {
            shown,
            wanted,
            due: clock.now() + GETTING_DOWN,
        }),
    };
}

pub(crate) fn get_down(mut people: Query<&mut Posture>, clock: Res<Clock>) {
    for mut posture in people.iter_mut().filter(|it| it.shown != it.wanted && it.due <= clock.now())
    {
        posture.shown = posture.wanted;
    }
}
