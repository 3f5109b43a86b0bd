//! The settings under `[proof]`. They say when and how the agent's code is run, so only the
//! user's own files can have them.

use std::{num::NonZeroU64, time::Duration};

use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProofSettings {
    auto: Option<bool>,
    wrapper: Option<String>,
    budget_seconds: Option<NonZeroU64>,
}

impl ProofSettings {
    /// Whether a proof starts by itself when an agent finishes.
    pub fn is_automatic(&self) -> bool {
        self.auto.unwrap_or(false)
    }

    /// The start of a shell command line. An empty one turns a weaker layer's off.
    pub fn wrapper(&self) -> Option<&str> {
        self.wrapper.as_deref().map(str::trim).filter(|line| !line.is_empty())
    }

    pub fn budget(&self) -> Duration {
        self.budget_seconds
            .map_or(Duration::from_mins(5), |budget| Duration::from_secs(budget.get()))
    }

    pub(super) fn or(self, weaker: Self) -> Self {
        Self {
            auto: self.auto.or(weaker.auto),
            wrapper: self.wrapper.or(weaker.wrapper),
            budget_seconds: self.budget_seconds.or(weaker.budget_seconds),
        }
    }
}
