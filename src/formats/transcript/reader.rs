//! What the reader of each agent's transcripts provides.

use std::collections::HashMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::domain::{
    agent::{
        effort::{Bills, Task},
        program::Program,
        transcript::{Event, Turn},
    },
    digest::Digest,
};

pub struct Agent {
    pub(super) program: Program,
    /// Whether a line is one of its records.
    pub(super) wrote: fn(&str) -> bool,
    pub(super) reader: fn(Surroundings) -> Box<dyn Reader>,
    /// From what [`Reader::paused`] gave.
    pub(super) resume: fn(&[u8]) -> Option<Box<dyn Reader>>,
}

/// What is known of a transcript from where it lies.
#[derive(Default, Serialize, Deserialize)]
pub struct Surroundings {
    pub saved: SavedOutputs,
    /// The folder that it was started in.
    pub folder: Option<String>,
    /// The session that it works for, if it is a subagent's.
    pub parent: Option<String>,
}

type Fetch = dyn Fn(&str) -> Option<String> + Send;

/// Output that the agent's program put in files of their own, by file name.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedOutputs {
    #[serde(skip)]
    fetch: Option<Box<Fetch>>,
    /// Each with a hash of what it held.
    taken: HashMap<String, Option<Digest>>,
}

impl SavedOutputs {
    pub fn new(fetch: impl Fn(&str) -> Option<String> + Send + 'static) -> Self {
        Self { fetch: Some(Box::new(fetch)), taken: HashMap::new() }
    }

    /// A file is one call's output, so it is read once however often it is named.
    pub(super) fn take(&mut self, name: &str) -> Option<String> {
        let output = (!self.taken.contains_key(name)).then(|| self.read(name))?;
        self.taken.insert(name.to_owned(), output.as_ref().map(Digest::of));
        output
    }

    /// Goes on with the files of `now`. Returns whether those that were taken are still the same.
    pub(super) fn resume(&mut self, now: Self) -> bool {
        self.fetch = now.fetch;
        self.taken.iter().all(|(name, held)| self.read(name).map(Digest::of) == *held)
    }

    fn read(&self, name: &str) -> Option<String> {
        self.fetch.as_ref()?(name)
    }
}

/// Why a line gave no events.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Malformed,
    UnknownType,
}

/// Reads one file. It keeps what it needs to pair calls with results, and no more.
pub trait Reader: Send {
    /// `number` counts from 1. Events found before an error still count.
    fn read_line(&mut self, number: u32, line: &str, events: &mut Vec<Event>) -> Result<(), Skip>;

    fn turn(&self) -> &Turn;

    /// The time of the latest record, whether or not it gave an event.
    fn last_heard(&self) -> Timestamp;

    /// The session's id, which a subagent's file shares with its parent's.
    fn session(&self) -> Option<&str>;

    fn program(&self) -> Program;

    fn bills(&self) -> &Bills;

    fn tasks(&self) -> Vec<Task>;

    /// All that it knows, for a later process to go on from.
    fn paused(&self) -> Option<Vec<u8>>;

    fn saved_outputs(&mut self) -> Option<&mut SavedOutputs> {
        None
    }

    /// How the file is laid out, if the program may convert it and so rewrite every line.
    fn layout(&self) -> &str {
        ""
    }
}

pub fn pause(reader: &impl Serialize) -> Option<Vec<u8>> {
    rmp_serde::to_vec_named(reader).ok()
}

pub fn resume<R: Reader + DeserializeOwned + 'static>(paused: &[u8]) -> Option<Box<dyn Reader>> {
    Some(Box::new(rmp_serde::from_slice::<R>(paused).ok()?))
}

/// Bounds the output of a run that goes on. Its end is what holds its summary.
pub fn keep_end(output: &mut String) {
    const MOST_OUTPUT: usize = 256 << 10;
    output.drain(..output.ceil_char_boundary(output.len().saturating_sub(MOST_OUTPUT)));
}

/// Whether a dotted version is `least` or later.
pub fn is_at_least(version: &str, least: [u32; 3]) -> bool {
    version.split(['.', '-']).map_while(|part| part.parse::<u32>().ok()).ge(least)
}
