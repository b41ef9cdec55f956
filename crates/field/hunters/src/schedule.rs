//! The order in which the plugins take their turns.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, Sense, TICKS_PER_SECOND, every};
use dragnet_perception::is_glance_tick;

pub(super) fn plugin(app: &mut App) {
    use HuntSystems::*;
    app.configure_sets(Sense, (Move, Glance).chain().in_set(FieldSystems::Work));
    app.configure_sets(Sense, (Leash, Burn, Fly).chain().in_set(Move));
    let glance = (Mark, Track, Shine, Pilot, Second).chain().in_set(Glance);
    app.configure_sets(Sense, (glance, Glance.run_if(is_glance_tick)));
    let second = (Dismiss, Comb, Ambush, Suspect, Illuminate).chain().in_set(Second);
    app.configure_sets(Sense, (second, Second.run_if(every(TICKS_PER_SECOND))));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HuntSystems {
    /// At every tick: the next three.
    Move,
    Leash,
    Burn,
    Fly,
    /// Four times a second: the next four.
    Glance,
    Mark,
    Track,
    Shine,
    Pilot,
    /// Once a second: the rest.
    Second,
    Dismiss,
    Comb,
    Ambush,
    Suspect,
    Illuminate,
}
