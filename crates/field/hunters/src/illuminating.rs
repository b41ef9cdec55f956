//! Carries out the order to light a point.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, RegisterState, Sense, TICKS_PER_SECOND, Ticks};
use dragnet_movement::{Face, Halt};
use dragnet_signals::Order;
use dragnet_units::{FinishWork, Outfit, Workforce};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::flares::{CLIMB, FireFlare, Flare};
use crate::rules::LightRules;
use crate::schedule::HuntSystems;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Illuminating>("illuminating");
    app.add_systems(Sense, illuminate.in_set(HuntSystems::Illuminate));
}

/// Beside a unit that has been ordered to light a point: that point, and when it began to.
#[derive(Component, Serialize, Deserialize)]
struct Illuminating(Vec2, Ticks);

/// The unit watches for as long as a flare burns. One that has a searchlight points that instead.
fn illuminate(
    (workforce, outfits): (Workforce, Query<&Outfit>),
    (begun, flares): (Query<&Illuminating>, Query<&Flare>),
    (rules, clock): (Res<LightRules>, Res<Clock>),
    mut commands: Commands,
) {
    let (now, lasts) = (clock.now(), CLIMB.ticks() + rules.flare_time.ticks());
    for unit in workforce.at_work(|it| matches!(it, Order::Illuminate { .. })) {
        let (Some(&Order::Illuminate { at }), Some(&group)) = (unit.order, unit.groups.first())
        else {
            continue;
        };
        let kit = outfits.get(group).copied().unwrap_or_default().0;
        // An older one was left by an order that was broken off.
        let is_current =
            |it: &&Illuminating| it.0 == at && now - it.1 <= lasts + Ticks(TICKS_PER_SECOND);
        let since = begun.get(unit.unit).ok().filter(is_current).map(|it| it.1);
        if unit.flies {
            continue;
        } else if since.map_or(kit.flares == 0 && !kit.has_searchlight, |it| now - it >= lasts) {
            commands.entity(unit.unit).remove::<Illuminating>();
            commands.trigger(FinishWork(unit.unit));
        } else if since.is_none() && flares.iter().all(|it| it.by != unit.name) {
            commands.entity(unit.unit).insert(Illuminating(at, now));
            commands.trigger(FireFlare { group, at, is_ordered: true });
            unit.on_foot.iter().for_each(|&man| {
                commands.trigger(Halt(man));
                commands.trigger(Face::towards(man, at));
            });
        }
    }
}
