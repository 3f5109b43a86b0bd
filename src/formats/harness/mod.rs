//! What agent harnesses write beside the code.

pub mod che;
pub mod checkpoint;
pub mod envelope;
pub mod honesty_log;
pub mod lsa_config;
pub mod signal;
pub mod verdicts;
