//! Agents' transcripts, read line by line into agent-neutral events. An agent is one module
//! and one entry in [`AGENTS`].

mod claude;
pub mod codex;
mod json;

use jiff::Timestamp;
use regex::regex;

use crate::domain::effort::{Bills, Task};
use crate::domain::text::one_line;
use crate::domain::transcript::{Event, Turn};

struct Agent {
    /// Whether a line is one of its records.
    wrote: fn(&str) -> bool,
    reader: fn() -> Box<dyn Reader>,
}

/// The more particular come first.
const AGENTS: [Agent; 2] = [codex::AGENT, claude::AGENT];

/// A reader for the file that this line is from, if it is any agent's record.
pub fn reader_for(line: &str) -> Option<Box<dyn Reader>> {
    AGENTS.iter().find(|agent| (agent.wrote)(line)).map(|agent| (agent.reader)())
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

    /// The agent's program, in a word.
    fn program(&self) -> &'static str;

    fn bills(&self) -> &Bills;

    fn tasks(&self) -> Vec<Task>;

    /// How the file is laid out, if the program may convert it and so rewrite every line.
    fn layout(&self) -> &str {
        ""
    }
}

/// Where an error from the provider leaves the turn. Older versions give no `code`.
fn stopped_by(code: &str, message: &str) -> Turn {
    let limit = regex!(r"(?i)(?:rate|usage)[ _]?limit|limit reached|hit your \w* ?limit|\b429\b");
    let why = format!("Stopped: {}", one_line(message, 200));
    if limit.is_match(code) || limit.is_match(message) {
        Turn::Limited(why)
    } else {
        Turn::Waiting(why)
    }
}
