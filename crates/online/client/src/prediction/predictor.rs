//! Picks the figure to predict, and eases out what the server corrects.

use bevy::prelude::*;
use dragnet_net::{LatestOwnState, Link, OwnState, Steps};
use dragnet_sim::{Identity, Looks, Mover, Scene};

use super::replay::{Outcome, Replayer, Surroundings};
use crate::Landscape;
use crate::trail::{Moment, Trail};

/// A correction is eased out with this time constant, in seconds.
const EASING_S: f32 = 0.1;
/// One that is larger is a teleport, and is shown at once.
const MOST_EASED_M: f32 = 4.0;

/// A Bevy message: the server had the player's own body or vehicle somewhere else than was predicted.
///
/// There is one for each update from the server, most of them of 0 m. With a `HostControlled` entity
/// there is one only when that is pulled back.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Corrected {
    /// How far out the prediction was.
    pub metres: f32,
}

#[derive(Resource)]
pub(crate) struct Predictor {
    replayer: Replayer,
    /// The state that the last frame was predicted from.
    basis: Option<OwnState>,
    /// What is left to ease out.
    error: (Vec3, Quat),
}

impl Predictor {
    pub fn new(landscape: &Landscape, scene: &Scene) -> Self {
        let replayer = Replayer::new(landscape.map.clone(), scene);
        Self { replayer, basis: None, error: default() }
    }

    fn moment(
        &mut self,
        (state, around): (OwnState, &Surroundings),
        (steps, seconds): (&Steps, f32),
        corrections: &mut MessageWriter<Corrected>,
    ) -> Option<Moment> {
        self.replayer.survey(around, &state);
        // A gate that opens moves the prediction too, and that is eased out like any correction.
        let is_altered = self.replayer.is_outdated(around);
        let basis = self.basis.as_ref().filter(|it| it.beat != state.beat || is_altered);
        let before = basis.map(|basis| self.replayer.replay(basis, steps));
        if is_altered {
            self.replayer.take_in_solids(around);
        }
        let now = self.replayer.replay(&state, steps);
        let (offset, turn) = &mut self.error;
        match (before, now) {
            (Some(Some(Outcome { vehicle, moment: before })), Some(now))
                if vehicle == now.vehicle =>
            {
                let gap = before.transform.translation - now.moment.transform.translation;
                *offset += gap;
                *turn = *turn * before.transform.rotation * now.moment.transform.rotation.inverse();
                corrections.write(Corrected { metres: gap.length() });
            }
            (Some(_), _) => (*offset, *turn) = default(),
            (None, _) => {}
        }
        let kept =
            if offset.length() <= MOST_EASED_M { ops::exp(-seconds / EASING_S) } else { 0.0 };
        (*offset, *turn) = (
            if kept > 0.0 { *offset * kept } else { Vec3::ZERO },
            Quat::IDENTITY.lerp(*turn, kept),
        );
        self.basis = Some(state);
        let mut moment = now?.moment;
        moment.transform.translation += *offset;
        moment.transform.rotation = (*turn * moment.transform.rotation).normalize();
        Some(moment)
    }
}

/// `posed` is where a puppet has the player, which takes the place of a prediction.
pub(crate) fn predict(
    In(posed): In<Option<Transform>>,
    (link, latest): (Option<Res<Link>>, Res<LatestOwnState>),
    (steps, time): (Res<Steps>, Res<Time<Real>>),
    surroundings: Surroundings,
    mut predictor: ResMut<Predictor>,
    mut figures: Query<(&Identity, &Looks, &mut Trail)>,
    mut corrections: MessageWriter<Corrected>,
) {
    let name = link.as_deref().filter(|link| link.is_connected()).and_then(Link::player);
    let (state, seconds) = (latest.0.clone().filter(|_| name.is_some()), time.delta_secs());
    let vehicle = match state.as_ref().and_then(|state| state.mover.as_ref()) {
        Some(Mover::Driving(drive)) => Some(drive.vehicle),
        _ => None,
    };
    let predicted = state.filter(|_| posed.is_none()).and_then(|state| {
        predictor.moment((state, &surroundings), (&steps, seconds), &mut corrections)
    });
    for (identity, looks, mut trail) in &mut figures {
        let is_own = match vehicle {
            Some(id) => identity.id == id,
            None => Some(identity.name.as_str()) == name && looks.riding.is_none(),
        };
        let following = |transform: Transform| {
            let from = trail.predicted.map_or(transform.translation, |it| it.transform.translation);
            let velocity = (transform.translation - from) / seconds.max(f32::EPSILON);
            Moment { transform, velocity, steer: 0.0 }
        };
        let moment = is_own.then(|| posed.map(following).or(predicted)).flatten();
        if moment.is_some() || trail.predicted.is_some() {
            trail.predicted = moment;
        }
    }
}
