use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// The files of a folder of fixtures that end so, in order of name.
pub fn fixtures(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = fixture(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut all: Vec<_> = all.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    all.sort();
    all
}

/// Compares text with a file of `tests/snapshots`. With `DRAGNET_ACCEPT` set it rewrites the file
/// instead, unless `veto` has something against the change from old to new.
#[track_caller]
pub fn check_snapshot(name: &str, new: &str, veto: fn(&str, &str) -> Result<(), String>) {
    let path = fixture("../snapshots").join(name);
    let old = fs::read_to_string(&path).unwrap_or_default();
    if old == new {
        return;
    }
    let draft = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&draft, new).unwrap();
    let compare = format!("compare tests/snapshots/{name} with {}", draft.display());
    veto(&old, new).unwrap_or_else(|cause| panic!("{cause}; {compare}"));
    assert!(env::var_os("DRAGNET_ACCEPT").is_some(), "{compare}, then set DRAGNET_ACCEPT=1");
    fs::write(path, new).unwrap();
}
