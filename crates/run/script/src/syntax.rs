//! What holds for all that an author writes.

use ron::extensions::Extensions;

/// The longest time: thirty days.
pub const MAX_SECONDS: f64 = 2_592_000.0;

/// Our dialect of RON, in which `Some` may be left out.
pub fn ron_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}
