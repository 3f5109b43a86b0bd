//! The files that a harness writes about the work.

pub mod che;
pub mod checkpoints;
pub mod logs;
pub mod verdicts;
