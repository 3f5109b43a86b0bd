//! The outside world: git, files, watching, config, and the state folder.

pub mod browser;
pub mod cache;
pub mod che;
pub mod command;
pub mod config;
pub mod environment;
pub mod files;
pub mod git;
pub mod journal;
pub mod judge;
pub mod lock;
pub mod platform;
pub mod running;
pub mod scratch;
pub mod server;
pub mod state;
pub mod tail;
pub mod transcripts;
pub mod versioned;
pub mod watch;
