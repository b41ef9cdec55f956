//! A thread that takes jobs from a bounded queue, so that the tick never waits for the disk.

use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

pub(crate) struct Worker<J> {
    jobs: SyncSender<J>,
    thread: JoinHandle<()>,
}

impl<J: Send + 'static> Worker<J> {
    pub fn start(
        name: &str,
        backlog: usize,
        work: impl FnOnce(Receiver<J>) + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, queue) = mpsc::sync_channel(backlog);
        Ok(Self { jobs, thread: thread::Builder::new().name(name.into()).spawn(|| work(queue))? })
    }

    /// It never blocks, and says whether the job was taken.
    pub fn offer(&self, job: J) -> bool {
        self.jobs.try_send(job).is_ok()
    }

    /// Waits until these last jobs, and all before them, are done.
    pub fn finish(self, last: impl IntoIterator<Item = J>) {
        last.into_iter().for_each(|job| _ = self.jobs.send(job));
        drop(self.jobs);
        self.thread.join().ok();
    }
}
