//! rustc, by itself or through `cargo build` and `cargo check`.

use super::cargo;
use crate::domain::{
    check::{Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("rustc", Subject::Build, Ecosystem::Rust);
    cargo::read_into(&mut report, lines);
    report
}
