//! Keeps the review of a repository and its worktrees up to date.

pub mod live;
pub mod repo;
pub mod worktree;
