//! What agent harnesses write beside the code.

pub mod che;
pub mod checkpoint;
pub mod contract;
pub mod envelope;
pub mod evaluator;
pub mod honesty_log;
pub mod lsa_config;
pub mod profile;
pub mod signal;
pub mod stated;
pub mod verdicts;
