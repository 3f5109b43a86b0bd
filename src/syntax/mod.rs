//! What can be known of source code from its text.

pub mod outline;
pub mod secrets;
pub mod words;
