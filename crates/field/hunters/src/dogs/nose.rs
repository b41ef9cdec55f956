//! What a dog makes of the scent where it stands, and where it pulls its handler.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Seconds, StableId, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::trails::{Mark, Trail};

/// It notices a mark this near.
const NOSE_M: f32 = 12.0;
/// It pulls towards the mark so many further on.
const LEAD_MARKS: usize = 4;
/// It gives up a trail, or a man, that its handler has got no further with for this long.
const STUCK: Seconds = Seconds(45.0);
const CALLED_OFF: Seconds = Seconds(30.0);
const GIVEN_UP: Seconds = Seconds(120.0);
/// It casts in a spiral of so many points, so many to a turn, from one radius out to another.
const CAST_POINTS: (u8, f32) = (14, 7.0);
const CAST_M: (f32, f32) = (25.0, 60.0);
/// It goes on to the next point of a cast after this long, wherever it has got to.
const CAST_STEP: Seconds = Seconds(20.0);

#[derive(Component, Default, Serialize, Deserialize)]
pub(super) struct Nose {
    pub doing: Doing,
    /// For each escapee, the time of the last mark that it has followed. It takes no notice of older ones.
    followed: BTreeMap<StableId, Ticks>,
    pub barked: Option<Ticks>,
    pub reported: Option<Ticks>,
    /// Where its men were last sent.
    pub led_to: Option<Vec2>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) enum Doing {
    #[default]
    Heeling,
    /// Its handler has another order, and will not be pulled aside before then.
    CalledOff {
        until: Ticks,
    },
    /// `since` is when it got to that mark.
    Following {
        whom: StableId,
        mark: Mark,
        since: Ticks,
    },
    Casting {
        centre: Vec2,
        point: u8,
        since: Ticks,
    },
    /// It smells the man himself. `since` is when it got as near to him as it has.
    Closing {
        man: Vec2,
        nearest: f32,
        since: Ticks,
    },
}

/// What has come of one sniff.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    Nothing,
    Found(Mark),
    Lost(Vec2, Reason),
    /// Its cast has found nothing, or there is no way to the man.
    GaveUp,
}

/// Every escapee's, in order of ID.
pub(super) type Trails<'a> = [(StableId, &'a Trail)];

impl Nose {
    pub fn is_working(&self) -> bool {
        !matches!(self.doing, Doing::Heeling | Doing::CalledOff { .. })
    }

    fn cast(&mut self, centre: Vec2, now: Ticks) {
        self.doing = Doing::Casting { centre, point: 0, since: now };
    }

    /// For a new order to track, which may be for ground that it has been over.
    pub fn start_afresh(&mut self, centre: Vec2, now: Ticks) {
        self.followed.clear();
        self.cast(centre, now);
    }

    pub fn call_off(&mut self, now: Ticks) {
        self.doing = Doing::CalledOff { until: now + CALLED_OFF.ticks() };
    }

    /// In place of a sniff, while it smells a man. Once called off, it stays so until it has lost his scent.
    pub fn close_on(&mut self, at: Vec2, (whom, man): (StableId, Vec2), now: Ticks) -> Turn {
        let away = at.distance(man);
        self.followed.insert(whom, now);
        self.doing = match self.doing {
            Doing::CalledOff { until } if now < until => {
                Doing::CalledOff { until: until.max(now + CALLED_OFF.ticks()) }
            }
            Doing::Closing { man: before, nearest, since }
                if away > NOSE_M.max(nearest - 1.0) && before.distance(man) < NOSE_M =>
            {
                if now - since >= STUCK.ticks() {
                    // Its unit rests for a while before it walks away.
                    self.doing = Doing::CalledOff { until: now + GIVEN_UP.ticks() };
                    return Turn::GaveUp;
                }
                return Turn::Nothing;
            }
            _ => Doing::Closing { man, nearest: away, since: now },
        };
        Turn::Nothing
    }

    pub fn sniff(&mut self, at: Vec2, trails: &Trails, now: Ticks) -> Turn {
        match self.doing {
            Doing::CalledOff { until } if now < until => Turn::Nothing,
            Doing::Closing { .. } => {
                self.cast(at, now);
                Turn::Nothing
            }
            Doing::Following { whom, mark, since } => {
                self.follow(at, (whom, mark, since), trails, now)
            }
            _ if let Some((whom, mark)) = self.find(at, trails, now) => {
                self.doing = Doing::Following { whom, mark, since: now };
                self.followed.insert(whom, mark.left);
                Turn::Found(mark)
            }
            Doing::Casting { centre, point, since }
                if at.distance(cast_point(centre, point)) <= NOSE_M
                    || now - since >= CAST_STEP.ticks() =>
            {
                let point = point.saturating_add(1);
                self.doing = if point < CAST_POINTS.0 {
                    Doing::Casting { centre, point, since: now }
                } else {
                    Doing::Heeling
                };
                if self.is_working() { Turn::Nothing } else { Turn::GaveUp }
            }
            _ => Turn::Nothing,
        }
    }

    pub fn pulls_to(&self, trails: &Trails, now: Ticks) -> Option<Vec2> {
        match self.doing {
            Doing::Following { whom, mark, .. } => {
                let trail = trails.iter().find(|it| it.0 == whom)?.1;
                trail.onward(&mark, now).take(1 + LEAD_MARKS).last().map(|it| it.at)
            }
            Doing::Casting { centre, point, .. } => Some(cast_point(centre, point)),
            Doing::Closing { man, .. } => Some(man),
            Doing::Heeling | Doing::CalledOff { .. } => None,
        }
    }

    fn find(&self, at: Vec2, trails: &Trails, now: Ticks) -> Option<(StableId, Mark)> {
        let near = trails.iter().filter_map(|&(whom, trail)| {
            let since = self.followed.get(&whom).map_or(Ticks(0), |&it| it + Ticks(1));
            Some((whom, *trail.near((at, NOSE_M), since, now)?))
        });
        near.max_by_key(|it| it.1.left)
    }

    /// Where a trail crosses itself, it takes the fresher part.
    fn follow(
        &mut self,
        at: Vec2,
        (whom, mark, since): (StableId, Mark, Ticks),
        trails: &Trails,
        now: Ticks,
    ) -> Turn {
        let trail = trails.iter().find(|it| it.0 == whom).map(|it| it.1);
        let here =
            trail.and_then(|it| it.near((at, NOSE_M), mark.left, now)).copied().unwrap_or(mark);
        let since = if here.left > mark.left { now } else { since };
        self.followed.insert(whom, here.left);
        let reason =
            match trail.is_some_and(|it| it.onward(&here, now).any(|it| it.left > here.left)) {
                false => here.cut_by.unwrap_or(Reason::Faded),
                true if now - since >= STUCK.ticks() => Reason::NoPath,
                true => {
                    self.doing = Doing::Following { whom, mark: here, since };
                    return Turn::Nothing;
                }
            };
        self.cast(here.at, now);
        Turn::Lost(here.at, reason)
    }
}

fn cast_point(centre: Vec2, point: u8) -> Vec2 {
    let radius = CAST_M.0 + (CAST_M.1 - CAST_M.0) * f32::from(point) / f32::from(CAST_POINTS.0 - 1);
    centre + Vec2::from_angle(TAU * f32::from(point) / CAST_POINTS.1) * radius
}
