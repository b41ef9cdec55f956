//! Bursts and reloads, round by round.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, FieldSystems, GameEvent, InOrder, Intents, RandomStreams, Seconds, Sense, SimCommands,
    StableId, Ticks,
};
use dragnet_forces::{Arms, Forces, is_active, profile_of};
use dragnet_perception::{GLANCE, MakeSound, Sound};
use rand::RngExt;

use crate::aiming::{Aiming, is_at_armour, misjudge, scatter, take_aim};
use crate::engaging::{Aim, Engaging, Pull, weapon_holder};
use crate::line::Line;
use crate::safety::{FireMasked, friend_in_danger, sidestep};
use crate::shot::{Fire, LastShot};

/// With no clear shot, he looks again after this long.
const HOLDING_FIRE: Ticks = Ticks(6);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_turn).add_systems(Sense, work_triggers.in_set(FieldSystems::Fire));
}

/// One shooter's turn. He may have been hit by the one before.
#[derive(Event)]
struct WorkTrigger(Entity, Engaging);

pub(crate) fn work_triggers(
    shooters: Query<(&StableId, Entity, &Engaging)>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let due = shooters.iter().filter(|found| found.2.next_round <= clock.now());
    for (_, person, &engaging) in due.in_order_of(|it| it.0) {
        commands.trigger(WorkTrigger(person, engaging));
    }
}

fn take_turn(
    turn: On<WorkTrigger>,
    (scene, shots): (Aiming, Query<&LastShot>),
    (clock, mut streams): (Res<Clock>, ResMut<RandomStreams>),
    mut commands: Commands,
) {
    let (&WorkTrigger(person, mut engaging), now) = (&*turn, clock.now());
    let since_last = shots.get(person).ok().map(|shot| now - shot.time);
    let wait = commands.decide(|intents| {
        work_trigger((&scene, &mut streams), (person, &mut engaging), (now, since_last), intents)
    });
    engaging.next_round = now + wait.unwrap_or(HOLDING_FIRE);
    engaging.left_in_burst = wait.map_or(0, |_| engaging.left_in_burst);
    commands.entity(person).insert(engaging);
}

/// Returns the time until he can do more, or `None` if he holds his fire.
fn work_trigger(
    (scene, streams): (&Aiming, &mut RandomStreams),
    (person, engaging): (Entity, &mut Engaging),
    (now, since_last): (Ticks, Option<Ticks>),
    intents: &mut Intents,
) -> Option<Ticks> {
    let (roster, was_reloading) = (&scene.roster, std::mem::take(&mut engaging.is_reloading));
    let pull = std::mem::take(&mut engaging.pull);
    let holder = weapon_holder(roster, person).filter(|_| is_active(roster, person))?;
    let is_armour = is_at_armour(scene, (person, holder), engaging.aim);
    let (arms, profile) = (Arms::against(roster, holder, is_armour)?, profile_of(roster, person)?);
    let (who, name, weapon) =
        (|| roster.name(person).to_owned(), || arms.name.to_owned(), arms.weapon);
    if arms.loaded == 0 && arms.magazines > 0 {
        if was_reloading {
            intents.extend(arms.reload());
            intents.push(GameEvent::WeaponReloaded { who: who(), weapon: name() });
            return None;
        }
        (engaging.is_reloading, engaging.left_in_burst) = (true, 0);
        return Some(weapon.reload_time.ticks());
    }
    let cycle = Seconds(60.0 / f64::from(weapon.rounds_per_minute)).ticks();
    if let Some(since) = since_last.filter(|&it| pull == Pull::Fresh && it < cycle) {
        engaging.pull = pull;
        return Some(cycle - since);
    }
    let is_current = match engaging.aim {
        Aim::At(_) => now - engaging.renewed < GLANCE,
        Aim::Along(_) => engaging.renewed == now || pull == Pull::Fresh,
    };
    let line = is_current
        .then(|| take_aim(scene, (person, holder), engaging.aim, (weapon, profile)))??;
    if let Some((friend, at)) =
        friend_in_danger(roster, person, &Line { spread: line.spread + engaging.error, ..line })
    {
        if !scene.gaits.is_walking(person) {
            intents.push(FireMasked {
                shooter: person,
                clear_at: sidestep(roster.id(person)?, &line, at),
            });
        }
        if engaging.target().is_none() {
            engaging.pull = Pull::Blocked;
            let by = roster.name(friend).to_owned();
            intents.extend(
                (pull != Pull::Blocked).then(|| GameEvent::WeaponBlocked { who: who(), by }),
            );
        }
        return None;
    }
    intents.push(arms.spend_round()?);
    intents.extend(Sound::of_shot(roster, person, weapon.loudness, now).map(MakeSound));
    if engaging.left_in_burst == 0 || arms.is_heavy {
        engaging.left_in_burst = weapon.burst;
        let target =
            engaging.target().and_then(|id| Some(roster.name(roster.find(id)?).to_owned()));
        intents.push(GameEvent::WeaponFired { who: who(), weapon: name(), target });
    }
    // Each shooter has a stream of his own, so that a fight elsewhere changes nothing here.
    let stream = streams.stream(&format!("fire/{}", roster.name(person)));
    let line =
        if engaging.error > 0.0 { misjudge(line, engaging.error, stream.random()) } else { line };
    let draws: [f32; 3] = stream.random();
    let (line, damage) = (scatter(line, draws[0], draws[1]), weapon.damage * (0.5 + draws[2]));
    intents.push(Fire { shooter: person, line, damage, pierces: weapon.piercing });
    intents.extend(
        (arms.rounds() == 1).then(|| GameEvent::WeaponEmptied { who: who(), weapon: name() }),
    );
    if arms.is_heavy {
        (engaging.is_reloading, engaging.left_in_burst) = (true, 0);
        return Some(weapon.reload_time.ticks());
    }
    engaging.left_in_burst -= 1;
    Some(if engaging.left_in_burst > 0 { cycle } else { cycle.max(profile.burst_pause.ticks()) })
}
