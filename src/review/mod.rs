//! Puts a worktree's inputs through the analyses, and yields immutable snapshots.
//!
//! The code side (git, spec, traces) can be slow, and the rest (transcripts, logs, journal) must
//! never wait for it. So [`code::CodeReader`] stands apart, and [`live`] gives it its own thread.

pub mod agent;
pub mod alerts;
pub mod arrivals;
pub mod assessments;
mod before_merge;
pub mod che;
pub mod check_commands;
mod checkpoints;
pub mod code;
pub mod code_reader;
pub mod excerpt;
pub mod feed;
mod files;
mod follower;
mod harness_verdicts;
pub mod history;
pub mod increment;
pub mod lines_read;
pub mod live;
mod logs;
pub mod night;
pub mod notice;
pub mod quiz_status;
pub mod range;
pub mod records;
pub mod repo;
mod request;
pub mod roster;
pub mod since_review;
pub mod snapshot;
pub mod sources;
mod spec;
pub mod spec_source;
pub mod transcripts;
pub mod verified;
mod witness;
pub mod worktree;
mod worktree_review;

pub use self::request::{Context, Request, Stop};
