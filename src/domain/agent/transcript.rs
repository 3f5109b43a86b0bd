//! What an agent did, in terms that fit every agent.

use std::{collections::HashSet, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::domain::text::one_line;

/// A position in a transcript. Time never runs backwards within a file, so moments sort in file
/// order there and by the clock across files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Moment {
    pub time: Timestamp,
    pub line: u32,
}

/// Stays the same when a record is copied into another file, as on resuming a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EventId(pub u64);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Voice {
    Main,
    Subagent,
    /// A command that the person typed into the agent's program.
    Person,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub id: EventId,
    pub at: Moment,
    /// The agent's working folder, with `/` between its parts.
    pub cwd: Arc<str>,
    pub branch: Option<StatedBranch>,
    pub voice: Voice,
    pub kind: EventKind,
}

/// The branch that a transcript names for the agent's working folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StatedBranch {
    pub name: Arc<str>,
    /// When that was, if it is not stated anew with each record.
    pub as_of: Option<Timestamp>,
}

impl StatedBranch {
    /// Agents write `HEAD`, or nothing, where there is no branch.
    pub fn new(name: &str, as_of: Option<Timestamp>) -> Option<Self> {
        (!matches!(name, "" | "HEAD")).then(|| Self { name: name.into(), as_of })
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventKind {
    /// What the person asked.
    Prompt(String),
    /// What a hook told the agent.
    Feedback(String),
    /// What the agent said.
    Message(String),
    /// A summary stands in for the conversation so far, which may not be in this file.
    Recap,
    /// What a subagent reported back.
    Report(String),
    Run(Run),
    Edit(Edit),
    /// A run or an edit that the agent asked for, and that did not take place.
    Refused(Box<EventKind>),
    /// A pull request that was opened through a tool, with its description.
    PullRequest(String),
    /// A tool was used whose work cannot be read, and that might have run a check. With its name.
    UnreadTool(String),
    /// The agent handed the turn back.
    TurnEnded,
}

/// A shell command, as far as it is known. One that goes on in the background is reported again,
/// under the same `call`, whenever more is learnt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub call: EventId,
    pub started: Moment,
    pub command: String,
    /// Where it ran, if that was set for this command alone.
    pub folder: Option<String>,
    pub output: String,
    pub exit: Exit,
    /// Whether the agent switched off its sandbox for it.
    pub is_unsandboxed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Success,
    /// With its status, where the transcript gives one.
    Failure(Option<i32>),
    /// Still running, cut short, or not recorded.
    Unknown,
}

impl Exit {
    pub fn from_text(status: &str) -> Self {
        status.trim().parse().map_or(Self::Unknown, Self::from_code)
    }

    /// Agents write -1 for a command that they killed or could not start.
    pub fn from_code(code: i32) -> Self {
        match code {
            0 => Self::Success,
            -1 => Self::Unknown,
            _ => Self::Failure(Some(code)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// Absolute where the working folder is known, with `/` between its parts.
    pub path: String,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// The one task of the agent's own list that was in progress.
    pub task: Option<Arc<str>>,
}

impl Edit {
    /// Keeps the lines that stand on one side only: the rest was quoted to find the place.
    pub fn between(path: String, old: &str, new: &str) -> Self {
        let only_in = |text: &str, other: &str| {
            let other: HashSet<&str> = other.lines().collect();
            text.lines().filter(|line| !other.contains(line)).map(str::to_owned).collect()
        };
        Self { path, removed: only_in(old, new), added: only_in(new, old), task: None }
    }
}

/// Where the conversation stands after a transcript's last record.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Turn {
    #[default]
    Working,
    /// The last record is text. Some agents mark the end of a turn in no other way.
    Spoke,
    Waiting(String),
    /// The provider refuses to go on until a usage limit is lifted.
    Limited(String),
    /// Any other error from the provider broke it off.
    CutOff(String),
    Ended,
    /// It has ended, and this question from earlier in it is still open.
    Asked(String),
}

impl Turn {
    pub fn interrupted() -> Self {
        Self::Waiting("Interrupted, and waiting for what to do".to_owned())
    }

    pub fn asking(question: Option<String>) -> Self {
        let asked = question.map(|question| format!("Asking: {}", one_line(&question, 300)));
        Self::Waiting(asked.unwrap_or_else(|| "Asking a question".to_owned()))
    }

    pub fn awaiting_plan_approval() -> Self {
        Self::Waiting("Asking for its plan to be approved".to_owned())
    }

    /// A tool call follows its announcement within moments; this much silence means none will.
    const CLOSING_SILENCE: SignedDuration = SignedDuration::from_secs(60);

    pub fn has_ended(&self, silence: SignedDuration) -> bool {
        matches!(self, Self::Ended | Self::Asked(_))
            || (*self == Self::Spoke && silence >= Self::CLOSING_SILENCE)
    }
}
