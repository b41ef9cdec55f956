//! Draws a mission's round with only the layers that tell its story.

use std::io;

use dragnet_sim::{ObjectiveState, Setup};

use super::{AIRCRAFT, CONVOY_COLOURS, Ending, Sketch};
use crate::output::plot::canvas::Canvas;
use crate::output::plot::scenery::{draw_landmarks, draw_map, draw_objectives};
use crate::output::plot::style::Style;

const ESCAPEES: Style = Style::Line("#e4572e", 3.0);

impl Sketch {
    /// Where the escapees went, and what came near them.
    pub(super) fn draw_round(&self, setup: &Setup, ending: &Ending) -> io::Result<Canvas> {
        let of = |fits: &dyn Fn(&str) -> bool| {
            Vec::from_iter(
                self.tracks
                    .iter()
                    .filter(|it| fits(it.0))
                    .flat_map(|it| it.1)
                    .filter(|it| it.len() > 2),
            )
        };
        let (team, objectives) = (of(&|it| !it.contains('/')), setup.mission().objectives);
        let goals =
            ending.round.mission.objectives.iter().filter(|it| it.state != ObjectiveState::Locked);
        let points = team
            .iter()
            .copied()
            .flatten()
            .copied()
            .chain(goals.flat_map(|it| &it.places).map(|&it| it.into()));
        let mut canvas = self.canvas(points, setup);
        canvas.explains = false;
        draw_map(&mut canvas, &setup.map, &ending.barriers)?;
        self.obstacles.draw(&mut canvas);
        canvas.explains = true;
        canvas.explain("escapees", ESCAPEES);
        self.means.draw_flares(&mut canvas, setup.rules.lights.flare_radius);
        let is_convoys = |name: &str| {
            ending.convoys.iter().flat_map(|it| &it.vehicles).any(|it| it.name == name)
        };
        let is_units =
            |name: &str| ending.units.iter().flat_map(|it| &it.vehicles).any(|it| it == name);
        canvas.draw("convoy", Style::Dashes(CONVOY_COLOURS[2], 1.5, "6 4"), of(&is_convoys));
        canvas.draw(
            "helicopter",
            Style::Line("#00898a80", 0.8),
            of(&|it| it.starts_with(AIRCRAFT)),
        );
        let hunters = of(&|it| it.ends_with("/operator") || (is_units(it) && !is_convoys(it)));
        canvas.draw("patrol or jeep", Style::Line("#10407ab0", 1.3), hunters);
        canvas.draw("escapees", ESCAPEES, team);
        self.means.draw_ambushes_and_dogs(&mut canvas);
        draw_objectives(&mut canvas, &objectives, setup);
        canvas.explains = false;
        draw_landmarks(&mut canvas, &setup.map, &setup.places, &[]);
        Ok(canvas)
    }
}
