//! Takes one picture. The source is run first and only a few frames are drawn, since software rendering is slow.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use atomic_write_file::AtomicWriteFile;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use dragnet::view::{Mind, Playback};
use dragnet::{Identity, Link, ServerClock};
use dragnet_viewer::Selection;

use crate::failure::complain;

/// Enough for meshes, fonts and the layout to settle.
const WARM_UP_FRAMES: u32 = 4;
/// It marks a picture as one that may be replaced.
const SOFTWARE: &str = "dragnet-viewer";

#[derive(Resource, Clone)]
struct Shot {
    path: PathBuf,
    at: f64,
}

pub fn plugin(path: &Path, at: Option<f64>) -> Result<impl Fn(&mut App) + use<>> {
    ensure!(
        path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("png")),
        "--screenshot writes a .png file"
    );
    ensure!(
        path.metadata().map_or(0, |it| it.len()) == 0 || is_screenshot(path),
        "{} is not a Dragnet screenshot, so it is not replaced; remove it, or give another name",
        path.display()
    );
    AtomicWriteFile::open(path).with_context(|| format!("cannot write {}", path.display()))?;
    let shot = Shot { path: path.to_owned(), at: at.unwrap_or(0.0) };
    Ok(move |app: &mut App| {
        _ = app.insert_resource(shot.clone()).add_systems(Last, take_when_ready)
    })
}

fn is_screenshot(path: &Path) -> bool {
    let picture = File::open(path).map(|file| png::Decoder::new(BufReader::new(file)).read_info());
    picture.is_ok_and(|picture| {
        picture
            .is_ok_and(|it| it.info().uncompressed_latin1_text.iter().any(|it| it.text == SOFTWARE))
    })
}

type Server<'w, 's, 'a> = (Option<Res<'w, Link>>, Query<'w, 's, &'a ServerClock>);

/// Nothing is drawn until then, since the first frame can take longer than a connection lasts.
fn take_when_ready(
    (link, clocks): Server,
    (shot, playback, mind): (Res<Shot>, Res<Playback>, Res<Mind>),
    mut camera: Single<&mut Camera>,
    mut frames: Local<u32>,
    mut commands: Commands,
) {
    if let (0, Some(loss)) = (*frames, link.as_ref().and_then(|link| link.loss())) {
        complain(loss);
        commands.write_message(AppExit::error());
    }
    let is_there = link.is_none_or(|link| {
        !clocks.is_empty()
            && playback.seconds() >= shot.at
            && (link.player().is_some() || mind.0.is_some())
    });
    camera.is_active = is_there || *frames > 0;
    *frames += u32::from(camera.is_active);
    if *frames == WARM_UP_FRAMES {
        commands.spawn(Screenshot::primary_window()).observe(save_and_exit);
    }
}

fn save_and_exit(
    captured: On<ScreenshotCaptured>,
    (shot, selection): (Res<Shot>, Res<Selection>),
    figures: Query<&Identity>,
    mut exit: MessageWriter<AppExit>,
) {
    if let Some(name) = &selection.0
        && figures.iter().all(|figure| figure.name != *name)
    {
        eprintln!("warning: no vehicle or person is called {name:?} at this time");
    }
    let saved = write_png(&captured.image, &shot.path)
        .with_context(|| format!("cannot write {}", shot.path.display()));
    exit.write(saved.map_or_else(
        |error| (complain(&format!("{error:#}")), AppExit::from_code(2)).1,
        |()| AppExit::Success,
    ));
}

fn write_png(image: &Image, path: &Path) -> Result<()> {
    let is_blue_first = matches!(
        image.texture_descriptor.format,
        TextureFormat::Bgra8Unorm | TextureFormat::Bgra8UnormSrgb
    );
    let order = if is_blue_first { [2, 1, 0] } else { [0, 1, 2] };
    let pixels = image
        .data
        .as_ref()
        .context("the picture is empty")?
        .chunks_exact(4)
        .flat_map(|pixel| order.map(|channel| pixel[channel]));
    let mut file = AtomicWriteFile::open(path)?;
    let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.add_text_chunk("Software".into(), SOFTWARE.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.collect::<Vec<_>>())?;
    writer.finish()?;
    Ok(file.commit()?)
}
