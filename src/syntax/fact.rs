//! One thing that a function tests, returns, fails with or works out.

use regex::regex;

use super::model::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FactKind {
    Condition,
    Return,
    Error,
    /// `continue` or `break`.
    Skip,
    /// The value that a local name is given.
    Binding,
    /// The first thing that a branch does, where it does not leave.
    Step,
}

impl FactKind {
    pub fn is_exit(self) -> bool {
        matches!(self, Self::Return | Self::Error)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fact {
    pub kind: FactKind,
    /// On one line, without comments.
    pub text: String,
    /// Of a binding.
    pub name: Option<String>,
    pub span: Span,
    /// The `if` of a condition, or the declaration of a binding.
    pub statement: Span,
    /// The innermost function around it, named or not.
    pub function: Span,
    /// For an exit or a step: the condition whose own branch comes to it, with no way out before.
    pub guard: Option<Guard>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Guard {
    pub text: String,
    pub span: Span,
    pub branch: Span,
    /// Whether its branch has a way out anywhere.
    pub may_leave: bool,
}

pub fn folded(code: &str) -> String {
    let line = code.split_whitespace().collect::<Vec<_>>().join(" ");
    // What a formatter does to a long line is no change of behaviour.
    regex!(r"([(\[]) |,? ([)\]])| (\.\w)|,( \})").replace_all(&line, "$1$2$3$4").into_owned()
}
