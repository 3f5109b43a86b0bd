//! Work beside the dashboard that may run other programs for a long time.

use std::thread::{self, JoinHandle};

use crate::system::command::Cancel;

/// Dropping it ends the programs and waits for that, so that none outlives the dashboard.
pub struct Worker {
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(cancel: Cancel, work: impl FnOnce() + Send + 'static) -> Self {
        Self { cancel, thread: Some(thread::spawn(work)) }
    }

    pub fn is_busy(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel.set();
        drop(self.thread.take().map(JoinHandle::join));
    }
}
