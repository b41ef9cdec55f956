//! HQ's people draw magazines from a base's stock.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    FieldSystems, GameEvent, InOrder, Log, Sense, StableId, TICKS_PER_SECOND, every,
};
use dragnet_forces::{
    Arms, CargoRules, CrewOf, Forces, Group, Roster, Stock, Stores, carrier_of, is_serving,
    is_stopped, locate, members_of,
};
use glam::{Vec2, Vec3Swizzles};

pub(super) fn plugin(app: &mut App) {
    let system = draw_from_stocks.run_if(every(TICKS_PER_SECOND));
    app.add_systems(Sense, system.in_set(FieldSystems::Rearm));
}

/// Each second, everyone at a base who is short takes one magazine, so that a small stock is shared.
fn draw_from_stocks(
    stocks: Query<(&StableId, Entity, &Stock)>,
    groups: Query<(&StableId, Entity, &Group)>,
    mut sides: ParamSet<(Roster, Stores)>,
    rules: Res<CargoRules>,
    mut log: Log,
) {
    for (_, stock, Stock { base, at }) in stocks.iter().in_order_of(|it| it.0) {
        let roster = sides.p0();
        let wants = groups
            .iter()
            .in_order_of(|it| it.0)
            .map(|it| (&it.2.name, short_at(&roster, it.1, (*at, rules.base_radius))));
        let wants: Vec<_> = wants.filter(|it| !it.1.is_empty()).collect();
        for (who, short) in wants {
            let mut stores = sides.p1();
            let magazines =
                short.iter().map(|(holder, item)| stores.transfer((stock, *holder), item, 1)).sum();
            if magazines > 0 {
                log.record(GameEvent::WeaponResupplied {
                    who: who.clone(),
                    base: base.clone(),
                    magazines,
                });
            }
        }
    }
}

/// A group's people and its vehicle that are at a base and short, each with the magazine that it needs.
fn short_at(roster: &Roster, group: Entity, (base, radius): (Vec2, f32)) -> Vec<(Entity, String)> {
    let mut holders: Vec<Entity> =
        members_of(roster, group).filter(|&it| is_serving(roster, it)).collect();
    let is_manned = |&vehicle: &Entity| holders.iter().any(|&it| carrier_of(roster, it) == vehicle);
    holders.extend(roster.read::<CrewOf>(group).map(|own| own.0).filter(is_manned));
    let wants = |holder| {
        locate(roster, holder)
            .filter(|(at, _)| at.xz().distance(base) <= radius && is_stopped(roster, holder))?;
        let arms = Arms::of(roster, holder).filter(|arms| arms.lacking() > 0)?;
        Some((holder, arms.weapon.magazine.clone()))
    };
    holders.into_iter().filter_map(wants).collect()
}
