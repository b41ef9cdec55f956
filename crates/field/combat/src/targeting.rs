//! Who shoots at whom.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, FieldSystems, Reason, Refusal, RegisterState, Seconds, Sense, StableId};
use dragnet_forces::{Arms, Forces, Members, Roster, Surrendered, is_active, is_serving};
use dragnet_movement::Steering;
use dragnet_perception::{
    Eyes, GLANCE, Glancing, Lookout, Vision, is_anyones_turn, is_glance_tick,
};
use dragnet_physics::Condition;
use dragnet_view::Life;
use serde::{Deserialize, Serialize};

use crate::challenging::{Challenges, challenge};
use crate::engaging::{Engage, Engaging, pick_target, range_against, weapon_holder};

/// He keeps his aim this long on a man who ducks, and so is ready when he shows again.
const COVERING: Seconds = Seconds(5.0);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Attacking>("attacking");
    let scripted = aim_scripted_attacks.run_if(is_glance_tick);
    let soldiers = (challenge, pick_targets).chain().run_if(is_anyones_turn);
    let systems = (soldiers, scripted, hold_triggers, lower_weapons);
    app.add_systems(Sense, systems.chain().in_set(FieldSystems::Target));
}

/// On an escapee whom a script has told what to shoot at, once he sees it.
#[derive(Component, Serialize, Deserialize)]
pub struct Attacking(Vec<StableId>);

impl Attacking {
    /// Refuses a man who could not fire.
    pub fn new(forces: &impl Forces, person: Entity, targets: &[Entity]) -> Result<Self, Refusal> {
        let unable = || {
            let own = Arms::of(forces, person).or_else(|| Arms::heavy(forces, person));
            let why = match weapon_holder(forces, person) {
                None if own.is_some() => {
                    "cannot fire from his seat, which has no gun; have him Leave"
                }
                _ => "has nothing to fire",
            };
            Reason::Unable.because(format!("{} {why}", forces.name(person)))
        };
        range_against(forces, person, true).ok_or_else(unable)?;
        Ok(Self(targets.iter().filter_map(|&target| forces.id(target)).collect()))
    }
}

#[derive(SystemParam)]
struct Shooters<'w, 's> {
    roster: Roster<'w, 's>,
    vision: Vision<'w>,
    clock: Res<'w, Clock>,
    engaging: Query<'w, 's, &'static Engaging>,
}

impl Shooters<'_, '_> {
    fn engage(&self, eyes: Eyes, targets: &[StableId], commands: &mut Commands) {
        let scene = (&self.roster, self.vision.sight(), self.clock.now());
        if let Some(it) = pick_target(scene, eyes, self.engaging.get(eyes.person).ok(), targets) {
            commands.trigger(Engage(eyes.person, it));
        }
    }
}

/// A group's noticing tells its members only where to look.
fn pick_targets(
    lookouts: Query<(&Lookout, &Members, Option<&Challenges>)>,
    glancing: Res<Glancing>,
    shooters: Shooters,
    mut commands: Commands,
) {
    let (roster, now) = (&shooters.roster, shooters.clock.now());
    for (lookout, members, challenges) in lookouts.iter_many(&glancing.0) {
        let mut targets = lookout.in_sight(now);
        targets.retain(|&id| {
            !challenges.is_some_and(|it| it.holds_fire_on(id, now))
                && !roster.find(id).is_some_and(|it| roster.has::<Surrendered>(it))
        });
        let able =
            members.iter().filter(|&it| !targets.is_empty() && is_serving(&shooters.roster, it));
        for eyes in able.filter_map(|member| Eyes::of(&shooters.roster, member)) {
            shooters.engage(eyes, &targets, &mut commands);
        }
    }
}

fn aim_scripted_attacks(
    attackers: Query<(Entity, &Attacking)>,
    shooters: Shooters,
    mut commands: Commands,
) {
    let roster = &shooters.roster;
    let stands = |id: &StableId| {
        roster.find(*id).is_some_and(|target| match roster.read::<Condition>(target) {
            Some(&condition) => condition != Condition::Destroyed,
            None => is_active(roster, target),
        })
    };
    for (person, Attacking(targets)) in &attackers {
        if let Some(eyes) = Eyes::of(roster, person).filter(|_| is_active(roster, person)) {
            let left: Vec<_> = targets.iter().copied().filter(stands).collect();
            shooters.engage(eyes.all_round(), &left, &mut commands);
        }
    }
}

fn hold_triggers(
    players: Query<(Entity, &Steering, Option<&Engaging>)>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    for (person, steering, before) in &players {
        if let Some(direction) = steering.fire {
            commands.entity(person).insert(Engaging::pulled(before, direction, clock.now()));
        }
    }
}

fn lower_weapons(
    shooters: Query<(Entity, &Engaging, &Life)>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    for (person, engaging, &life) in &shooters {
        let patience = if engaging.target().is_some() { COVERING.ticks() } else { GLANCE };
        // A reload is seen through, whatever has become of the target.
        let is_stale = clock.now() - engaging.renewed >= patience && !engaging.is_reloading;
        if is_stale || life != Life::Active {
            commands.entity(person).remove::<Engaging>();
        }
    }
}
