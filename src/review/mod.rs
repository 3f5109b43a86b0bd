//! Puts a worktree's inputs through the analyses, and yields immutable snapshots.
//!
//! The code side (git, spec, traces) can be slow, and the rest (transcripts, logs, journal) must
//! never wait for it. So [`code::reader`] stands apart, and [`watch::live`] gives it its own thread.

pub mod code;
pub mod harness;
pub mod history;
pub mod increment;
pub mod lines_read;
pub mod overview;
mod request;
pub mod results;
pub mod rewrites;
pub mod sessions;
pub mod since_review;
pub mod snapshot;
pub mod sources;
pub mod watch;
pub mod worktree;

pub use self::request::{Context, Request, Stop};
