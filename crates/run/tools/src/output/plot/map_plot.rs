//! A map with no run on it.

use std::io::{self, Write};

use dragnet_map::Map;
use dragnet_sim::BarrierStatus;

use super::canvas::Canvas;
use super::{Zoom, scenery};

pub fn write_map_plot(
    out: impl Write,
    map: &Map,
    title: &str,
    zoom: Option<Zoom>,
) -> io::Result<()> {
    let whole = || Canvas::new(-map.size() / 2.0, map.size() / 2.0);
    let mut canvas = zoom.map_or_else(whole, |zoom| zoom.canvas(map.size()));
    scenery::draw_map(&mut canvas, map, &BarrierStatus::default())?;
    scenery::draw_landmarks(&mut canvas, map, map.places(), &map.scenery().masts);
    let size = map.size() / 1000.0;
    let subtitle = format!(
        "{:.1} × {:.1} km, {:.1} km of road",
        size.x,
        size.y,
        map.network().length() / 1000.0
    );
    canvas.write(out, [title, &subtitle, map.credit()])
}
