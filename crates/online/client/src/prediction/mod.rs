//! Shows a player's own body, or the vehicle that he drives, where his input will have taken it.
//!
//! Each frame starts again from the server's last word, and replays the steps that it has yet to take.

mod replay;

use bevy::prelude::*;
use dragnet_net::{LatestOwnState, Link, OwnState, Steps};
use dragnet_sim::{Identity, Looks, Mover, Scene};

use self::replay::{Outcome, Replayer};
use crate::Landscape;
use crate::puppet::online::{Tether, shown_at};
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
    pub tether: Tether,
    replayer: Replayer,
    /// The state that the last frame was predicted from.
    basis: Option<OwnState>,
    /// What is left to ease out.
    error: (Vec3, Quat),
}

impl Predictor {
    pub fn new(landscape: &Landscape, scene: &Scene) -> Self {
        let replayer = Replayer::new(landscape.map.clone(), scene);
        Self { tether: Tether::default(), replayer, basis: None, error: default() }
    }

    fn moment(&mut self, world: &mut World, state: OwnState) -> Option<Moment> {
        self.replayer.survey(world, &state);
        let (steps, seconds) =
            (world.resource::<Steps>(), world.resource::<Time<Real>>().delta_secs());
        let replay = |state: &OwnState| self.replayer.replay(state, steps);
        let (now, basis) = (replay(&state), self.basis.as_ref().filter(|it| it.beat != state.beat));
        let (offset, turn) = &mut self.error;
        match (basis.map(replay), now) {
            (Some(Some(Outcome { vehicle, moment: before })), Some(now))
                if vehicle == now.vehicle =>
            {
                let gap = before.transform.translation - now.moment.transform.translation;
                *offset += gap;
                *turn = *turn * before.transform.rotation * now.moment.transform.rotation.inverse();
                world.write_message(Corrected { metres: gap.length() });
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

pub(crate) fn predict(
    world: &mut World,
    figures: &mut QueryState<(&Identity, &Looks, &mut Trail)>,
) {
    let link = world.get_resource::<Link>().filter(|link| link.is_connected());
    let name = link.and_then(Link::player).map(str::to_owned);
    let state = world.resource::<LatestOwnState>().0.clone().filter(|_| name.is_some());
    let vehicle = match state.as_ref().and_then(|state| state.mover.as_ref()) {
        Some(Mover::Driving(drive)) => Some(drive.vehicle),
        _ => None,
    };
    let (posed, seconds) = (shown_at(world), world.resource::<Time<Real>>().delta_secs());
    let predicted = state.filter(|_| posed.is_none()).and_then(|state| {
        world.resource_scope(|world, mut predictor: Mut<Predictor>| predictor.moment(world, state))
    });
    for (identity, looks, mut trail) in figures.iter_mut(world) {
        let is_own = match vehicle {
            Some(id) => identity.id == id,
            None => Some(&identity.name) == name.as_ref() && looks.riding.is_none(),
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
