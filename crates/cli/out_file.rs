//! Output files that appear whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;

pub struct OutFile {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    Atomic(BufWriter<AtomicWriteFile>),
    /// A pipe or a device, which must be written to rather than replaced.
    Stream(BufWriter<File>),
}

impl OutFile {
    /// Opens it at once, so that a bad path is found before the work is done.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = match path.exists() && !path.is_file() {
            true => File::options()
                .write(true)
                .open(path)
                .map(|file| Sink::Stream(BufWriter::new(file))),
            false => {
                AtomicWriteFile::open(resolved(path)).map(|file| Sink::Atomic(BufWriter::new(file)))
            }
        };
        Ok(Self {
            path: path.to_owned(),
            sink: sink.with_context(|| format!("cannot write {}", path.display()))?,
        })
    }

    pub fn fill(mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(&mut self)?;
        self.commit()
    }

    pub fn commit(mut self) -> Result<()> {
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
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}
