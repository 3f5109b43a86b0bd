//! Agents' transcripts: where they are, and their records as they come.

pub mod address;
pub mod elsewhere;
pub mod feed;
mod finder;
pub mod opencode;
mod places;
pub mod subagents;
pub mod surroundings;

pub use self::{finder::Finder, places::claude_project};
