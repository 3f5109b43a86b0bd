//! Agents' transcripts, read line by line into agent-neutral events.

pub mod claude;
mod json;

use jiff::Timestamp;

use crate::domain::transcript::{Event, Turn};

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
}
