//! A verdict as a harness stated it, before it has a file and a time.

use jiff::Timestamp;

use crate::domain::{digest::Digest, harness::verdict::HarnessVerdict, location::Location};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StatedVerdict {
    pub line: u32,
    pub text: String,
    pub passes: bool,
    pub details: Vec<String>,
}

impl StatedVerdict {
    pub(super) fn new(line: u32, text: String, passes: bool) -> Self {
        Self { line, text, passes, details: Vec::new() }
    }

    pub fn placed(self, id: Digest, time: Timestamp, location: Location) -> HarnessVerdict {
        let Self { text, passes, details, .. } = self;
        HarnessVerdict { id, time, text, passes, details, location }
    }
}
