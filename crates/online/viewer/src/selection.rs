//! Which vehicle or person is selected.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragnet::{Identity, Link, Looks};

use crate::{ViewerSystems, Viewpoint};

const CLICK_REACH_PX: f32 = 40.0;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Selection>();
    // A player's click is his trigger.
    let is_watching = |link: Option<Res<Link>>| link.is_none_or(|link| link.player().is_none());
    app.add_systems(
        Update,
        (select_by_default, select_next, select_by_click.run_if(is_watching))
            .chain()
            .in_set(ViewerSystems::Input),
    );
}

/// By name, so that it outlasts a seek or a new round.
#[derive(Resource, Default)]
pub struct Selection(pub Option<String>);

type Figure<'a> = (&'a Identity, &'a Looks, &'a Transform);

#[derive(SystemParam)]
pub(crate) struct Selected<'w, 's> {
    selection: Res<'w, Selection>,
    figures: Query<'w, 's, Figure<'static>, Without<Camera3d>>,
}

impl Selected<'_, '_> {
    /// The selection, or the vehicle that he is in.
    pub fn carrier(&self) -> Option<(&Identity, &Transform)> {
        let own =
            self.figures.iter().find(|figure| Some(&figure.0.name) == self.selection.0.as_ref())?;
        let (identity, _, transform) =
            self.figures.iter().find(|figure| Some(figure.0.id) == own.1.riding).unwrap_or(own);
        Some((identity, transform))
    }
}

fn select_by_default(
    figures: Query<&Identity>,
    link: Option<Res<Link>>,
    mut selection: ResMut<Selection>,
) {
    if selection.0.is_none() {
        let first = || {
            figures.iter().min_by_key(|identity| identity.id).map(|identity| identity.name.as_str())
        };
        selection.0 =
            link.as_ref().and_then(|link| link.player()).or_else(first).map(str::to_owned);
    }
}

fn select_next(
    figures: Query<Figure>,
    keys: Res<ButtonInput<KeyCode>>,
    mut selection: ResMut<Selection>,
    mut view: ResMut<Viewpoint>,
) {
    if keys.just_pressed(KeyCode::Tab) {
        let now = figures
            .iter()
            .find(|figure| Some(&figure.0.name) == selection.0.as_ref())
            .map_or(0, |figure| figure.0.id);
        let next = figures
            .iter()
            .filter(|figure| figure.1.riding.is_none())
            .min_by_key(|figure| (figure.0.id <= now, figure.0.id));
        selection.0 = next.map(|figure| figure.0.name.clone());
        view.refocus();
    }
}

fn select_by_click(
    figures: Query<Figure>,
    (buttons, window): (Res<ButtonInput<MouseButton>>, Single<&Window>),
    camera: Single<(&Camera, &GlobalTransform)>,
    mut selection: ResMut<Selection>,
) {
    let Some(cursor) = window.cursor_position().filter(|_| buttons.just_pressed(MouseButton::Left))
    else {
        return;
    };
    let miss = |at: Vec3| {
        Some(camera.0.world_to_viewport(camera.1, at + Vec3::Y).ok()?.distance(cursor))
            .filter(|&miss| miss <= CLICK_REACH_PX)
    };
    let near = figures
        .iter()
        .filter(|figure| figure.1.riding.is_none())
        .filter_map(|figure| Some((miss(figure.2.translation)?, figure.0)));
    if let Some((_, identity)) = near.min_by(|a, b| a.0.total_cmp(&b.0)) {
        selection.0 = Some(identity.name.clone());
    }
}
