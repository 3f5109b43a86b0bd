//! Input that could not be read. It is always listed, because unknown is not green.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NotRead {
    pub what: String,
    pub why: String,
    /// Whether the verdict depends on it, so that CLEAR cannot be given.
    pub decisive: bool,
}

impl NotRead {
    pub fn minor(what: impl Display, why: impl Display) -> Self {
        Self { what: what.to_string(), why: why.to_string(), decisive: false }
    }

    pub fn decisive(what: impl Display, why: impl Display) -> Self {
        Self { decisive: true, ..Self::minor(what, why) }
    }
}

/// Counts the lines of one file that were skipped for one reason.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedLines {
    count: usize,
    first: u32,
}

impl SkippedLines {
    pub fn add(&mut self, line: u32) {
        if self.count == 0 {
            self.first = line;
        }
        self.count += 1;
    }

    pub fn report(self, file: impl Display, why: &str) -> Option<NotRead> {
        let Self { count, first } = self;
        match count {
            0 => None,
            1 => Some(NotRead::minor(format!("1 line of {file} (line {first})"), why)),
            _ => Some(NotRead::minor(format!("{count} lines of {file} (from line {first})"), why)),
        }
    }
}
