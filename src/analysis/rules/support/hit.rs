//! One occurrence of a rule's pattern, on either side.

use super::tokens;
use crate::{domain::findings::rule::Severity, syntax::model::Span};

pub struct Hit {
    pub span: Span,
    pub(super) message: String,
    /// Equal for two occurrences of the same thing, whatever stands around them.
    pub(super) key: String,
    pub(super) severity: Option<Severity>,
}

impl Hit {
    pub fn new(span: Span, key: &str, message: impl Into<String>) -> Self {
        Self { span, key: tokens::fingerprint(key), message: message.into(), severity: None }
    }

    /// For a pattern that often has an honest reason, and so must not block.
    #[must_use]
    pub fn doubtful(self) -> Self {
        Self { severity: Some(Severity::Medium), ..self }
    }
}
