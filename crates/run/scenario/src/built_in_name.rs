//! Tells the name of something built in from a path, and refuses one that could be either.

use std::path::Path;

use crate::InputError;

/// Before a name, it says that the built-in one is meant, whatever files there are.
pub const BUILT_IN: &str = "built-in:";

/// What else a name could stand for where it is used.
#[derive(Clone, Copy)]
pub enum Hides<'a> {
    /// A file in this folder.
    FileIn(&'a Path),
    /// A file or a folder in the working directory.
    FileOrFolder,
    Nothing,
}

/// The built-in name that is meant, or `None` for a path. `exists` says whether a name is built in.
pub fn built_in_name<'a>(
    name: &'a Path,
    hides: Hides,
    exists: impl Fn(&str) -> bool,
) -> Result<Option<&'a str>, InputError> {
    let Some(text) = name.to_str() else { return Ok(None) };
    if let Some(bare) = text.strip_prefix(BUILT_IN) {
        return Ok(exists(bare).then_some(bare));
    }
    let hidden = match hides {
        _ if !exists(text) => return Ok(None),
        Hides::FileIn(folder) => folder.join(name).is_file().then_some("file"),
        Hides::FileOrFolder if name.is_dir() => Some("folder"),
        Hides::FileOrFolder => name.exists().then_some("file"),
        Hides::Nothing => None,
    };
    hidden.map_or(Ok(Some(text)), |other| {
        let cause = format!(
            "this name is ambiguous: write ./{text} for the {other}, or {BUILT_IN}{text} for the built-in one"
        );
        Err(InputError::at(text, cause))
    })
}
