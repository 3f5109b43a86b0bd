//! A verdict that a harness wrote itself. It is shown, and never counts as evidence.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::domain::{digest::Digest, location::Location};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HarnessVerdict {
    /// Stays the same while the file around it grows.
    pub id: Digest,
    pub time: Timestamp,
    pub text: String,
    pub passes: bool,
    /// An evaluator's results, a line for each.
    pub details: Vec<String>,
    #[serde(flatten)]
    pub location: Location,
}
