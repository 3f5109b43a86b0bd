//! What the hooks keep about an agent's session, whichever repository it is in.

use std::{
    io,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    domain::digest::Digest,
    system::{
        files,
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
        files::remove_older_than(&self.folder, KEPT_FOR);
        store(&self.folder, name, content)
    }
}

fn name(session: &str, kind: &str) -> String {
    format!("{:.16}.{kind}.json", Digest::of(session))
}
