//! Has a dog's unit go where it pulls, and its handler report what it finds.

use std::f32::consts::TAU;

use bevy_app::App;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{
    Clock, GameEvent, InOrder, Intents, RandomStreams, Seconds, Sense, SimCommands, StableId,
    TICKS_PER_SECOND, Ticks, every,
};
use dragnet_forces::{
    Forces, Group, InfantryRules, MemberOf, OnFoot, Roster, Tolerated, is_active, is_serving,
};
use dragnet_movement::{Gaits, Walk};
use dragnet_perception::{GLANCE, Lookout, MakeSound, Sound, SoundKind};
use dragnet_radio::{SendReport, Topic};
use dragnet_signals::{Aid, Arcs, Kit, Look, News, Observation, Order};
use dragnet_units::{FinishWork, NoteLook, Outfit, ReportStatus, StartWork, Worker, Workforce};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;

use super::leash::Dog;
use super::nose::{Doing, Nose, Trails, Turn};
use crate::flares::FireFlare;
use crate::rules::DogRules;
use crate::schedule::HuntSystems;
use crate::trails::Trail;

const BARK_EVERY: Seconds = Seconds(4.0);
const BARK_CARRIES_M: f32 = 500.0;
const REPORT_EVERY: Seconds = Seconds(20.0);
const NOTE_EVERY: Seconds = Seconds(10.0);
/// A handler judges a trail's age to within this share, and where a man is to within that share of the range.
const ERRORS: (f64, f32) = (0.15, 0.3);
/// The men are sent on once the dog pulls this far from where they are going.
const SLACK_M: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    let systems = (work_dogs, excuse_the_dogless.run_if(every(TICKS_PER_SECOND))).chain();
    app.add_systems(Sense, systems.in_set(HuntSystems::Track));
}

#[derive(SystemParam)]
struct Scene<'w, 's> {
    roster: Roster<'w, 's>,
    workforce: Workforce<'w, 's>,
    gaits: Gaits<'w, 's>,
    groups: Query<'w, 's, (&'static Group, &'static Lookout, Option<&'static Outfit>, Entity)>,
    rules: Res<'w, DogRules>,
    infantry: Res<'w, InfantryRules>,
    streams: Res<'w, RandomStreams>,
    clock: Res<'w, Clock>,
}

/// One dog at one moment.
struct Team<'a> {
    scene: &'a Scene<'a, 'a>,
    dog: Entity,
    at: Vec3,
    group: Entity,
    name: &'a str,
    unit: Worker<'a>,
    now: Ticks,
}

fn work_dogs(
    mut dogs: Populated<(&StableId, Entity, &Dog, &mut Nose)>,
    (trails, scene): (Query<(&StableId, &Trail)>, Scene),
    mut commands: Commands,
) {
    let trails: Vec<_> =
        trails.iter().in_order_of(|it| it.0).map(|(&id, trail)| (id, trail)).collect();
    let (roster, now, mut kits) = (&scene.roster, scene.clock.now(), EntityHashMap::<Kit>::new());
    for (_, dog, &Dog(handler), mut nose) in dogs.iter_mut().in_order_of(|it| it.0) {
        let Some(handler) = roster.find(handler) else { continue };
        let Some(&MemberOf(group)) = roster.read(handler) else { continue };
        let Ok((Group { name, .. }, ..)) = scene.groups.get(group) else { continue };
        let has_dog = is_active(roster, dog) && is_serving(roster, handler);
        let body = roster.read::<OnFoot>(dog).filter(|_| has_dog);
        match body.zip(scene.workforce.of_group(group)) {
            Some((&OnFoot { at, .. }, unit)) => {
                let team = Team { scene: &scene, dog, at, group, name, unit, now };
                commands.decide(|intents| team.work(&mut nose, &trails, intents));
            }
            None => nose.doing = Doing::Heeling,
        }
        let kit = kits.entry(group).or_default();
        *kit = kit.and(Kit { has_dog, is_tracking: nose.is_working(), ..Kit::default() });
    }
    // A handler may have left his group, so every group is looked at.
    let groups = scene.groups.iter().map(|it| (it.3, it.2.copied().unwrap_or_default().0));
    let changed = groups.filter_map(|(group, known)| {
        let Kit { has_dog, is_tracking, .. } = kits.get(&group).copied().unwrap_or_default();
        ((known.has_dog, known.is_tracking) != (has_dog, is_tracking)).then_some((
            roster.read::<StableId>(group)?,
            group,
            has_dog,
            is_tracking,
        ))
    });
    for (_, group, has_dog, is_tracking) in changed.in_order_of(|it| it.0) {
        let refit = move |mut it: Mut<Outfit>| it.0 = Kit { has_dog, is_tracking, ..it.0 };
        commands.entity(group).entry::<Outfit>().or_default().and_modify(refit);
        commands.trigger(ReportStatus(group));
    }
}

/// A unit with no dog can only look at the place.
fn excuse_the_dogless(workforce: Workforce, outfits: Query<&Outfit>, mut commands: Commands) {
    for unit in workforce.at_work(|it| matches!(it, Order::Track { .. })) {
        if !unit.flies && !outfits.iter_many(&unit.groups).any(|it| it.0.has_dog) {
            commands.trigger(FinishWork(unit.unit));
        }
    }
}

