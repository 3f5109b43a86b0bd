//! What the work is held to.

pub mod contract;
pub mod envelope;
pub mod requirement;
pub mod trace;
