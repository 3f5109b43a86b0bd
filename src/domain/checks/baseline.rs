//! What the base already gets wrong, and which complaints are new against it.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::report::Subject;
use crate::domain::{digest::Digest, location::Location};

/// One complaint of a checker, or one failing test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Issue {
    pub subject: Subject,
    /// The tool's own name for it. Empty where it has none.
    pub rule: String,
    /// With positions and the worktree's path taken out. For a test, its name.
    pub message: String,
    /// The function or type that it stands in.
    pub symbol: Option<String>,
    /// A hash of the flagged line, by which it is known after a move or a rename.
    pub code: Option<Digest>,
    /// For people alone: no comparison looks at it.
    pub at: Option<Location>,
    pub is_error: bool,
}

impl Issue {
    const TEST_RULE: &str = "test";

    pub fn failing_test(name: &str) -> Self {
        Self {
            subject: Subject::Tests,
            rule: Self::TEST_RULE.to_owned(),
            message: name.to_owned(),
            symbol: None,
            code: None,
            at: None,
            is_error: true,
        }
    }

    pub fn test_name(&self) -> Option<&str> {
        (self.rule == Self::TEST_RULE).then_some(&self.message)
    }

    fn kind(&self) -> (Subject, &str, &str, bool) {
        (self.subject, &self.rule, &self.message, self.is_error)
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.at.iter().try_for_each(|at| write!(f, "{at}: "))?;
        match self.test_name() {
            Some(name) => write!(f, "{name} fails"),
            None if self.rule.is_empty() => f.write_str(&self.message),
            None => write!(f, "{} {}", self.rule, self.message),
        }
    }
}

/// Those of `issues` that `known` does not account for. Each known one excuses one at most.
pub fn beyond<'a>(issues: &'a [Issue], known: &[Issue]) -> Vec<&'a Issue> {
    // The surest pairs are made first, so that a loose one cannot take their partner.
    const ALIKE: [fn(&Issue, &Issue) -> bool; 4] = [
        |a, b| (&a.symbol, a.code) == (&b.symbol, b.code),
        |a, b| a.symbol == b.symbol,
        |a, b| a.code.is_some() && a.code == b.code,
        |a, b| a.code.is_none() || b.code.is_none(),
    ];
    let mut unused = std::collections::HashMap::<_, Vec<&Issue>>::new();
    known.iter().for_each(|issue| unused.entry(issue.kind()).or_default().push(issue));
    let mut left: Vec<&Issue> = issues.iter().collect();
    for is_alike in ALIKE {
        left.retain(|issue| {
            let Some(same_kind) = unused.get_mut(&issue.kind()) else { return true };
            let partner = same_kind.iter().position(|other| is_alike(issue, other));
            partner.map(|index| same_kind.swap_remove(index)).is_none()
        });
    }
    left
}

/// The journal's entry for a baseline. It is a stored format: see `docs/state.md`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BaselineMark {
    pub commit: String,
    /// Whether it was taken in the worktree, and not in an exported copy.
    pub in_place: bool,
    pub phases: Vec<Recorded>,
    /// The id of its [`Known`] in the store.
    pub issues: Digest,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    pub name: Subject,
    /// `None` where the phase could not be recorded, so that its limit stays zero.
    pub count: Option<usize>,
    pub details: String,
}

/// A stored format: see `docs/state.md`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Known {
    pub issues: Vec<Issue>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Baseline {
    pub time: Timestamp,
    pub commit: String,
    pub issues: Vec<Issue>,
}

impl Baseline {
    pub fn has_failing(&self, test: &str) -> bool {
        self.issues.iter().any(|issue| issue.test_name() == Some(test))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn issue(message: &str, symbol: &str, code: &str, line: u32) -> Issue {
        Issue {
            subject: Subject::Types,
            rule: "TS2322".to_owned(),
            symbol: Some(symbol.to_owned()),
            code: Some(Digest::of(code)),
            at: Some(Location::new("a.ts", line)),
            ..Issue::failing_test(message)
        }
    }

    #[test]
    fn an_old_error_may_move_or_be_reworded_or_have_its_function_renamed() {
        let known = [issue("no", "f", "x = 1", 3)];
        for now in [issue("no", "f", "x = 2", 90), issue("no", "renamed", "x = 1", 3)] {
            assert_eq!(beyond(&[now], &known), Vec::<&Issue>::new());
        }
    }

    #[test]
    fn a_second_copy_is_new_and_is_the_one_that_is_named() {
        let now = [issue("no", "g", "x = 1", 1), issue("no", "f", "x = 1", 9)];
        assert_eq!(beyond(&now, &[issue("no", "f", "x = 1", 3)]), [&now[0]]);
    }

    #[test]
    fn fixing_one_excuses_no_other() {
        let known = [issue("no", "f", "x = 1", 3)];
        for now in [issue("other", "f", "x = 1", 3), issue("no", "g", "y = 1", 3)] {
            assert_eq!(beyond(std::slice::from_ref(&now), &known), [&now]);
        }
    }
}
