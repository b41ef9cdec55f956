//! Which way each soldier on foot looks, and whether he keeps his head down.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_combat::{Engaging, ShotAt};
use dragnet_core::{Clock, FieldSystems, Label, RandomStreams, Seconds, Sense, Ticks};
use dragnet_forces::{
    Forces, Gaze, Hiding, InfantryRules, Members, OnFoot, Posture, Roster, TakeStance, is_serving,
};
use dragnet_movement::Walking;
use dragnet_perception::{Glancing, Hearing, Lookout, Sight, Vision, eye_height, is_anyones_turn};
use dragnet_view::Stance;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;

use crate::looks::note_looks;

/// For so long he stays low and faces the way that shots came from, or faces a sound.
pub(crate) const UNDER_FIRE: Seconds = Seconds(8.0);
const LISTENING: Seconds = Seconds(5.0);
/// The radians to the right that he looks, turn by turn. With a view of 150°, that leaves no side out.
const AT_REST: [f32; 4] = [0.0, 1.95, 0.0, -1.95];
const ON_THE_MOVE: [f32; 8] = [0.0, 0.0, 0.0, 1.95, 0.0, 0.0, 0.0, -1.95];
/// One man in so many goes on looking round, whatever the others attend to.
const REARGUARD: usize = 3;
/// He judges cover by whether he could see a man this far off, the way that the shots came from.
const JUDGING_M: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Sense,
        turn_heads.run_if(is_anyones_turn).after(note_looks).in_set(FieldSystems::Note),
    );
}

type Soldier<'a> = (&'a Label, &'a OnFoot, Option<&'a ShotAt>, Has<Walking>, Has<Engaging>);

#[derive(SystemParam)]
struct Habits<'w> {
    rules: Res<'w, InfantryRules>,
    streams: Res<'w, RandomStreams>,
    clock: Res<'w, Clock>,
}

fn turn_heads(
    groups: Query<(&Lookout, &Members, Option<&Hearing>)>,
    soldiers: Query<Soldier>,
    (roster, vision, glancing): (Roster, Vision, Res<Glancing>),
    habits: Habits,
    mut commands: Commands,
) {
    let now = habits.clock.now();
    for (lookout, members, hearing) in groups.iter_many(&glancing.0) {
        let watched = lookout.watched();
        let heard = hearing.filter(|it| now - it.time <= LISTENING.ticks()).map(|it| it.at);
        let afoot = members.iter().filter_map(|man| Some((man, soldiers.get(man).ok()?)));
        let able = afoot.filter(|it| is_serving(&roster, it.0));
        for (place, (man, (Label(name), body, shot, is_walking, is_firing))) in able.enumerate() {
            let fire = shot.filter(|it| now - it.time <= UNDER_FIRE.ticks()).map(|it| it.from);
            let is_rearguard = place % REARGUARD == REARGUARD - 1 && !is_firing;
            let turn = habits.look_round(name, is_walking);
            // A din that goes on takes only the time that he would have spent looking ahead.
            let is_startled = hearing.is_some_and(|it| now - it.after_quiet <= LISTENING.ticks());
            let heard = heard.filter(|_| is_startled || turn.is_none());
            let attended = match is_firing {
                true => watched,
                false => fire.or(watched.or(heard).filter(|_| !is_rearguard)),
            };
            let gaze = match attended {
                Some(at) => (at - body.at.xz()).try_normalize(),
                None => turn.map(|turn| turn.rotate(body.heading)),
            };
            match gaze.map(Gaze) {
                same if same.as_ref() == roster.read::<Gaze>(man) => {}
                Some(gaze) => _ = commands.entity(man).insert(gaze),
                None => _ = commands.entity(man).remove::<Gaze>(),
            }
            let low = fire.filter(|_| !is_walking);
            let stance = low.map(|from| lowest_stance(vision.sight(), body.at, from));
            let is_lurking = !is_walking && roster.has::<Hiding>(man);
            let stance = stance.or(is_lurking.then_some(Stance::Crouched)).unwrap_or_default();
            if roster.read::<Posture>(man).map(|it| it.wanted).unwrap_or_default() != stance {
                commands.trigger(TakeStance(man, stance));
            }
        }
    }
}

impl Habits<'_> {
    /// The turn of his head, unless he looks straight ahead. Each man keeps his own time.
    fn look_round(&self, name: &str, is_walking: bool) -> Option<Vec2> {
        let turn_time = Some(self.rules.look_round_time.ticks().0).filter(|&it| it > 0)?;
        let round: &[f32] = if is_walking { &ON_THE_MOVE } else { &AT_REST };
        let head_start = u64::from(self.streams.at(name, Ticks(0)).random::<u32>());
        let radians = round[((self.clock.now().0 + head_start) / turn_time) as usize % round.len()];
        (radians != 0.0).then(|| Vec2::from_angle(radians))
    }
}

/// Whether a man at some spot, in some stance, has a view the way that shots came from.
pub(crate) fn has_view(sight: Sight, at: Vec3, stance: Stance, from: Vec2) -> bool {
    let ahead = at.xz() + (from - at.xz()).clamp_length_max(JUDGING_M);
    let [eyes, head] = [(at, stance), (sight.map.on_top(ahead), Stance::Standing)]
        .map(|(foot, stance)| foot + Vec3::Y * eye_height(stance));
    sight.is_clear(eyes, head)
}

/// As low as he can get and still fire back.
fn lowest_stance(sight: Sight, at: Vec3, from: Vec2) -> Stance {
    let mut stances = [Stance::Prone, Stance::Crouched, Stance::Standing].into_iter();
    stances.find(|&stance| has_view(sight, at, stance, from)).unwrap_or(Stance::Crouched)
}
