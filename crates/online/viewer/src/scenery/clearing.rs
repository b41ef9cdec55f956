//! Takes the scenery down when a server's next round has another map.

use bevy::prelude::*;
use dragnet::view::{DragnetSystems, Landscape};

use crate::ViewerSystems;

pub(super) fn plugin(app: &mut App) {
    let clear =
        clear_scenery.run_if(resource_exists::<Landscape>).run_if(resource_added::<Landscape>);
    app.add_systems(Update, clear.after(DragnetSystems).before(ViewerSystems::Input));
}

/// On whatever is made from the [`Landscape`].
#[derive(Component, Default)]
pub(crate) struct Scenery;

fn clear_scenery(all: Query<Entity, With<Scenery>>, mut commands: Commands) {
    all.iter().for_each(|entity| commands.entity(entity).despawn());
}
