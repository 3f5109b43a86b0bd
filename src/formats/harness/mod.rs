//! What agent harnesses write beside the code.

pub mod checkpoint;
pub mod honesty_log;
pub mod lsa_config;
pub mod signal;
pub mod verdicts;
