//! What the judge is asked, and which of its answers are believed. `docs/judge.md` has the formats.
//!
//! A question is one file that implements [`Question`].

pub mod blind;
pub mod contract;
mod diff;
mod field;
pub mod lenses;
mod prompt;
mod question;
pub mod quiz;
mod reply;
pub mod scenarios;
pub mod scores;
pub mod second_look;
pub mod stubs;
#[cfg(test)]
mod tests;

pub use self::{
    diff::{Citation, Cited, Diff, Part},
    field::{Field, Kind},
    prompt::{Limits, Prompt, prompts},
    question::{Judged, Question, Section, subject},
    reply::{entries_in, read},
};
