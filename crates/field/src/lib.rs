//! Those in the field: how they walk, what they see, what they report and what they are told.
//!
//! - A *patrol* is a group on foot, whose one radio is its *operator's*.
//! - A *lookout* is what a patrol or a crew has noticed. Only its members' own eyes feed it.
//! - An *errand* is what a patrol was last told to do.
//!
//! ```
//! use glam::Vec2;
//!
//! assert!(dragnet_field::is_in_view(Vec2::NEG_Y, Vec2::new(1.0, -1.0), 150.0));
//! assert!(!dragnet_field::is_in_view(Vec2::NEG_Y, Vec2::X, 150.0));
//! ```

mod footpath;
mod lookout;
mod patrol;
mod pedestrians;
mod player;
mod reporting;
mod riding;
mod rules;
mod sight;
mod trip;
mod turret;
mod walking;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Sense, TickSystems};
use dragnet_signals::{Command, Directive};

pub use patrol::{Errand, Patrol, commission};
pub use player::{Steering, enter, steer};
pub use reporting::status_of;
pub use riding::{Approaching, board, get_out};
pub use rules::{FieldRules, SightRules};
pub use sight::is_in_view;
pub use trip::drive_to;
pub use turret::Turret;
pub use walking::{Walking, halt, walk_to};

pub fn plugin(field: FieldRules, sight: SightRules) -> impl Fn(&mut App) {
    move |app| {
        use FieldSystems::{Aim, Board, Cross, Drive, Look, Patrol, Report, Steer, Walk};
        app.insert_resource(field).insert_resource(sight);
        app.configure_sets(
            Sense,
            (Board, Drive, Walk, Steer, Cross, Patrol, Look, Aim, Report)
                .chain()
                .in_set(TickSystems::Perception),
        );
        app.add_plugins((footpath::plugin, walking::plugin, riding::plugin, patrol::plugin));
        app.add_plugins((
            lookout::plugin,
            reporting::plugin,
            trip::plugin,
            pedestrians::plugin,
            player::plugin,
            turret::plugin,
        ));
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
    Look,
    Aim,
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
    // HQ learns what came of it only from this status.
    reporting::answer(world, group);
    outcome
}
