use std::fs::{self, File};
use std::path::PathBuf;

use assert_cmd::Command;
use tempfile::TempDir;

use super::straight_road;

/// The real binary, in a folder of its own that holds the straight road as `road.map`.
pub struct Shell(TempDir);

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        let shell = Self(tempfile::Builder::new().prefix("with space ").tempdir().unwrap());
        straight_road().write(File::create(shell.path("road.map")).unwrap()).unwrap();
        shell
    }

    pub fn folder(&self) -> &std::path::Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dragnet"));
        let output =
            command.current_dir(self.0.path()).args(arguments.split(' ')).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { status: output.status.code().unwrap(), stdout, stderr }
    }

    /// What it prints, when it exits with 0.
    #[track_caller]
    pub fn passes(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
        output.stdout
    }

    /// It must exit with 2, say all of `words`, and leave the folder as it was.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let files = || self.0.path().read_dir().unwrap().count();
        let (before, output) = (files(), self.run(arguments));
        assert_eq!(output.status, 2, "{}{}", output.stdout, output.stderr);
        assert!(
            words.iter().all(|word| output.stderr.contains(word)),
            "{words:?} are not all in: {}",
            output.stderr
        );
        assert_eq!(files(), before, "a file was left behind");
    }
}
