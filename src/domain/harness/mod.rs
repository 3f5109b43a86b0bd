//! What a harness writes. It is shown, and never counts as evidence.

pub mod che;
pub mod verdict;
pub mod warning;
