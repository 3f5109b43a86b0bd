//! A command that dawnwatch ran itself. It is a stored format: see `docs/state.md`.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Exited(i32),
    /// By a signal that dawnwatch did not send.
    Killed,
    TimedOut,
    Cancelled,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnRun {
    pub command: String,
    pub ending: Ending,
    /// Both streams as a terminal would show them, with secrets masked.
    pub output: String,
    /// Whether the start of the output was dropped for its size.
    pub is_cut: bool,
    /// The files that changed while it ran. With any, it shows nothing about one tree.
    pub disturbed: Vec<String>,
}
