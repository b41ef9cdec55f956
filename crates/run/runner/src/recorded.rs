//! Goes through one round of a recording, tick by tick. Nothing is simulated, so any version's will do.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::io::Read;

use dragnet_core::{JournalEntry, Ticks};
use dragnet_scenario::{Library, Scenario};
use dragnet_sim::{
    BarrierStatus, Body, BodyKind, ConvoyStatus, Figure, HqView, Insight, Life, PlacedObstacle,
    RoundStatus, UnitStatus,
};
use dragnet_store::{Chunk, Part, Recording, StoredError};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::moment::{Moment, plan_view};

/// Poses are at most a tenth of a second old, and all else but the events a second.
pub struct Recorded {
    scenario: Scenario,
    tick: u64,
    events: Vec<JournalEntry>,
    /// The last two, each with its tick.
    frames: [(u64, Vec<Figure>); 2],
    insight: Insight,
    barriers: BarrierStatus,
}

/// What else was found in the file.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub has_later_round: bool,
    pub was_cut_off: bool,
}

impl Recorded {
    /// Calls `observe` for each tick, and gives the last. Rounds count from 1.
    pub fn play<E: From<StoredError>>(
        input: impl Read,
        (round, library): (usize, &Library),
        mut observe: impl FnMut(&Self) -> Result<(), E>,
    ) -> Result<(Self, Extent), E> {
        let mut recording = Recording::open(input)?;
        let save = recording.skip_to_round(round)?;
        let mut now = Self {
            scenario: library.scenario_of(&save)?,
            tick: save.head.tick,
            events: Vec::new(),
            frames: Default::default(),
            insight: Insight::default(),
            barriers: BarrierStatus::default(),
        };
        let mut is_first = true;
        loop {
            match recording.next_part()? {
                Some(Part::Chunk(chunk)) => now.pass(*chunk, is_first, &mut observe)?,
                _ if is_first => return Err(StoredError::Truncated.into()),
                next => {
                    let was_cut_off = recording.was_cut_off && next.is_none();
                    return Ok((now, Extent { has_later_round: next.is_some(), was_cut_off }));
                }
            }
            is_first = false;
        }
    }

    fn pass<E>(
        &mut self,
        chunk: Chunk,
        is_first: bool,
        observe: &mut impl FnMut(&Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let Chunk { pulses, frames, barriers, insight, journal, .. } = chunk;
        let (mut frames, mut barriers, mut journal) =
            (VecDeque::from(frames), VecDeque::from(barriers), VecDeque::from(journal));
        if is_first {
            self.insight = insight.clone();
        }
        // By the count of its ticks, which is bounded, and not by the last that it names.
        let (last, mut insight) = (self.tick.saturating_add(pulses.len() as u64), Some(insight));
        for tick in self.tick.saturating_add(u64::from(!is_first))..=last {
            let is_due = |at: u64| at <= tick || tick == last;
            self.tick = tick;
            self.events.clear();
            self.events.extend(std::iter::from_fn(|| journal.pop_front_if(|it| is_due(it.tick()))));
            while let Some(frame) = frames.pop_front_if(|it| is_due(it.0)) {
                self.frames[0] = std::mem::replace(&mut self.frames[1], frame);
            }
            while let Some((_, status)) = barriers.pop_front_if(|it| is_due(it.0)) {
                self.barriers = status;
            }
            insight.take_if(|_| tick == last).into_iter().for_each(|it| self.insight = it);
            observe(self)?;
        }
        Ok(())
    }

    /// A rider is where his vehicle is.
    fn place(&self, figure: &Figure) -> Vec2 {
        let carrier = |id| self.frames[1].1.iter().find(|it| it.identity.id == id);
        plan_view(figure.looks.riding.and_then(carrier).unwrap_or(figure).pose.position)
    }
}

impl Moment for Recorded {
    fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    fn tick(&self) -> u64 {
        self.tick
    }

    fn events(&self) -> &[JournalEntry] {
        &self.events
    }

    fn figures(&self) -> Cow<'_, [Figure]> {
        Cow::Borrowed(&self.frames[1].1)
    }

    fn bodies(&self) -> Vec<Body> {
        let [(then, earlier), (now, figures)] = &self.frames;
        let span = Ticks(now.saturating_sub(*then).max(1)).seconds() as f32;
        let was_at: BTreeMap<_, _> = (earlier.iter().filter(|it| it.looks.riding.is_none()))
            .map(|it| (it.identity.id, Vec3::from(it.pose.position)))
            .collect();
        let known: BTreeMap<_, _> = self.insight.bodies.iter().map(|it| (&it.name, it)).collect();
        let body = |Figure { identity, pose, looks }: &Figure| {
            let (known, turn) = (known.get(&identity.name), Quat::from_array(pose.rotation));
            let step = was_at.get(&identity.id).map(|it| it.distance(pose.position.into()));
            let lies = matches!(looks.life, Some(Life::Dead | Life::Unconscious));
            Body {
                name: identity.name.clone(),
                kind: identity.kind,
                position: pose.position,
                heading: (turn * Vec3::NEG_Z).xz().normalize_or(Vec2::NEG_Y).into(),
                speed: step.unwrap_or_default() / span,
                upright: if lies { 0.0 } else { (turn * Vec3::Y).y },
                odometer: known.map_or(0.0, |it| it.odometer),
                state: known.map(|it| it.state.clone()).unwrap_or_default(),
                items: known.map(|it| it.items.clone()).unwrap_or_default(),
                health: known.map_or(1.0, |it| it.health),
                rounds: known.and_then(|it| it.rounds),
                stance: looks.stance,
            }
        };
        let is_body =
            |it: &&Figure| it.looks.riding.is_none() && it.identity.kind != BodyKind::Flare;
        figures.iter().filter(is_body).map(body).collect()
    }

    fn place_of(&self, name: &str) -> Option<Vec2> {
        let figures = || self.frames[1].1.iter();
        let is_member = |it: &&Figure| {
            it.identity.name.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'))
        };
        let found = (figures().find(|it| it.identity.name == name))
            .or_else(|| figures().filter(is_member).min_by_key(|it| it.looks.is_down));
        found.map(|it| self.place(it))
    }

    fn is_escapee(&self, name: &str) -> bool {
        self.frames[1].1.iter().any(|it| it.is_escapee() && it.identity.name == name)
    }

    fn escapees_at_large(&self) -> Vec<(String, Vec2)> {
        let is_free = |it: &&Figure| {
            it.is_escapee() && matches!(it.looks.life, Some(Life::Active | Life::Unconscious))
        };
        let free = self.frames[1].1.iter().filter(is_free);
        free.map(|it| (it.identity.name.clone(), self.place(it))).collect()
    }

    fn hq(&self) -> HqView {
        self.insight.hq.clone()
    }

    fn units(&self) -> Vec<UnitStatus> {
        self.insight.units.clone()
    }

    fn convoys(&self) -> Vec<ConvoyStatus> {
        self.insight.convoys.clone()
    }

    fn round(&self) -> RoundStatus {
        self.insight.round.clone()
    }

    fn barriers(&self) -> BarrierStatus {
        self.barriers.clone()
    }

    fn obstacles(&self) -> Vec<PlacedObstacle> {
        self.insight.obstacles.clone()
    }
}
