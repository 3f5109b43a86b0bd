//! What the hooks keep about an agent's session, whichever repository it is in.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    domain::digest::Digest,
    system::{
        files::{self, Stamp},
        versioned::{load, store},
    },
};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(24 * 7);

/// A permission prompt, of which a transcript holds no trace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ask {
    pub time: Timestamp,
    pub why: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stops {
    /// How many stops in a row were handed back.
    pub refused: u8,
    /// How many prompts the session had at the last of them.
    pub prompts: usize,
}

pub struct Sessions {
    pub folder: PathBuf,
}

impl Sessions {
    pub fn new(state_dir: &Path) -> Self {
        Self { folder: state_dir.join("sessions") }
    }

    pub fn ask(&self, session: &str) -> Option<Ask> {
        load(&self.folder.join(name(session, "ask"))).ok()
    }

    pub fn keep_ask(&self, session: &str, ask: &Ask) -> io::Result<()> {
        self.keep(&name(session, "ask"), ask)
    }

    pub fn stops(&self, session: &str) -> Stops {
        load(&self.folder.join(name(session, "stops"))).unwrap_or_default()
    }

    pub fn keep_stops(&self, session: &str, stops: Stops) -> io::Result<()> {
        self.keep(&name(session, "stops"), &stops)
    }

    fn keep(&self, name: &str, content: &impl Serialize) -> io::Result<()> {
        let is_old = |stamp: Stamp| Timestamp::now().duration_since(stamp.modified()) > KEPT_FOR;
        for path in files::list(&self.folder, 0, &|_| false).files {
            if Stamp::of(&path).is_ok_and(is_old) {
                // One that stays is tried again the next time.
                let _ = fs::remove_file(path);
            }
        }
        store(&self.folder, name, content)
    }
}

fn name(session: &str, kind: &str) -> String {
    format!("{:.16}.{kind}.json", Digest::of(session))
}
