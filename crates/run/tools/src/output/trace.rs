//! The trace: every vehicle and person on foot as CSV, ten times a second.

use std::io::{self, Write};

use dragnet_core::TICKS_PER_SECOND;
use dragnet_runner::Moment;
use dragnet_sim::BodyKind;
use glam::Vec2;

const TICKS_PER_ROW: u64 = TICKS_PER_SECOND / 10;
/// The header, which every trace begins with.
pub const TRACE_START: &str = "t,who,kind,x,y,z,lon,lat,speed,upright,state";

pub struct Trace<W: Write>(csv::Writer<W>);

impl<W: Write> Trace<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(TRACE_START.split(','))?;
        Ok(Self(writer))
    }

    /// Call it once for each tick.
    pub fn observe(&mut self, now: &dyn Moment) -> io::Result<()> {
        if !now.tick().is_multiple_of(TICKS_PER_ROW) {
            return Ok(());
        }
        for body in now.bodies() {
            let [x, y, z] = body.position;
            let place = now
                .scenario()
                .setup()
                .map
                .georef()
                .map(|georef| georef.to_lon_lat(Vec2::new(x, z)));
            let [lon, lat] = place
                .map(|place| [place.lon, place.lat].map(|degrees| format!("{degrees:.7}")))
                .unwrap_or_default();
            let [x, y, z, speed, upright] =
                [x, y, z, body.speed, body.upright].map(|figure| format!("{figure:.3}"));
            let kind = match body.kind {
                BodyKind::Vehicle => "vehicle",
                BodyKind::Aircraft => "aircraft",
                BodyKind::Dog => "dog",
                _ => "person",
            };
            let t = format!("{:.1}", now.seconds());
            self.0.write_record([
                &t,
                &as_text(body.name),
                kind,
                &x,
                &y,
                &z,
                &lon,
                &lat,
                &speed,
                &upright,
                &as_text(body.state),
            ])?;
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(|error| error.into_error())
    }
}

/// A spreadsheet would run a cell that starts like a formula.
pub(crate) fn as_text(name: String) -> String {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name }
}
