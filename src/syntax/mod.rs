//! What can be known of source code from its text.
//!
//! [`Source::parse`] gives one model for every language. `languages/` fills it from a syntax tree,
//! and `plain` as far as it can without one.

mod assertions;
pub mod behaviour;
pub mod glance;
mod languages;
pub mod model;
pub mod outline;
mod plain;
mod reader;
pub mod secrets;
pub mod settings;
pub mod sketch;
mod source;
pub mod words;

pub use languages::Language;
pub use source::Source;
