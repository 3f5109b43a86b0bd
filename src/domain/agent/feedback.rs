//! What dawnwatch says to an agent, and how that is known again in its transcript.

use regex::regex;
use serde::{Deserialize, Serialize};

use crate::domain::digest::Digest;

/// Some agents store a stop hook's words exactly like a prompt of the person's.
pub const HOOK_OPENING: &str = "dawnwatch held this turn against the record";

/// Names one sending of a review.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReviewId(String);

impl ReviewId {
    pub fn new(unique: Digest) -> Self {
        Self(format!("{unique:.8}"))
    }

    /// The line that the review opens with.
    pub fn line(&self) -> String {
        format!("A person sends you this review (dawnwatch {}).", self.0)
    }

    pub fn in_text(text: &str) -> Option<Self> {
        let line = regex!(r"(?m)^A person sends you this review \(dawnwatch (\w{8})\)");
        Some(Self(line.captures(text)?[1].to_owned()))
    }
}

/// How far a review has got, as the transcript shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    /// It is not there, or the agent did nothing after it, as when a queued message is lost.
    NotDelivered,
    Delivered,
    /// The agent has ended its turn since.
    Answered,
}
