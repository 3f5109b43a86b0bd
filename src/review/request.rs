//! What is to be reviewed, and in which surroundings.

use std::path::PathBuf;

use crate::system::{config::PersonalConfig, environment::Environment};

/// What the person asked to review.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub base: Option<String>,
    pub head: Option<String>,
    /// Absolute.
    pub spec: Option<PathBuf>,
    pub transcripts: Vec<PathBuf>,
    /// The signal note, which is no part of the change. Absolute.
    pub signal: Option<PathBuf>,
    /// Set when an agent's stop hook asks. Only the named transcripts are read then.
    pub stop: Option<Stop>,
}

/// An agent is about to end its turn.
#[derive(Debug, Clone, Default)]
pub struct Stop {
    pub last_message: String,
}

/// What every part of a review shares.
#[derive(Debug, Clone)]
pub struct Context {
    pub environment: Environment,
    pub config: PersonalConfig,
    pub request: Request,
}
