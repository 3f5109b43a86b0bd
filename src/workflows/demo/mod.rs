//! An invented night, written into a real repository and real transcripts. The dashboard reads
//! them as it would read anyone's.

mod project;
mod script;
mod stage;

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};

use self::{
    script::{Event, When},
    stage::Stage,
};
use crate::domain::error::{Error, Result};

pub struct Demo {
    stage: Stage,
    /// What has yet to happen, each with its seconds from the start.
    remaining: Vec<(u64, Event)>,
}

/// Stops the replay when it is dropped, so that nothing writes to a folder that is being removed.
pub struct Replay {
    running: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Demo {
    /// Writes the night up to `now` under `folder`, which must be empty or absent.
    pub fn build(folder: &Path, claude_dir: &Path, now: Timestamp) -> Result<Self> {
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::usage(
                format!("{} is not empty", folder.display()),
                "name a new folder with --dir, or leave --dir out",
            ));
        }
        let failed = |error| failure(folder, &error);
        let mut stage = Stage::create(folder, claude_dir, now - SignedDuration::from_hours(9))
            .map_err(failed)?;
        let mut remaining = Vec::new();
        for (when, event) in script::night() {
            match when {
                When::MinutesAgo(minutes) => {
                    stage.play(&event, now - SignedDuration::from_mins(minutes)).map_err(failed)?
                }
                When::SecondsIn(seconds) => remaining.push((seconds, event)),
            }
        }
        Ok(Self { stage, remaining })
    }

    pub fn repository(&self) -> PathBuf {
        self.stage.repository()
    }

    /// Writes the rest at once, as if its last step had been taken at `now`.
    pub fn finish(mut self, now: Timestamp) -> Result<()> {
        let length = self.remaining.last().map_or(0, |(seconds, _)| *seconds);
        self.remaining.iter().try_for_each(|(seconds, event)| {
            let time = now - Duration::from_secs(length - seconds);
            self.stage.play(event, time).map_err(|error| failure(&self.stage.repository(), &error))
        })
    }

    /// Writes the rest as the seconds pass.
    pub fn replay(mut self) -> Replay {
        let (stop, stopped) = mpsc::channel();
        let start = Instant::now();
        let thread = thread::spawn(move || {
            for (seconds, event) in &self.remaining {
                let wait = Duration::from_secs(*seconds).saturating_sub(start.elapsed());
                if stopped.recv_timeout(wait) != Err(RecvTimeoutError::Timeout)
                    || self.stage.play(event, Timestamp::now()).is_err()
                {
                    return;
                }
            }
        });
        Replay { running: Some((stop, thread)) }
    }
}

impl Drop for Replay {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn failure(folder: &Path, error: &std::io::Error) -> Error {
    Error::unavailable(
        format!("cannot write the demo in {}: {error}", folder.display()),
        "name a writable folder with --dir",
    )
}