impl Team<'_> {
    fn work(&self, nose: &mut Nose, trails: &Trails, intents: &mut Intents) {
        let Self { unit, now, .. } = self;
        let man = self.smell(trails);
        match man {
            Some((_, man)) => self.bark(nose, man, intents),
            None if now.0 % NOTE_EVERY.ticks().0 < GLANCE.0 => {
                let aid = Aid::Scent(self.scene.rules.scent_range);
                intents.push(NoteLook(
                    self.group,
                    Look { time: *now, at: self.at.xz(), arcs: Arcs::ALL, aid },
                ));
            }
            None => {}
        }
        let is_told_to = matches!(unit.order, Some(Order::Track { .. }));
        let is_waiting = unit.holds_post || matches!(unit.order, Some(Order::Ambush { .. }));
        if nose.is_working() && !is_told_to {
            nose.call_off(*now);
        }
        if unit.is_reacting || is_waiting || matches!(unit.order, Some(Order::Pursue { .. })) {
            nose.led_to = None;
            return;
        } else if is_told_to && unit.is_at_work && !nose.is_working() {
            nose.start_afresh(self.at.xz(), *now);
        }

        let turn = match man {
            Some(man) => nose.close_on(self.at.xz(), man, *now),
            None => nose.sniff(self.at.xz(), trails, *now),
        };
        self.tell(turn, nose, intents);
        if let Doing::Following { whom, mark, .. } = nose.doing {
            let onward = trails
                .iter()
                .filter(|it| it.0 == whom)
                .flat_map(|it| it.1.onward(&mark, *now).take(6));
            let heading = onward.last().and_then(|it| (it.at - mark.at).try_normalize());
            self.report(nose, (mark.at, mark.left), heading, intents);
        }
        if let Some(to) = nose.pulls_to(trails, *now) {
            if !(is_told_to && unit.is_at_work) {
                intents.push(StartWork(unit.unit, Order::Track { at: self.at.xz() }));
            }
            self.lead(to, nose, intents);
        }
    }

    /// The nearest escapee on foot whom it smells.
    fn smell(&self, trails: &Trails) -> Option<(StableId, Vec2)> {
        let roster = &self.scene.roster;
        let spots = trails.iter().filter_map(|&(id, _)| {
            let person = roster
                .find(id)
                .filter(|&it| is_active(roster, it) && !roster.has::<Tolerated>(it))?;
            Some((id, roster.read::<OnFoot>(person)?.at))
        });
        let near = spots.filter(|it| it.1.distance(self.at) <= self.scene.rules.scent_range);
        near.min_by(|a, b| a.1.distance(self.at).total_cmp(&b.1.distance(self.at)))
            .map(|it| (it.0, it.1.xz()))
    }

    fn bark(&self, nose: &mut Nose, man: Vec2, intents: &mut Intents) {
        let (roster, at, time) = (&self.scene.roster, self.at, self.now);
        if nose.barked.is_some_and(|last| time - last < BARK_EVERY.ticks()) {
            return;
        } else if nose.barked.is_none_or(|last| time - last >= REPORT_EVERY.ticks()) {
            nose.reported = None;
        }
        nose.barked = Some(time);
        let (kind, maker) = (SoundKind::Bark, roster.id(self.dog));
        intents.push(MakeSound(Sound {
            kind,
            at,
            metres: BARK_CARRIES_M,
            time,
            maker,
            is_soldiers: true,
        }));
        intents.push(GameEvent::DogBarked {
            who: roster.name(self.dog).to_owned(),
            x: at.x,
            z: at.z,
        });
        // A group that has him in sight has better to tell.
        if self.scene.groups.get(self.group).is_ok_and(|it| it.1.watched().is_none()) {
            let [turn, share]: [f32; 2] =
                self.scene.streams.at(&format!("nose/{}", self.name), time).random();
            let judged =
                man + Vec2::from_angle(TAU * turn) * share * ERRORS.1 * man.distance(at.xz());
            self.report(nose, (judged, time), None, intents);
            intents.push(FireFlare { group: self.group, at: judged, is_ordered: false });
        }
    }

    fn tell(&self, turn: Turn, nose: &mut Nose, intents: &mut Intents) {
        let by = || self.name.to_owned();
        match turn {
            Turn::Found(mark) => {
                nose.reported = None;
                intents.push(GameEvent::TrailFound { by: by(), x: mark.at.x, z: mark.at.y });
            }
            Turn::Lost(at, reason) => {
                intents.push(GameEvent::TrailLost { by: by(), x: at.x, z: at.y, reason })
            }
            Turn::GaveUp => intents.push(FinishWork(self.unit.unit)),
            Turn::Nothing => {}
        }
    }

    /// A handler's error in judging age is his own, and so is the same each time.
    fn report(
        &self,
        nose: &mut Nose,
        (at, left): (Vec2, Ticks),
        heading: Option<Vec2>,
        intents: &mut Intents,
    ) {
        if nose.reported.is_none_or(|last| self.now - last >= REPORT_EVERY.ticks()) {
            nose.reported = Some(self.now);
            let bias = self
                .scene
                .streams
                .at(&format!("handler/{}", self.name), Ticks(0))
                .random_range(-1.0..1.0);
            let age = Seconds((self.now - left).seconds() * (1.0 + ERRORS.0 * bias));
            let news =
                News::Trail { passed: Observation { at, time: self.now - age.ticks() }, heading };
            intents.push(SendReport::of(self.group, Topic::Sound, news));
        }
    }

    /// Each keeps his own place in the file. One who has stopped short is sent again only when the dog pulls elsewhere.
    fn lead(&self, to: Vec2, nose: &mut Nose, intents: &mut Intents) {
        let (back, is_new) =
            ((self.at.xz() - to).normalize_or_zero() * 2.0, nose.led_to.replace(to) != Some(to));
        for (place, &man) in self.unit.on_foot.iter().enumerate() {
            let spot = to + back * place.min(3) as f32;
            let is_due =
                self.scene.gaits.goal_of(man).map_or(is_new, |goal| goal.distance(spot) > SLACK_M);
            intents.extend(is_due.then(|| Walk::to(man, spot, self.scene.infantry.speed)));
        }
    }
}
