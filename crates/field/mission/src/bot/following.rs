//! Bots follow a player, or wait, when he says so.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, InOrder, Log, StableId};
use dragnet_forces::{Forces, Roster, SeatedIn, is_active, is_stopped, locate, stance_of};
use dragnet_movement::{GetOut, Halt, Walk, board};
use dragnet_view::Stance;
use glam::{Vec2, Vec3Swizzles};

use super::memory::{Bot, BotOrder, Doing, Told};
use super::moment::Moment;

const EARSHOT_M: f32 = 100.0;
/// The first keeps this far behind, and each next one that much further.
const BEHIND_M: (f32, f32) = (4.0, 2.0);
/// He runs to catch up from further than this.
const LAGGING_M: f32 = 20.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(tell_bots);
}

#[derive(Event)]
pub struct TellBots(pub Entity, pub BotOrder);

fn tell_bots(
    intent: On<TellBots>,
    mut bots: Query<(&StableId, Entity, &mut Bot)>,
    roster: Roster,
    (mut log, mut commands): (Log, Commands),
) {
    let TellBots(leader, order) = *intent;
    let (Some(id), Some((from, _))) = (roster.id(leader), locate(&roster, leader)) else { return };
    let hears = |bot| {
        bot != leader
            && is_active(&roster, bot)
            && locate(&roster, bot).is_some_and(|it| it.0.distance(from) <= EARSHOT_M)
    };
    let mut count = 0;
    for (_, person, mut bot) in bots.iter_mut().filter(|it| hears(it.1)).in_order_of(|it| it.0) {
        bot.told = (order != BotOrder::GoOn).then_some(Told(order, id));
        bot.way.forget();
        commands.trigger(Halt(person));
        count += 1;
    }
    let word = match order {
        BotOrder::Follow => "follow",
        BotOrder::Wait => "wait",
        BotOrder::GoOn => "go_on",
    };
    log.record(GameEvent::BotsTold {
        who: roster.name(leader).to_owned(),
        word: word.into(),
        bots: count,
    });
}

impl Bot {
    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.told, Some(Told(BotOrder::Wait, _)))
    }

    /// Whoever he is to obey, if that man is up.
    pub(super) fn leader(&mut self, roster: &Roster) -> Option<Entity> {
        let leader = self.told.and_then(|it| roster.find(it.1)).filter(|&it| is_active(roster, it));
        self.told = self.told.filter(|_| leader.is_some());
        leader
    }

    pub(super) fn obey(&mut self, moment: &mut Moment, leader: Entity) {
        let Moment { view, senses, person, .. } = *moment;
        let (roster, field) = (moment.roster(), &view.around.field);
        self.doing = Doing::Travelling;
        let [own_seat, his_seat] =
            [person, leader].map(|it| roster.read::<SeatedIn>(it).map(|it| it.0));
        if let Some(car) = own_seat {
            let is_over = his_seat != own_seat && !self.is_waiting() && is_stopped(roster, car);
            return moment.intents.extend(is_over.then_some(GetOut(person)));
        } else if self.is_waiting() {
            moment.halt();
            return moment.take_up(Stance::Crouched);
        } else if let Some(car) = his_seat.filter(|&it| is_stopped(roster, it))
            && (moment.is_walking
                || board((roster, field, view.footpaths.solids()), (person, car), moment.intents)
                    .is_ok())
        {
            return;
        }
        let Some((there, _)) = locate(roster, leader) else { return };
        let rank = moment.bots.iter().position(|&it| it == person).unwrap_or(0);
        let (gap, away) = (BEHIND_M.0 + BEHIND_M.1 * rank as f32, there.xz().distance(senses.at()));
        let is_lagging = away > gap + LAGGING_M;
        moment.take_up(stance_of(roster, leader).filter(|_| !is_lagging).unwrap_or_default());
        let is_stale = |goal: Vec2| goal.distance(there.xz()) > gap.max(away / 2.0);
        if away <= gap {
            moment.halt();
        } else if view.around.gaits.goal_of(person).is_none_or(is_stale) {
            let his = view.around.gaits.speed_of(leader).max(view.rules.bot_speed);
            moment.intents.push(
                Walk::up_to(person, there, if is_lagging { field.run_speed } else { his })
                    .by_force(),
            );
        }
    }
}
