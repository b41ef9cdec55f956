//! What a driver does about a derelict that he cannot pass: push it aside, or make way for one who can.

use super::making_way::making_way;
use super::state::{Clearing, Mode, Recovery, Scene};
use crate::Activity;
use crate::cab::{Cab, Decision};
use crate::pushing::{Derelict, Shove, has_lane, is_heavy_enough};

/// The runs that he takes at one derelict, and the times that he makes way at it.
const MOST_SHOVES: u8 = 12;
const MOST_WAITS: u8 = 3;
/// The plans that must fail before he pushes one that seems to leave a lane.
const PLANS_FOR_A_LANE: u32 = 2;
/// A run is over after pulling this long without moving. He gives up after being held up for that long.
const STALLED_S: f32 = 3.0;
const HELD_UP_S: f32 = 30.0;
/// One who makes way leaves this much road for the pusher to line up in.
const LINING_UP_M: f32 = 26.0;

impl Recovery {
    pub fn has_offered(&self) -> bool {
        self.clearing == Clearing::Offered
    }

    pub fn clear_the_way(&mut self) {
        if self.has_offered() {
            (self.clearing, self.rest) = (Clearing::Begun { tries: 0 }, 0.0);
        }
    }

    /// For one who has found no way on. Says whether something is being done about it.
    pub(super) fn begin_clearing(
        &mut self,
        scene: &Scene,
        news: &mut Option<&'static str>,
    ) -> bool {
        let Some(derelict) = Derelict::ahead(scene.cab, scene.near) else { return false };
        // Where there seems to be a lane, another try from further back may find the way into it.
        if self.failures < PLANS_FOR_A_LANE && has_lane(scene.cab, &derelict, scene.near, 0.0) {
            return false;
        }
        if scene.near.iter().any(|it| it.place.is_some_and(|it| it.is_pushing)) {
            self.rest = HELD_UP_S / 2.0;
            return true;
        }
        let tries = if let Clearing::Begun { tries } = self.clearing { tries } else { 0 };
        let Some(mode) = remedy(scene, &derelict, tries) else { return false };
        // Alone, a column would rather take another road. In traffic, turning round would jam this one.
        if !scene.outlook.has_company && !matches!(self.clearing, Clearing::Begun { .. }) {
            self.clearing = Clearing::Offered;
            return false;
        }
        *news = Some(if matches!(mode, Mode::Pushing(_)) { "push" } else { "make_way" });
        self.clearing = Clearing::Begun { tries: tries + 1 };
        self.switch(mode);
        true
    }

    /// `None` once he is to drive on.
    pub(super) fn push(&mut self, mut shove: Shove, scene: &Scene) -> Option<Decision> {
        let Scene { cab, near, .. } = *scene;
        let is_backing = shove.is_backing();
        let is_held_up = self.blocked > HELD_UP_S;
        if is_held_up || shove.is_through(cab, near) {
            // If he is held up, he rests for long enough that the others get their turn.
            (self.failures, self.rest) = if is_held_up { (1, HELD_UP_S) } else { (0, 0.0) };
            return None;
        }
        let is_spent = self.pulled > STALLED_S;
        let decision = match shove.drive(cab, near).filter(|_| !is_spent) {
            Some(decision) => {
                self.mode = Mode::Pushing(shove);
                return Some(decision);
            }
            None => Decision::stand(Activity::Pushing(shove.target), cab.steer),
        };
        self.note_trouble(cab);
        self.failures = 1;
        let next = match self.clearing {
            _ if !is_backing => shove.backing_off(),
            Clearing::Begun { tries } if tries < MOST_SHOVES => {
                self.clearing = Clearing::Begun { tries: tries + 1 };
                shove.again(cab, near)?
            }
            _ => return None,
        };
        self.switch(Mode::Pushing(next));
        Some(decision)
    }
}

fn remedy(
    &Scene { cab, near, outlook, .. }: &Scene,
    derelict: &Derelict,
    tries: u8,
) -> Option<Mode> {
    let mass = derelict.vehicle.motion.mass;
    if is_heavy_enough(cab.motion.mass, mass) {
        let shove = (tries < MOST_SHOVES).then(|| Shove::plan(cab, derelict, near, tries == 0));
        return shove.flatten().map(Mode::Pushing);
    }
    let mut under_way =
        near.iter().filter(|it| it.under_way().is_some()).filter_map(|it| it.vehicle);
    let is_worth_it = match under_way.find(|it| is_heavy_enough(it.motion.mass, mass)) {
        Some(helper) => {
            Shove::plan(&Cab { chassis: helper.chassis, ..*cab }, derelict, near, true).is_some()
        }
        // On a busy road someone heavier may yet come.
        None => outlook.has_company,
    };
    let metres = LINING_UP_M - derelict.gap(cab);
    (is_worth_it && tries < MOST_WAITS).then(|| making_way(derelict.seen, metres))
}
