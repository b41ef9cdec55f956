//! Those in the field: how they walk, what they see and report, how they fight, and the escape.
//!
//! - A *patrol* is a group on foot, whose one radio is its *operator's*.
//! - A *lookout* is what a patrol or a crew has noticed. Only its members' own eyes feed it.
//! - An *errand* is what a patrol was last told to do.
//! - A *squad* is a truck's infantry, in a covering *team* and a flanking one.
//! - A *bot* is an escapee who plays by himself.
//!
//! ```
//! use glam::Vec2;
//!
//! assert!(dragnet_field::is_in_view(Vec2::NEG_Y, Vec2::new(1.0, -1.0), 150.0));
//! assert!(!dragnet_field::is_in_view(Vec2::NEG_Y, Vec2::X, 150.0));
//! ```

mod bot;
mod cadence;
mod capture;
mod dismount;
mod fire;
mod footpath;
mod ground;
mod lookout;
mod patrol;
mod pedestrians;
mod player;
mod rearming;
mod reporting;
mod riding;
mod round;
mod rules;
mod sight;
mod trip;
mod turret;
mod walking;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Sense, TickSystems};
use dragnet_signals::{Command, Directive};

pub use bot::{Bot, make_bot};
pub use fire::{attack, last_shot};
pub use patrol::{Errand, Patrol, commission};
pub use player::{Steering, enter, steer};
pub use rearming::{is_stopped, scavenge};
pub use reporting::status_of;
pub use riding::{Approaching, board, get_out};
pub use round::{Round, Stage};
pub use rules::{FieldRules, InfantryRules, RoundRules, SightRules};
pub use sight::is_in_view;
pub use trip::drive_to;
pub use turret::Turret;
pub use walking::{Walking, halt, speed_of, walk_to};

pub fn plugin(rules: (FieldRules, SightRules, InfantryRules, RoundRules)) -> impl Fn(&mut App) {
    move |app| {
        use FieldSystems::*;
        app.insert_resource(rules.0)
            .insert_resource(rules.1)
            .insert_resource(rules.2)
            .insert_resource(rules.3);
        let moving = (Board, Drive, Walk, Steer, Cross, Patrol, Dismount).chain();
        let fighting =
            (Turns, Look, Bots, Target, Aim, Fire, Capture, Rearm, Round, Report).chain();
        app.configure_sets(Sense, (moving, fighting).chain().in_set(TickSystems::Perception));
        app.add_plugins((
            footpath::plugin,
            walking::plugin,
            riding::plugin,
            patrol::plugin,
            trip::plugin,
        ));
        app.add_plugins((player::plugin, pedestrians::plugin, dismount::plugin, lookout::plugin));
        app.add_plugins((
            bot::plugin,
            fire::plugin,
            turret::plugin,
            capture::plugin,
            rearming::plugin,
        ));
        app.add_plugins((cadence::plugin, round::plugin, reporting::plugin));
    }
}

/// The field's stages within a tick, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum FieldSystems {
    Board,
    Drive,
    Walk,
    Steer,
    Cross,
    Patrol,
    Dismount,
    Turns,
    Look,
    Bots,
    Target,
    Aim,
    Fire,
    Capture,
    Rearm,
    Round,
    Report,
}

/// Has the group that heard a command act on it, or says why it will not.
pub fn obey(world: &mut World, group: Entity, command: &Command) -> Result<(), Reason> {
    let outcome = match command.directive {
        Directive::Search { .. } | Directive::Garrison { .. } => {
            patrol::take_errand(world, group, command)
        }
        Directive::Hold { .. } | Directive::Resume { .. } => {
            dragnet_convoy::execute(world, group, command)
        }
    };
    if let (Ok(()), Directive::Hold { near: Some(threat), .. }) = (outcome, &command.directive) {
        dismount::note_threat(world, group, *threat);
    }
    // HQ learns what came of it only from this status.
    reporting::answer(world, group);
    outcome
}
