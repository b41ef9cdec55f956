//! Maps and runs as SVG pictures.

mod barriers;
mod canvas;
mod events;
mod focus;
mod grid;
mod map_plot;
mod means;
mod mind;
mod obstacles;
mod relief;
mod scenery;
mod sketch;
mod story;
mod style;

pub use focus::Zoom;
pub use map_plot::write_map_plot;
pub use sketch::Sketch;
pub use style::PLOT_START;
