//! Git, read-only: only [`Git::attach_note`] writes to a repository or takes a lock, and nothing
//! that a repository names is run.

mod attributes;
pub mod base;
pub mod changes;
pub mod content;
pub mod entire;
mod export;
mod filtered;
mod history;
mod lineage;
pub mod notes;
mod overlooked;
mod patch;
mod program;
mod refs;
mod repository;
mod tree;
pub mod trees;
mod worktrees;

pub use self::{
    history::CommitCache,
    repository::{CommitId, Git},
    worktrees::Worktrees,
};
