//! The quiz, and what a person should know before it.

pub mod briefing;
pub mod code;
pub mod question;
