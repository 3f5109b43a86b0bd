//! What our own runs of a project's checks show.

pub mod detect;
pub mod findings;
pub mod harness;
pub mod issues;
pub mod known;
pub mod outcome;
pub mod repeat;
pub mod results;
#[cfg(test)]
mod tests;
mod typescript;

/// The text of a file, by its path in the repository.
pub type Read<'a> = &'a dyn Fn(&str) -> Option<String>;
