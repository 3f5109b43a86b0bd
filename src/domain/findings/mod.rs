//! Findings, the rules that they cite, and the verdict on them.

pub mod filter;
pub mod finding;
pub mod group;
pub mod row;
pub mod rule;
pub mod ruling;
pub mod stored;
pub mod verdict;
