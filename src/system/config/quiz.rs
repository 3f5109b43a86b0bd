//! The settings under `[quiz]`.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct QuizSettings {
    required: Option<bool>,
    required_above_lines: Option<usize>,
}

impl QuizSettings {
    pub fn is_required_at(self, changed_lines: usize) -> bool {
        self.required
            .unwrap_or_else(|| self.required_above_lines.is_some_and(|most| changed_lines > most))
    }

    /// The two keys say one thing, so a file that has either replaces both.
    pub(super) fn or(self, weaker: Self) -> Self {
        if self == Self::default() { weaker } else { self }
    }
}
