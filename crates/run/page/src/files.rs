//! The page's files, which are part of the binary.

pub struct WebFile {
    pub text: &'static str,
    pub media_type: &'static str,
}

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../web/", $name)))),*]
    };
}

/// What a review needs.
const SHARED: &[(&str, &str)] = files![
    "camera.js",
    "chains.js",
    "chart.js",
    "dom.js",
    "figures.js",
    "ground.js",
    "heat.js",
    "hunt.js",
    "labels.js",
    "lights.js",
    "palette.js",
    "pane.js",
    "review.js",
    "solids.js",
    "stage.js",
    "summary.js",
    "tiles.js",
    "timebar.js",
    "tracks.js",
    "views.js",
];

const OTHERS: &[(&str, &str)] = files![
    "admin.js",
    "console.js",
    "controls.js",
    "door.js",
    "game.js",
    "hosting.js",
    "hud.js",
    "index.html",
    "main.js",
    "review.html",
    "seat.js",
    "sights.js",
    "style.css",
    "tools.js",
    "troupe.js",
];

pub(crate) fn review_modules() -> impl Iterator<Item = &'static str> {
    SHARED.iter().map(|it| it.0)
}

pub fn web_file(name: &str) -> Option<WebFile> {
    let &(_, text) = SHARED.iter().chain(OTHERS).find(|it| it.0 == name)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some(WebFile { text, media_type })
}
