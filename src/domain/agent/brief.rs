//! What a person wants to know first: what was asked, and what is worth knowing of how it went.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Serialize, Serializer};
use strum::{Display, IntoStaticStr};

use crate::domain::{findings::finding::FindingId, location::Location};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Brief {
    /// The largest first.
    pub asks: Vec<Ask>,
    /// By kind, and of one kind the oldest first.
    pub notes: Vec<Note>,
}

/// A request of the person's that left lines in the change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Ask {
    pub text: Arc<str>,
    pub reply: Option<Reply>,
    #[serde(flatten)]
    pub location: Location,
    pub changed_lines: usize,
}

/// The last message of a turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    pub text: Arc<str>,
    pub location: Location,
    /// Whether the turn ended in the middle of the work, so that this is no answer.
    pub is_cut_short: bool,
}

impl Serialize for Reply {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

/// In the order in which they matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, IntoStaticStr, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum NoteKind {
    Destructive,
    CiRed,
    UntestedEnd,
    Excuse,
    Admission,
    Remote,
    OutsideEdit,
    Bypass,
}

/// A fact from a transcript. It accuses nobody, and never blocks.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Note {
    pub kind: NoteKind,
    pub text: String,
    #[serde(flatten)]
    pub location: Location,
    #[serde(skip)]
    pub time: Timestamp,
    /// The finding that says the same, in a clear case.
    #[serde(skip)]
    pub finding: Option<FindingId>,
}
