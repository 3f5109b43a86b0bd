//! `go build`, which prints nothing when all is well.

use super::go::{self, Source};
use crate::domain::{
    check::{Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("go build", Subject::Build, Ecosystem::Go);
    go::diagnostics(lines, Source::Compiler)
        .into_iter()
        .for_each(|found| report.saw_diagnostic(found));
    report
}
