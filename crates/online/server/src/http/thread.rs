//! The handle of the HTTP thread.

use std::thread::JoinHandle;

use tokio::sync::oneshot;

/// Dropping this ends the thread, and closes the port.
pub(crate) struct Http(pub(super) Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Http {
    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        if let Some((closing, thread)) = self.0.take() {
            drop(closing);
            thread.join().ok();
        }
    }
}
