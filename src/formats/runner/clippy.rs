//! Clippy. A run with nothing to say is, word for word, a `cargo check`.

use super::cargo;
use crate::domain::{
    check::{Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("clippy", Subject::Lint, Ecosystem::Rust);
    cargo::read_into(&mut report, lines);
    report
}
