//! Maps and runs as SVG pictures.

mod canvas;
mod mind;
mod relief;
mod scenery;
mod sketch;

use std::io::{self, Write};

use dragnet_map::Map;

use self::canvas::Canvas;
pub use self::sketch::Sketch;

pub fn write_map_plot(out: impl Write, map: &Map, title: &str) -> io::Result<()> {
    let mut canvas = Canvas::new(-map.size() / 2.0, map.size() / 2.0);
    scenery::draw_map(&mut canvas, map)?;
    scenery::draw_landmarks(&mut canvas, map.places(), &map.scenery().masts);
    let size = map.size() / 1000.0;
    let subtitle = format!(
        "{:.1} × {:.1} km, {:.1} km of road",
        size.x,
        size.y,
        map.network().length() / 1000.0
    );
    canvas.write(out, [title, &subtitle, map.credit()])
}
