//! What `evaluate`, `grade` and `pair` journal.

pub mod evaluation;
pub mod grade;
pub mod pair;
pub mod slice;
