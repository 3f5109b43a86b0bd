//! What is shown, and in which words, whatever the format.

pub mod brief;
pub mod checkpoint;
pub mod entry;
pub mod finding;
pub mod listing;
pub mod overview;
pub mod phrases;
pub mod proof;
pub mod requirements;
pub mod sent_review;
