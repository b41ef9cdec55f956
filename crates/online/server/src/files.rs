//! Makes files that nobody else can read, under names that nothing has yet.

use std::io;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use dragnet_net::owner_only;

/// It appears whole or not at all, and only this user can read it.
pub(crate) fn create_private(path: &Path) -> io::Result<AtomicWriteFile> {
    owner_only(AtomicWriteFile::options()).open(path)
}

/// Makes a folder if need be, and shuts out all but its owner and its group.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)?;
    // Some file systems have no permissions to set.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = path.metadata()?.permissions().mode();
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode & !0o007)).ok();
    }
    Ok(())
}

/// That path, or else the first that is free with a number added.
pub(crate) fn unused(wanted: &Path) -> PathBuf {
    let numbered = (2..).map(|number: u64| wanted.with_added_extension(number.to_string()));
    let mut paths = [wanted.to_owned()].into_iter().chain(numbered);
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
