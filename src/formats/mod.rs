//! Outside formats: bytes in, domain types out. No I/O.

pub mod coverage;
pub mod harness;
pub mod hooks;
pub mod manifest;
pub mod markdown;
pub mod runner;
pub mod shell;
pub mod spec;
pub mod text;
pub mod time;
pub mod transcript;
pub mod tsconfig;
pub mod typed_toml;
