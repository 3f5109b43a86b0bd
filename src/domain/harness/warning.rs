//! A warning that a harness wrote to its honesty log.

use jiff::Timestamp;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HarnessWarning {
    /// Its line in the log.
    pub line: u32,
    pub time: Option<Timestamp>,
    pub task: Option<String>,
    /// What the agent reported.
    pub checkin: Option<String>,
    pub text: String,
    pub suggestion: Option<String>,
}

impl HarnessWarning {
    /// Leaves out the line, which moves when a log is rewritten, and the suggestion, which may
    /// be written a moment after the rest.
    pub fn identity(&self) -> String {
        let time = self.time.map(|time| time.to_string());
        let parts = [time.as_deref(), self.task.as_deref(), self.checkin.as_deref()];
        format!("{}\n{}", parts.map(Option::unwrap_or_default).join("\n"), self.text)
    }
}
