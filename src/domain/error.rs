//! The one error type: what happened, and what to do next.

use std::{io, path::Path};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// The request or the config is wrong, or a decision was refused.
    Usage,
    /// The request was fine, but something that it needs could not be read or written.
    Unavailable,
    /// Another process holds a lock, so the same request may succeed later.
    Busy,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub next_step: String,
}

impl Error {
    pub fn usage(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, message: message.into(), next_step: next_step.into() }
    }

    pub fn unavailable(message: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Unavailable, ..Self::usage(message, next_step) }
    }

    /// A file that the user named cannot be read.
    pub fn unreadable(path: &Path, cause: &io::Error) -> Self {
        Self::usage(
            format!("cannot read {}: {cause}", path.display()),
            "check the path and its permissions",
        )
    }
}
