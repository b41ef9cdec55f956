//! Output files that appear whole or not at all.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use dragnet_scenario::begins_with;

use crate::out_kind::OutKind;

pub struct OutFile {
    path: PathBuf,
    sink: Sink,
    /// After a write has failed, the file has a hole, and must not replace an earlier one.
    has_failed: bool,
}

enum Sink {
    Atomic(BufWriter<AtomicWriteFile>),
    /// A pipe, a device or a file that the shell has opened, which must be written to rather than replaced.
    Stream(BufWriter<File>),
}

impl OutFile {
    /// Opens it at once, so that a bad path is found before the work is done.
    pub fn create(path: &Path, OutKind { name, start }: OutKind) -> Result<Self> {
        let sink = match open_stream(path) {
            Some(stream) => stream.map(|file| Sink::Stream(BufWriter::new(file))),
            None => {
                ensure!(
                    path.metadata().map_or(0, |it| it.len()) == 0 || begins_with(path, start),
                    "{} is not a Dragnet {name}, so it is not replaced; remove it, or give another name",
                    path.display()
                );
                AtomicWriteFile::open(resolved(path)).map(|file| Sink::Atomic(BufWriter::new(file)))
            }
        };
        Ok(Self {
            path: path.to_owned(),
            has_failed: false,
            sink: sink.with_context(|| format!("cannot write {}", path.display()))?,
        })
    }

    pub fn if_wanted(path: &Option<PathBuf>, kind: OutKind) -> Result<Option<Self>> {
        path.as_deref().map(|path| Self::create(path, kind)).transpose()
    }

    pub fn fill(mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(&mut self)?;
        self.commit()
    }

    pub fn commit(mut self) -> Result<()> {
        ensure!(!self.has_failed, "cannot write {}", self.path.display());
        self.flush()?;
        match self.sink {
            Sink::Atomic(file) => file
                .into_parts()
                .0
                .commit()
                .with_context(|| format!("cannot write {}", self.path.display())),
            Sink::Stream(_) => Ok(()),
        }
    }

    fn attempt<T>(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let result = match &mut self.sink {
            Sink::Atomic(file) => write(file),
            Sink::Stream(file) => write(file),
        };
        self.has_failed |= result.as_ref().is_err_and(|it| it.kind() != io::ErrorKind::Interrupted);
        result.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", self.path.display()))
        })
    }
}

impl Write for OutFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|sink| sink.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(|sink| sink.flush())
    }
}

/// `None` for a path that is ours to replace.
fn open_stream(path: &Path) -> Option<io::Result<File>> {
    let found = path.metadata().ok()?;
    let is_descriptor = resolved(path.parent()?) == resolved(Path::new("/dev/fd"));
    let append = || File::options().append(true).open(path);
    own_output(&found).map(Ok).or_else(|| (is_descriptor || !found.is_file()).then(append))
}

/// Stdout or stderr, if it goes to that file. Writing through it shares its place in the file.
#[cfg(unix)]
fn own_output(file: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;
    let is_same = |other: Metadata| (other.dev(), other.ino()) == (file.dev(), file.ino());
    let outputs = [io::stdout().as_fd(), io::stderr().as_fd()].map(|it| it.try_clone_to_owned());
    outputs.into_iter().flatten().map(File::from).find(|it| it.metadata().is_ok_and(is_same))
}

#[cfg(not(unix))]
fn own_output(_: &Metadata) -> Option<File> {
    None
}

/// Refuses outputs that would replace an input, or one another.
pub fn keep_apart<'a, 'b>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'b PathBuf>,
) -> Result<()> {
    let mut taken: Vec<PathBuf> =
        inputs.into_iter().filter(|path| path.is_file()).map(|path| resolved(path)).collect();
    for output in outputs.into_iter().filter(|path| path.is_file() || !path.exists()) {
        if taken.contains(&resolved(output)) {
            bail!(
                "{} is also an input or another output, and would be overwritten",
                output.display()
            );
        }
        taken.push(resolved(output));
    }
    Ok(())
}

fn resolved(path: &Path) -> PathBuf {
    // A file that is yet to be made has no canonical path, but its folder has.
    let in_its_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.to_owned())
}
