//! All worktrees at once.

pub mod alerts;
pub mod feed;
pub mod night;
pub mod overlaps;
pub mod removed;
