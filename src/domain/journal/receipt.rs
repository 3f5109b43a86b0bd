//! What the gate attests. Its serialised form is a stored format: see `docs/gate.md`.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entry::Via;
use crate::domain::{
    digest::Digest, findings::rule::Severity, location::Location, not_read::NotRead,
};

pub const NOTES_REF: &str = "refs/notes/dawnwatch";

const VERSION: u64 = 1;

/// That the change from `base` to `tree` was CLEAR, and on whose word.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// `None` before the first commit.
    pub base: Option<String>,
    /// The id of the git tree that was reviewed.
    pub tree: String,
    /// The commit whose note this is. Without one, the receipt is for any commit of `tree`.
    pub commit: Option<String>,
    /// The default branch of the repository in which it was made.
    pub target: Option<String>,
    pub time: Timestamp,
    pub who: String,
    pub specs: Vec<String>,
    /// How many were read.
    pub transcripts: usize,
    /// Our own run of this content, and the pass of its quiz, each in a line.
    pub checks: Option<String>,
    pub quiz: Option<String>,
    /// What the proof of this content showed, in a line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<String>,
    /// The last attempt at its quiz, where none passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failed_quiz: Option<String>,
    pub decisions: Vec<Waiver>,
    /// `None` in a receipt from before these were listed, which is not to say that it had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub not_blocking: Option<Vec<Warning>>,
    /// `None` in a receipt from before these were listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsure: Option<Vec<Unsure>>,
    pub relaxed: Vec<Relaxed>,
    pub not_read: Vec<NotRead>,
    /// Untracked paths that were not reviewed, and are not in `tree`.
    pub left_out: Vec<String>,
}

/// A finding that a person overrode or dismissed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waiver {
    pub id: String,
    pub rule: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
    /// `overridden` or `dismissed`.
    pub state: String,
    pub reason: String,
    pub who: String,
    pub via: Option<Via>,
    pub time: Timestamp,
}

/// A row of findings that were open, and did not block.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warning {
    pub ids: Vec<String>,
    pub rule: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
}

/// A requirement that may be built, which nobody has confirmed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unsure {
    pub id: String,
    pub text: String,
    /// The part that is most likely its code.
    pub likely: Option<Location>,
}

/// A rule that config made milder, or allowed on some paths.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relaxed {
    pub rule: String,
    pub usual_severity: Severity,
    pub severity: Severity,
    pub allow: Vec<String>,
}

/// Why a receipt does not hold for a commit.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Void {
    #[error("there is no receipt")]
    Absent,
    #[error("what is stored is not a receipt: {0}")]
    Illegible(String),
    #[error("the receipt is of version {0}, from a newer dawnwatch")]
    Newer(u64),
    #[error("the receipt was edited after it was made")]
    Edited,
    #[error("the note was made for {}, and copied here", .0.as_ref().map_or("no commit".to_owned(), |commit| format!("commit {commit:.7}")))]
    Copied(Option<String>),
    #[error("the content differs: tree {reviewed:.7} was reviewed, and this commit has {found:.7}")]
    OtherContent { reviewed: String, found: String },
    #[error("the receipt's base {0:.7} is not in this commit's history")]
    ForeignBase(String),
    #[error("the receipt's base is {base:.7}, but this commit forks from {from} at {fork:.7}")]
    OtherFork { base: String, from: String, fork: String },
}

/// What came of holding a receipt against a commit.
#[derive(Debug, Clone)]
pub struct Verification {
    pub commit: String,
    pub outcome: Result<Holding, Void>,
}

#[derive(Debug, Clone)]
pub struct Holding {
    pub receipt: Receipt,
    /// What the commit was found to fork from at the receipt's base. `None` if it has landed, or
    /// there is no other branch: then the base is only known to be in its history.
    pub forks_from: Option<String>,
    /// Whether the commit is checked out here, with changes on top that the receipt does not cover.
    pub has_later_changes: bool,
}

impl Receipt {
    /// With its version, and a checksum that shows a careless edit. Anyone can work that out
    /// afresh, so it is no signature.
    pub fn sealed(&self) -> Value {
        let mut fields = serde_json::json!(self);
        fields["version"] = VERSION.into();
        fields["checksum"] = checksum(&fields).to_string().into();
        fields
    }

    /// Reads a sealed receipt, or the output of `gate --json`. Text around it is passed over.
    pub fn open(text: &str) -> Result<Self, Void> {
        let illegible = |error: serde_json::Error| Void::Illegible(error.to_string());
        let start = text.find('{').ok_or_else(|| Void::Illegible("it holds no JSON".to_owned()))?;
        let mut reader = serde_json::Deserializer::from_str(&text[start..]);
        let mut document = Value::deserialize(&mut reader).map_err(illegible)?;
        let mut fields = document.get_mut("receipt").map(Value::take).unwrap_or(document);
        let stated = fields.as_object_mut().ok_or(Void::Absent)?.remove("checksum");
        if let Some(newer) = fields["version"].as_u64().filter(|version| *version > VERSION) {
            return Err(Void::Newer(newer));
        }
        let receipt = Self::deserialize(&fields).map_err(illegible)?;
        let is_intact = stated.is_some_and(|stated| stated == checksum(&fields).to_string());
        if is_intact { Ok(receipt) } else { Err(Void::Edited) }
    }
}

/// Layout and the order of keys make no difference.
fn checksum(fields: &Value) -> Digest {
    let mut sorted = fields.clone();
    sorted.sort_all_objects();
    Digest::of(sorted.to_string())
}
