//! Grades each new signal as it is written.

use std::{
    ops::ControlFlow,
    thread::{self, JoinHandle},
    time::Duration,
};

use super::{Graded, Grader, OldNote, note};
use crate::{
    domain::error::{ErrorKind, Result},
    system::command::Cancel,
};

const POLL: Duration = Duration::from_millis(100);

/// Goes on until it is cancelled, or `report` has had enough. A bad note is reported once.
pub fn follow(grader: &Grader, mut report: impl FnMut(Result<Graded>) -> ControlFlow<()>) {
    let (mut seen, mut handled) = (Ok(None), Ok(None));
    while !grader.cancel.is_set() {
        let found = note::read(&grader.note);
        // A note that reads the same twice is no longer being written.
        if found == seen && found != handled {
            handled = found.clone();
            let graded =
                found.clone().transpose().map(|pause| grader.grade(&pause?, OldNote::Recall));
            // The agent waits for this verdict, so a lock that is held only puts it off.
            if matches!(&graded, Some(Err(error)) if error.kind == ErrorKind::Busy) {
                handled = Ok(None);
            } else if !grader.cancel.is_set()
                && graded.is_some_and(|graded| report(graded).is_break())
            {
                return;
            }
        }
        seen = found;
        thread::sleep(POLL);
    }
}

/// [`follow`] on a thread of its own. Dropping it ends any test run, and waits for that.
pub struct Background {
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    pub fn start(grader: Grader, report: impl Fn(Result<Graded>) + Send + 'static) -> Self {
        let cancel = grader.cancel.clone();
        let thread = thread::spawn(move || {
            follow(&grader, |graded| {
                report(graded);
                ControlFlow::Continue(())
            });
        });
        Self { cancel, thread: Some(thread) }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.cancel.set();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
