//! Plain types and pure rules. Nothing here reads, writes or knows the time.

pub mod agent;
pub mod branch;
pub mod change;
pub mod checks;
pub mod decision;
pub mod digest;
pub mod error;
pub mod findings;
pub mod harness;
pub mod journal;
pub mod ledger;
pub mod location;
pub mod not_read;
pub mod path;
pub mod quiz;
pub mod reviews;
pub mod spec;
pub mod text;
