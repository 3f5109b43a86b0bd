//! What a session has spent, and how far it says it has got.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    /// Less what was read from the provider's cache.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

impl Tokens {
    /// Every request repeats the conversation from the cache, so counting that would drown the rest.
    pub fn fresh(self) -> u64 {
        self.input.saturating_add(self.output)
    }

    fn zip(self, other: Self, join: fn(u64, u64) -> u64) -> Self {
        Self {
            input: join(self.input, other.input),
            cached: join(self.cached, other.cached),
            output: join(self.output, other.output),
        }
    }
}

/// Tokens by what they were billed to: a reply, or a whole thread. The same bill recurs as a reply
/// streams in, and in the copy that resuming a session makes, and counts once.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Bills(HashMap<u64, Tokens>);

impl Bills {
    pub fn note(&mut self, bill: u64, tokens: Tokens) {
        let known = self.0.entry(bill).or_default();
        *known = known.zip(tokens, u64::max);
    }

    /// `None` if no transcript counts any.
    pub fn total<'a>(all: impl IntoIterator<Item = &'a Self>) -> Option<Tokens> {
        let mut merged = Self::default();
        for (bill, tokens) in all.into_iter().flat_map(|bills| &bills.0) {
            merged.note(*bill, *tokens);
        }
        merged.0.into_values().reduce(|sum, tokens| sum.zip(tokens, u64::saturating_add))
    }
}

/// An item of the agent's own list. That it is done is the agent's word.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub title: String,
    pub status: TaskStatus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaskStatus {
    Pending,
    InProgress,
    Completed,
}

impl TaskStatus {
    pub fn named(name: &str) -> Self {
        match name {
            "completed" => Self::Completed,
            "in_progress" => Self::InProgress,
            _ => Self::Pending,
        }
    }
}
