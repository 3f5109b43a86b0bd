//! Locks on files. Nobody waits for one without end.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{command::Cancel, versioned};
use crate::domain::error::{Error, ErrorKind};

/// With start-up, a command has given up within five seconds.
const PATIENCE: Duration = Duration::from_millis(4500);
const POLL: Duration = Duration::from_millis(10);

/// Held until it is dropped, or the process ends.
pub struct Lock {
    pub file: File,
    note: PathBuf,
}

/// Stands beside the locked file, which not every system lets others read.
#[derive(Serialize, Deserialize)]
struct Holder {
    pid: u32,
    work: String,
    since: Timestamp,
}

impl Lock {
    /// `work` says what it is for, as in "running checks". The inner error is that of giving up.
    pub fn take(
        file: File,
        path: &Path,
        work: &str,
        cancel: &Cancel,
    ) -> io::Result<Result<Self, Error>> {
        let note = path.with_added_extension("holder");
        if !wait(|| file.try_lock(), cancel)? {
            return Ok(Err(busy(path, &note)));
        }
        let holder =
            Holder { pid: std::process::id(), work: work.to_owned(), since: Timestamp::now() };
        // Without the note, only a message is the poorer.
        let _ = versioned::to_bytes(&holder).and_then(|bytes| fs::write(&note, bytes));
        Ok(Ok(Self { file, note }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.note);
    }
}

/// Returns whether it got the lock in time.
pub fn wait(try_lock: impl Fn() -> Result<(), TryLockError>, cancel: &Cancel) -> io::Result<bool> {
    let began = Instant::now();
    loop {
        match try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if cancel.is_set() || began.elapsed() >= PATIENCE => {
                return Ok(false);
            }
            Err(TryLockError::WouldBlock) => thread::sleep(POLL),
        }
    }
}

fn busy(path: &Path, note: &Path) -> Error {
    let holder = versioned::load(note).map_or(
        "another process".to_owned(),
        |Holder { pid, work, since }| {
            let seconds = Timestamp::now().duration_since(since).as_secs();
            format!("dawnwatch (process {pid}), which has been {work} for {seconds} s")
        },
    );
    let message = format!("{} is locked by {holder}", path.display());
    Error {
        kind: ErrorKind::Busy,
        ..Error::unavailable(message, "nothing was done; try again when it has finished, or end it")
    }
}
