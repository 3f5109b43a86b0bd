//! Plain types and pure rules. Nothing here reads, writes or knows the time.

pub mod change;
pub mod check;
pub mod checkpoint;
pub mod claim;
pub mod decision;
pub mod digest;
pub mod error;
pub mod finding;
pub mod gate;
pub mod grade;
pub mod harness_verdict;
pub mod journal;
pub mod location;
pub mod not_read;
pub mod path;
pub mod quiz;
pub mod requirement;
pub mod rule;
pub mod run;
pub mod text;
pub mod trace;
pub mod transcript;
pub mod warning;
