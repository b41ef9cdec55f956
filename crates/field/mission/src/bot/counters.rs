//! What a bot does about flares, the helicopter and dogs.

use dragnet_core::Seconds;
use dragnet_forces::{Aircraft, Forces};
use dragnet_map::Cover;
use dragnet_movement::{Walk, cheapest, rings};
use dragnet_view::Stance;
use glam::{Vec2, Vec3Swizzles};

use super::memory::{Bot, Doing};
use super::moment::Moment;

/// He gets down for a flare that is this near, whether it has burst or is still climbing.
const FLARE_M: f32 = 130.0;
/// He makes for trees from a helicopter within the first of these, and lies flat for one within the second.
const HELICOPTER_M: (f32, f32) = (500.0, 200.0);
const TREES_M: [f32; 4] = [15.0, 35.0, 60.0, 90.0];
/// If it stays over him for the first of these, it has seen him. He then ignores it until the second is up.
const HOVERING: (Seconds, Seconds) = (Seconds(50.0), Seconds(110.0));
/// He goes to a stream within the first of these, and wades along it for the second.
const STREAM_M: (f32, f32) = (250.0, 150.0);
/// A dog that the radio puts within this of him may be on his trail.
const DOG_M: f32 = 700.0;
/// From a bark they run this far, each so many radians from the next.
const SCATTERING: (f32, f32) = (160.0, 0.8);

impl Bot {
    /// Says whether he is busy with that.
    pub(super) fn counter(&mut self, moment: &mut Moment, goal: Option<Vec2>) -> bool {
        let is_found = moment.senses.shot_from.or(moment.senses.challenged_from).is_some();
        let is_busy =
            self.shake_dog_off(moment, goal) || (!is_found && self.hide_from_the_sky(moment));
        if is_busy {
            self.doing = Doing::Evading;
            self.way.forget();
        }
        is_busy
    }

    fn hide_from_the_sky(&mut self, moment: &mut Moment) -> bool {
        let Moment { view, senses, now, .. } = *moment;
        let (roster, at) = (moment.roster(), senses.at());
        // One with no ID is their own.
        let flying =
            roster.all::<Aircraft>().filter(|it| it.1.is_running && roster.id(it.0).is_some());
        let away = flying.map(|it| it.1.at.xz().distance(at)).fold(f32::MAX, f32::min);
        let since = &mut self.counters.overflown;
        since.take_if(|it| away > HELICOPTER_M.0 || now - *it >= HOVERING.1.ticks());
        if away <= HELICOPTER_M.1 && now - *since.get_or_insert(now) >= HOVERING.0.ticks() {
            return false;
        }
        let mut overhead =
            view.around.lights.iter().filter(|it| it.degrees >= 360.0 && it.brightness >= 1.0);
        if away <= HELICOPTER_M.1 || overhead.any(|it| it.at.xz().distance(at) <= FLARE_M) {
            moment.take_up(Stance::Prone);
            moment.halt();
            return true;
        }
        let is_wood = |at: &Vec2| view.sight().map.terrain().cover(*at) == Cover::Wood;
        if away > HELICOPTER_M.0 || is_wood(&at) || since.is_some() {
            return false;
        }
        let trees =
            cheapest(&view.footpaths, rings(at, &TREES_M).filter(is_wood), |it| it.distance(at));
        let Some(trees) = trees else { return false };
        // Once is enough for each pass, or he would never leave the wood.
        *since = Some(now);
        self.counters.detour = [trees].into();
        moment.halt();
        true
    }

    fn shake_dog_off(&mut self, moment: &mut Moment, goal: Option<Vec2>) -> bool {
        let Moment { view, senses, person, now, .. } = *moment;
        let (at, counters) = (senses.at(), &mut self.counters);
        let is_warned =
            || moment.overheard().any(|it| it.is_of_a_dog && it.at.distance(at) <= DOG_M);
        let bark = view.around.bark_heard_from(senses.eyes.at).map(|it| it.xz());
        if !counters.is_alone(now) && (bark.is_some() || is_warned()) {
            let onward = bark
                .map(|dog| at - dog)
                .or(goal.map(|it| it - at))
                .unwrap_or_default()
                .normalize_or(Vec2::X);
            let stream = view.sight().map.stream_near((at, STREAM_M.0), onward, STREAM_M.1);
            let rank = moment.bots.iter().position(|&it| it == person).unwrap_or(0) as f32;
            let turn = SCATTERING.1 * (rank % 4.0 - 1.5);
            let apart = bark.map(|_| at + Vec2::from_angle(turn).rotate(onward) * SCATTERING.0);
            // With the dog at their heels only every other man takes to the water.
            let wades = stream.len() > 5 && (bark.is_none() || rank % 2.0 == 0.0);
            counters.detour = match wades {
                true => stream.into_iter().step_by(2).collect(),
                false => apart.into_iter().filter(|&it| view.footpaths.is_dry(it)).collect(),
            };
            if !counters.detour.is_empty() {
                counters.last_trick = Some(now);
                moment.halt();
            }
        }
        if moment.is_walking {
            return self.doing == Doing::Evading;
        }
        let Some(next) = counters.detour.pop_front() else { return false };
        moment.take_up(Stance::Standing);
        moment.intents.push(Walk::to(person, next, view.around.field.run_speed));
        true
    }
}
