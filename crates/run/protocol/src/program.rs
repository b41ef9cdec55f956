//! Runs another program as HQ, with lines on its standard input and output.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};
use std::{fmt, io, thread, vec};

use crate::lines::{Lines, write_line};
use crate::wire::{Answer, Message};

/// How long a program may take to end by itself, once its input has.
const LAST_WORDS: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(1);

/// The HQ end of the protocol, as a game sees it.
pub trait Peer: Send {
    fn send(&mut self, messages: Vec<Message>);
    /// The error goes on from "HQ's program".
    fn receive(&mut self) -> Result<Answer, String>;
}

/// A program and its arguments. No shell reads them.
#[derive(Clone, Debug)]
pub struct Launch {
    pub words: Vec<String>,
    /// How long it may take over the answers to one batch of lines.
    pub patience: Duration,
}

type Read = Result<Answer, String>;

struct Program {
    child: Child,
    /// Each pipe has a thread, so that a program that neither reads nor writes cannot stop the run.
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<Read>>,
    unread: vec::IntoIter<Read>,
    patience: Duration,
    asked: Instant,
}

impl Launch {
    /// The error goes on from "HQ's program".
    pub fn start(&self) -> Result<Box<dyn Peer>, String> {
        let (name, arguments) = self.words.split_first().ok_or("has no name")?;
        let unstarted = |cause: &dyn fmt::Display| format!("{name:?} cannot be started: {cause}");
        let mut command = Command::new(name);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(|it| unstarted(&it))?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (mut stdin, stdout) = pipes.ok_or_else(|| unstarted(&"it has no pipes"))?;
        let ((input, to_write), (to_read, output)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(1));
        thread::spawn(move || to_write.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
        thread::spawn(move || read_answers(stdout, &to_read));
        let (unread, patience, asked) = (Vec::new().into_iter(), self.patience, Instant::now());
        Ok(Box::new(Program { child, input: Some(input), output, unread, patience, asked }))
    }
}

/// Lines that came together are handed over together.
fn read_answers(output: impl io::Read, to: &SyncSender<Vec<Read>>) {
    let (mut lines, mut batch) = (Lines::new(output), Vec::new());
    while let Some(Ok(line)) = lines.next() {
        batch
            .push(line.and_then(Answer::from_json).map_err(|it| format!("wrote a bad line: {it}")));
        if !lines.has_more() && to.send(std::mem::take(&mut batch)).is_err() {
            return;
        }
    }
}

impl Program {
    /// How it ended, if it does soon.
    fn ending(&mut self) -> Option<std::process::ExitStatus> {
        let since = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && since.elapsed() < LAST_WORDS {
            thread::sleep(POLL);
        }
        self.child.try_wait().ok().flatten()
    }
}

impl Peer for Program {
    fn send(&mut self, messages: Vec<Message>) {
        let mut bytes = Vec::new();
        messages.iter().for_each(|it| write_line(&mut bytes, it).expect("a message is plain data"));
        // If it has ended, its output says so.
        self.input.iter().for_each(|input| _ = input.send(std::mem::take(&mut bytes)));
        self.asked = Instant::now();
    }

    fn receive(&mut self) -> Read {
        loop {
            if let Some(answer) = self.unread.next() {
                return answer;
            }
            let batch =
                self.output.recv_timeout(self.patience.saturating_sub(self.asked.elapsed()));
            let batch = batch.map_err(|error| match error {
                RecvTimeoutError::Timeout => format!(
                    "gave no answer in {:?}; it must answer `begin` with `ready` and `time` with `done`, and flush its output",
                    self.patience
                ),
                RecvTimeoutError::Disconnected => match self.ending() {
                    Some(status) => format!("ended before the run did, with {status}"),
                    None => "closed its output".to_owned(),
                },
            });
            self.unread = batch?.into_iter();
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.input = None;
        if self.ending().is_none() {
            self.child.kill().and_then(|()| self.child.wait()).ok();
        }
    }
}
