//! What the commands print, as lines of plain text.

mod brief;
pub mod checkpoint;
pub mod evaluation;
mod finding;
pub mod gate;
pub mod grade;
pub mod layout;
pub mod pair;
pub mod proof;
pub mod quiz;
pub mod review;
pub mod setup;
pub mod spec;
pub mod triage;
pub mod verify;
