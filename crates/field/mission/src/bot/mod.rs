//! Escapees who play by themselves. They know the map and the mission, and of the enemy only what
//! they see, hear or are told by one another.

mod breakout;
mod car;
mod caution;
mod choice;
mod counters;
mod errands;
mod fighting;
mod following;
mod goal;
mod memory;
mod moment;
mod senses;
mod travel;
mod way;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::FireMasked;
use dragnet_core::{
    Clock, FieldSystems, InOrder, RandomStreams, RegisterState, Sense, SimCommands, StableId,
};
use dragnet_forces::{InfantryRules, Surrendered, TakeStance, is_active};
use dragnet_movement::{Footpaths, Walk};
use dragnet_perception::{GLANCE, is_glance_tick};
use dragnet_view::{Life, Stance};
use rand::RngExt;

use self::fighting::firing_spot;
use self::memory::{Doing, EscapePlan};
use self::moment::{Brief, Moment};
use self::senses::{Senses, View, sense};

pub use self::following::TellBots;
pub use self::memory::Bot;
pub use self::memory::BotOrder;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Bot>("bot").insert_state_resource("escape_plan", EscapePlan(None));
    let systems =
        (search_between_glances, look_round.run_if(is_glance_tick)).chain_ignore_deferred();
    app.add_systems(Sense, systems.in_set(FieldSystems::Bots));
    app.add_observer(make_bot)
        .add_observer(think)
        .add_observer(step_aside)
        .add_plugins(following::plugin);
}

/// Has an escapee play by himself.
#[derive(Event)]
pub struct MakeBot(pub Entity);

/// One bot's turn. He keeps in step with what those before him have just chosen.
#[derive(Event)]
struct Think(Senses);

fn make_bot(
    intent: On<MakeBot>,
    mut plan: ResMut<EscapePlan>,
    mut streams: ResMut<RandomStreams>,
    mut commands: Commands,
) {
    plan.0.get_or_insert_with(|| {
        streams.stream("escape_plan").random::<[f32; 2]>().map(|draw| 2.0 * draw - 1.0)
    });
    commands.entity(intent.0).insert(Bot::default());
}

type Playing = (With<Bot>, Without<Surrendered>);

/// All bots think on one tick, which their searches would otherwise make late.
fn search_between_glances(
    bots: Populated<&Bot, Playing>,
    footpaths: Res<Footpaths>,
    clock: Res<Clock>,
) {
    let part = (clock.now().0 % GLANCE.0) as f32 / GLANCE.0 as f32;
    bots.iter().for_each(|bot| bot.way.work_ahead(&footpaths, part));
}

fn look_round(
    bots: Populated<(&StableId, Entity, &Life), Playing>,
    view: View,
    mut commands: Commands,
) {
    let able = bots.iter().filter(|it| *it.2 == Life::Active).in_order_of(|it| it.0);
    sense(&view, able.map(|it| it.1))
        .into_iter()
        .for_each(|senses| commands.trigger(Think(senses)));
}

fn think(
    turn: On<Think>,
    mut bots: Query<(Entity, &mut Bot)>,
    (view, brief): (View, Brief),
    mut streams: ResMut<RandomStreams>,
    mut commands: Commands,
) {
    let (senses, person) = (&turn.0, turn.0.eyes.person);
    let is_travelling = |(other, bot): &(Entity, &Bot)| {
        *other != person && bot.doing == Doing::Travelling && view.around.gaits.is_walking(*other)
    };
    let travellers = bots.iter().filter(is_travelling).map(|it| it.0).collect();
    let roster = &view.around.roster;
    let all = roster.sorted(bots.iter().map(|it| it.0).filter(|&it| is_active(roster, it)));
    let Ok((_, mut bot)) = bots.get_mut(person) else { return };
    let (is_walking, now, streams) =
        (view.around.gaits.is_walking(person), view.around.clock.now(), &mut *streams);
    commands.decide(|intents| {
        bot.think(&mut Moment {
            view: &view,
            brief: &brief,
            senses,
            person,
            travellers,
            bots: all,
            is_walking,
            now,
            streams,
            intents,
        });
    });
}

/// A comrade is in his line of fire.
fn step_aside(
    masked: On<FireMasked>,
    bots: Query<(), With<Bot>>,
    view: View,
    rules: Res<InfantryRules>,
    mut commands: Commands,
) {
    let FireMasked { shooter, clear_at } = *masked;
    if bots.contains(shooter) {
        commands.trigger(TakeStance(shooter, Stance::Standing));
        commands.trigger(Walk::to(
            shooter,
            firing_spot(&view, shooter).unwrap_or(clear_at),
            rules.speed,
        ));
    }
}
