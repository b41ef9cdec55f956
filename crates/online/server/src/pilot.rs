//! Turns one player's steps into actions.

use dragnet_core::{TICK_S, TICKS_PER_SECOND};
use dragnet_net::{OwnState, Step};
use dragnet_runner::Run;
use dragnet_sim::{Control, MAX_VIEW_DELAY, Mover, Simulation, builders, probe};

use crate::step_queue::StepQueue;

/// A pose that is further off than this is from before he was moved, or is a cheat. He stands still.
const FOLLOWED_M: f32 = 3.0;
/// One that is this near has been reached.
const REACHED_M: f32 = 0.005;

#[derive(Default)]
pub(crate) struct Pilot {
    pub queue: StepQueue,
    /// The control and the delay of his last `Steer`.
    sent: Option<(Control, f32)>,
}

impl Pilot {
    /// Call it on each beat. In a pause his steps are spent on nothing.
    pub fn steer(&mut self, run: &mut Run, name: &str, is_paused: bool) {
        let (step, simulation) = (self.queue.take(), run.simulation());
        if is_paused || probe::is_removed(simulation, name) {
            return;
        }
        let control = control_for(step, run, name);
        let age = |seen| ((simulation.tick() + 1) as f64 - seen) / TICKS_PER_SECOND as f64;
        let delay = step.seen.map(|seen| age(seen).min(MAX_VIEW_DELAY.0) as f32);
        // Any delay has the simulation keep the past, which his first shot will need.
        let delay = delay.or(self.sent.map(|sent| sent.1)).unwrap_or(0.0).max(TICK_S);
        let is_lapsed = !control.is_idle() && !probe::is_steered(simulation, name);
        if self.sent.replace((control, delay)) != Some((control, delay)) || is_lapsed {
            run.apply(&builders::Steer::new(name, control).delay(delay).build()).ok();
        }
    }

    /// For a new round, whose world has had no `Steer` yet.
    pub fn forget(&mut self) {
        self.sent = None;
    }

    pub fn own_state(
        &self,
        simulation: &Simulation,
        name: &str,
        beat: u64,
        is_paused: bool,
    ) -> OwnState {
        OwnState {
            beat,
            step: self.queue.position(),
            status: simulation.player_status(name),
            mover: probe::mover(simulation, name).filter(|_| !is_paused),
        }
    }
}

/// A pose is only ever something to walk towards, so the rules of walking hold for it too.
fn control_for(Step { mut control, pose, .. }: Step, run: &Run, name: &str) -> Control {
    if let Some([x, z]) = pose
        && let Some(Mover::OnFoot { at, .. }) = probe::mover(run.simulation(), name)
    {
        let way = (at.with_x(x).with_z(z) - at).with_y(0.0);
        let stride = run.scenario().setup().rules.field.run_speed * TICK_S;
        let is_followed = (REACHED_M..=FOLLOWED_M).contains(&way.length());
        let walk = (way / stride).clamp_length_max(1.0);
        control.walk = match is_followed {
            true => (walk.x.clamp(-1.0, 1.0), walk.z.clamp(-1.0, 1.0)),
            false => (0.0, 0.0),
        };
    }
    control
}
