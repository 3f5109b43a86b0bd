//! What can be known of source code from its text.
//!
//! [`Source::parse`] gives one model for every language. `languages/` fills it from a syntax tree,
//! and `plain` as far as it can without one.

mod assertions;
pub mod behaviour;
mod fact;
pub mod fallback_parser;
mod language;
mod languages;
pub mod model;
pub mod outline;
mod parse;
mod plain;
pub mod prefilter;
mod reader;
pub mod secrets;
pub mod settings;
mod source;
mod tree;
pub mod words;

pub use self::{language::Language, source::Source};
