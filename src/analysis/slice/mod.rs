//! The rules that only the review of a slice applies.

pub mod deferred;
pub mod envelope;
pub mod unasked;
mod units;
