//! A line of che's decision log, or one of its reports. It is shown, and never counts as evidence.

use jiff::Timestamp;
use serde::Serialize;

use crate::domain::{digest::Digest, location::Location};

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct CheRecord {
    /// Repeated lines share it.
    #[serde(skip)]
    pub id: Digest,
    pub time: Timestamp,
    /// The log's own word, or `REPORT`.
    pub event: String,
    pub summary: String,
    pub text: String,
    #[serde(flatten)]
    pub location: Location,
}
