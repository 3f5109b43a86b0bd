//! Puts a worktree's inputs through the analyses, and yields immutable snapshots.
//!
//! The code side (git, spec, traces) can be slow, and the rest (transcripts, logs, journal) must
//! never wait for it. So [`code::CodeReader`] stands apart, and [`live`] gives it its own thread.

pub mod agent;
pub mod alerts;
mod before_merge;
pub mod che;
pub mod check_commands;
mod checkpoints;
pub mod code;
pub mod excerpt;
pub mod feed;
mod files;
mod follower;
pub mod grades;
mod harness_verdicts;
pub mod increment;
pub mod live;
mod logs;
pub mod night;
pub mod notice;
pub mod quiz_status;
pub mod repo;
mod roster;
pub mod since_review;
pub mod slices;
pub mod snapshot;
pub mod sources;
pub mod span;
mod spec;
pub mod spec_source;
pub mod transcripts;
pub mod verified;
mod witness;
mod worktree;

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
    /// The worktree's transcripts count, even if `head` is named.
    pub is_push: bool,
}

impl Request {
    /// Whether every transcript that can be found is read.
    fn is_open_ended(&self) -> bool {
        (self.head.is_none() || self.is_push) && self.stop.is_none()
    }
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
